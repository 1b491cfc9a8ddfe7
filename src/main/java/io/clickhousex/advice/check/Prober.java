package io.clickhousex.advice.check;

import io.clickhousex.advice.tree.QueryTree;
import io.clickhousex.advice.tree.SqlWriter;
import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.ShardTopology;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.rows.DiscardingSink;
import io.clickhousex.config.setting.CheckMode;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.ExplainKind;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.ScanLimit;
import io.clickhousex.sql.settings.AllowedSetting;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.slf4j.LoggerFactory;

/** Sends the probes of one query, which are reads like any other, within one budget of time and rows. */
final class Prober {

    private static final long LEAST_ROWS = 5_000_000;
    private static final int MOST_PROBES = 16;

    private final GatewayCall call;
    private final ReadStatement statement;
    private final Map<String, Optional<ResultSample>> answers = new HashMap<>();
    private Duration timeLeft;
    private long rowsLeft;
    private final boolean isQuerySlow;
    private final Set<String> widened = new HashSet<>();

    Prober(GatewayCall call, ReadStatement statement, Optional<ResultSample> result) {
        this.call = call;
        this.statement = statement;
        timeLeft = call.profile().timeout(ProfileSettings.PROBE_TIMEOUT);
        rowsLeft = Math.max(
                LEAST_ROWS,
                2 * result.map(sample -> sample.outcome().rowsRead()).orElse(0L));
        isQuerySlow = result.isPresent() && 4 * result.get().time().toNanos() > timeLeft.toNanos();
    }

    Optional<ResultSample> run(String checkName, QueryTree tree, Function<SqlWriter, String> select, int maxRows) {
        if (!isAllowed() || timeLeft.isNegative() || rowsLeft <= 0) {
            return Optional.empty();
        }
        long start = System.nanoTime();
        try (GatewayCall brief = call.within(timeLeft)) {
            SqlWriter writer = isQuerySlow ? new SqlWriter(tree).withoutSubqueries() : new SqlWriter(tree);
            String sql = select.apply(writer) + writer.settingsClause();
            if (writer.leftOutCondition()) {
                widened.add(checkName);
            }
            if (!answers.containsKey(sql) && answers.size() < MOST_PROBES) {
                // One that fails is not sent again.
                answers.put(sql, Optional.empty());
                ReadStatement probe = Guard.beside(
                        statement, "/* mcp-clickhousex probe: " + checkName + " */ " + sql, new Catalog(brief));
                boolean reachesShards = writer.tables().stream().anyMatch(tree.shards()::reachesShards);
                answers.put(
                        sql,
                        admit(brief, probe, mostRows(brief, tree, writer), reachesShards)
                                .map(admitted -> read(brief, admitted, maxRows)));
            }
            return answers.getOrDefault(sql, Optional.empty());
        } catch (UserException refusedOrLate) {
            LoggerFactory.getLogger(Prober.class).debug("A probe gave no answer", refusedOrLate);
            return Optional.empty();
        } finally {
            timeLeft = timeLeft.minusNanos(System.nanoTime() - start);
        }
    }

    /** Whether a probe of this check counted more rows than the query reads. */
    boolean wasWidened(String checkName) {
        return widened.contains(checkName);
    }

    /** The engine holds a probe to the rows that are left. A login that cannot ask for that goes by the estimate. */
    private Optional<ReadStatement> admit(
            GatewayCall brief, ReadStatement probe, double mostRows, boolean reachesShards) {
        long limit = Math.min(
                rowsLeft, call.profile().get(ProfileSettings.MAX_SCAN_ROWS).orElse(rowsLeft));
        limit = Math.min(limit, probe.limit(AllowedSetting.MAX_ROWS_TO_READ).orElse(limit));
        // Counting rows as they come would abandon the other shards in the middle of a read.
        boolean mayStopEarly = mostRows > limit
                && !reachesShards
                && Stream.of(probe.text().split("FROM ", -1))
                        .anyMatch(read ->
                                StringUtils.substringBefore(read, " BY ").contains(" LIMIT "));
        ReadStatement limited = probe.within(new ScanLimit(limit, mayStopEarly));
        if (mostRows <= limit || brief.canEnforceScanLimit(limited)) {
            return Optional.of(limited);
        }
        // An estimate would run the subqueries, and knows only this server's shard.
        boolean fits = !reachesShards
                && probe.eagerSubqueries(1).isEmpty()
                && brief.rows(probe.explain(ExplainKind.ESTIMATE)).stream()
                                .mapToLong(table -> Long.parseLong(table.get(3)))
                                .sum()
                        <= limit;
        return fits ? Optional.of(probe) : Optional.empty();
    }

    private ResultSample read(GatewayCall brief, ReadStatement probe, int maxRows) {
        long before = rowsLeft;
        // A probe whose rows are counted as it goes has read them all if it fails.
        rowsLeft = probe.scanLimit().filter(ScanLimit::mayStopEarly).isPresent() ? 0 : rowsLeft;
        ResultSample sample = ResultSample.of(DiscardingSink.ROWS, sink -> brief.readAside(probe, maxRows, sink));
        rowsLeft = before - sample.outcome().rowsRead();
        return sample;
    }

    /** By the catalogue. Infinite if a table's size is unknown. */
    private static double mostRows(GatewayCall brief, QueryTree tree, SqlWriter writer) {
        return writer.tables().stream()
                .filter(table -> !table.name().dotted().equals("system.one"))
                .mapToDouble(table -> tree.rowsOf(table, new ShardTopology(brief))
                        .map(Long::doubleValue)
                        .orElse(Double.POSITIVE_INFINITY))
                .sum();
    }

    boolean isAllowed() {
        return call.profile().get(ProfileSettings.CHECKS) == CheckMode.MEASURE
                && call.profile().allowsFreeSql();
    }
}
