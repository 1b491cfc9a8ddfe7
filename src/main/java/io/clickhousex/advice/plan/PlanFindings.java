package io.clickhousex.advice.plan;

import static io.clickhousex.advice.plan.CostFinding.figure;

import io.clickhousex.advice.NoteText;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.login.ServerVersion;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.results.MiddleTruncation;
import io.clickhousex.sql.ReadStatement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** What makes a select costly, worst first. */
public final class PlanFindings {
    private static final int MOST_FINDINGS = 6;
    private static final int MOST_CHARS = 500;

    /** Each costs catalogue queries, so only the largest are looked into. */
    private static final int MOST_READS = 5;

    private static final int MANY_PARTITIONS = 300;
    private static final int WIDE_COLUMNS = 15;
    private static final long LARGE_RIGHT_SIDE = 1_000_000;

    /** From this size on, the right side should at least be the smaller one. */
    private static final long NOTABLE_RIGHT_SIDE = 200_000;

    private final GatewayCall call;
    private final ScanEstimate estimate;
    private final ServerVersion version;
    private final boolean isOverBudget;
    private final Set<String> said = new HashSet<>();
    private final List<CostFinding> found = new ArrayList<>();
    private final List<String> unseen = new ArrayList<>();
    private final Map<TableFacts, OptionalLong> partitions = new HashMap<>();

    private PlanFindings(GatewayCall call, ScanEstimate estimate, ServerVersion version, boolean isOverBudget) {
        this.isOverBudget = isOverBudget;
        this.version = version;
        this.call = call;
        this.estimate = estimate;
    }

    /** Empty for a query that is good as it stands. What could not be looked at comes last. */
    public static List<String> of(GatewayCall call, ReadStatement select) {
        try {
            return of(call, new ScanEstimate(call, select), call.login().version());
        } catch (QueryFailure noPlan) {
            return List.of(MiddleTruncation.middle("Not seen: the plan. " + noPlan.getMessage(), MOST_CHARS));
        }
    }

    /** For a query that was refused for its size, and so must read less than it intends. */
    static List<String> overBudget(GatewayCall call, ScanEstimate estimate) {
        return new PlanFindings(call, estimate, call.login().version(), true).list();
    }

    static List<String> of(GatewayCall call, ScanEstimate estimate, ServerVersion version) {
        return new PlanFindings(call, estimate, version, false).list();
    }

    private List<String> list() {
        QueryPlan plan = estimate.plan();
        plan.joins().stream()
                .sorted(Comparator.comparingLong(join -> -rowsOf(join.right())))
                .forEach(this::largeRightSide);
        List<TableRead> reads = plan.reads().stream()
                .sorted(Comparator.comparingLong(estimate::rows).reversed())
                .toList();
        reads.stream().limit(MOST_READS).forEach(this::examine);
        long otherRows = reads.stream()
                .skip(MOST_READS)
                .mapToLong(read -> Math.min(estimate.rows(read), read.limit()))
                .sum();
        if (otherRows >= ReadFindings.LEAST_ROWS) {
            found.add(new CostFinding(
                    otherRows,
                    figure(reads.size() - MOST_READS) + " smaller reads, not examined, take " + figure(otherRows)
                            + " rows. Analyze each table on its own."));
        }
        if (estimate.planningRows() >= ReadFindings.LEAST_ROWS) {
            found.add(new CostFinding(
                    estimate.planningRows(),
                    "Scalar or IN subqueries read " + figure(estimate.planningRows())
                            + " rows that the plan does not show. Analyze each on its own, and narrow it."));
        }
        if (plan.readsRemotely()) {
            unseen.add("Not seen: what other servers read. Analyze the query on a local table.");
        }
        Stream<String> worst = found.stream()
                .sorted(Comparator.comparingLong(CostFinding::weight).reversed())
                .map(CostFinding::text)
                .distinct()
                .limit(MOST_FINDINGS);
        return Stream.concat(worst, unseen.stream().distinct())
                .map(text -> MiddleTruncation.middle(text, MOST_CHARS))
                .toList();
    }

    private void examine(TableRead read) {
        TableFacts table = estimate.table(read).orElse(null);
        long rows = estimate.rows(read);
        if (table == null) {
            // The engine chose a projection as the cheapest way, so there is nothing to say of one.
            if (!read.isOfProjection()) {
                unseen.add("Not seen: the keys of " + read.source() + ", of which it reads " + figure(rows)
                        + " rows, as system.tables does not show it to this login.");
            }
            return;
        }
        boolean worthCounting = !table.partitionKey().isEmpty()
                && (read.allParts() > MANY_PARTITIONS || (read.allParts() > 1 && rows >= ReadFindings.LEAST_ROWS));
        OptionalLong count =
                worthCounting ? partitions.computeIfAbsent(table, key -> key.partitions(call)) : OptionalLong.empty();
        found.addAll(new ReadFindings(read, table, rows, count, !version.isBefore(26, 6))
                .list(
                        () -> table.skipIndexes(call),
                        isOverBudget || estimate.plan().returnsRowsOf(read),
                        said));
        if (read.columns().size() >= WIDE_COLUMNS && table.rows() >= ReadFindings.LEAST_ROWS && rows > 0) {
            wideRead(read, table, Math.min(rows, read.limit()));
        }
        if (worthCounting && count.orElse(read.allParts()) > MANY_PARTITIONS) {
            manyPartitions(read, table, count);
        }
    }

    private void largeRightSide(QueryPlan.Join join) {
        // Of a filter that no index serves, the plan does not tell how many rows pass.
        List<TableRead> held = join.right().stream()
                .filter(read ->
                        read.filters().isEmpty() || read.indexes().stream().anyMatch(IndexStep::helps))
                .toList();
        long right = rowsOf(held);
        boolean larger = right > rowsOf(join.left());
        List<String> sources =
                held.stream().map(TableRead::source).distinct().sorted().toList();
        if (right >= (larger ? NOTABLE_RIGHT_SIDE : LARGE_RIGHT_SIDE) && said.add("join of " + sources)) {
            found.add(new CostFinding(
                    right,
                    "A join holds up to " + figure(right) + " rows "
                            + (held.size() > 1 ? "from " + held.size() + " reads " : "") + "of "
                            + NoteText.some(sources)
                            + " in memory as its right side. Filter or aggregate that side in a subquery"
                            + (larger ? ", or put the smaller side on the right." : ".")));
        }
    }

    private long rowsOf(List<TableRead> reads) {
        return reads.stream().mapToLong(estimate::rows).sum();
    }

    private void wideRead(TableRead read, TableFacts table, long rows) {
        Map<String, Long> all = table.columnBytes(call);
        List<Map.Entry<String, Long>> taken = all.entrySet().stream()
                .filter(column -> read.columns().contains(column.getKey()))
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .toList();
        // The star leaves out materialized and alias columns.
        if (taken.size() < WIDE_COLUMNS || taken.size() < all.size() * 0.7) {
            return;
        }
        List<Map.Entry<String, Long>> largest = taken.subList(0, 3);
        long bytes = taken.stream().mapToLong(Map.Entry::getValue).sum();
        String heavy = bytes == 0
                ? ""
                : "; "
                        + String.join(
                                ", ", largest.stream().map(Map.Entry::getKey).toList()) + " are "
                        + 100 * largest.stream().mapToLong(Map.Entry::getValue).sum() / bytes + "% of the bytes";
        found.add(new CostFinding(
                rows,
                table.source() + ": " + taken.size() + " of " + all.size() + " columns are read, as by SELECT *" + heavy
                        + ". Name only the columns needed."));
    }

    private void manyPartitions(TableRead read, TableFacts table, OptionalLong count) {
        String text = count.isPresent()
                ? figure(count.getAsLong()) + " partitions, by " + table.partitionKey() + ". Partition it"
                : figure(read.allParts()) + " parts, partitioned by " + table.partitionKey()
                        + ". Counting partitions needs SELECT on system.parts; if there are over 300, partition it";
        found.add(new CostFinding(0, table.source() + " has " + text + " more coarsely, such as by month."));
    }
}
