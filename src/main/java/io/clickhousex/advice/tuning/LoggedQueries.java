package io.clickhousex.advice.tuning;

import static java.util.stream.Collectors.toSet;

import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.OwnQueries;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.SqlQuoting;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the query log says of one table.
 *
 * @param shapes the costliest selects, each with examples whose text is untrusted
 * @param seconds from the first logged query of the table until now
 * @param usedColumns those that any statement read, whatever its cost
 * @param gap why queries may be missing, or empty if every node's log was read
 */
record LoggedQueries(
        List<CatalogRow> shapes,
        long selects,
        long shapeCount,
        long seconds,
        Set<String> usedColumns,
        Optional<String> gap) {
    private static final int MOST_SHAPES = 12;

    /** The log quotes some names, so they are compared without quotes. Its hash takes an unusual name for a constant, so columns tell shapes apart too. */
    private static final String ENTRIES = """
            SELECT *, arrayFilter(name -> name != '', arrayFlatten(arrayMap(used -> arrayMap(
                    own -> if(startsWith(used, own || '.'), substring(used, length(own) + 2), ''), {names:Array(String)}),
                arrayMap(quoted -> replaceAll(quoted, '`', ''), columns)))) AS own_columns,
                (normalized_query_hash, arraySort(columns)) AS shape_key
            FROM %s WHERE event_date >= today() - {days:UInt16} - 1 AND event_time > now() - toIntervalDay({days:UInt16})
                AND type IN ('QueryFinish', 'ExceptionWhileProcessing')
                AND hasAny(arrayMap(quoted -> replaceAll(quoted, '`', ''), tables), {names:Array(String)})
                AND query_kind IN ('Select', 'Insert', 'Create') AND NOT %s AND (is_initial_query OR NOT %s)""";

    private static final String IS_SELECT = "is_initial_query AND query_kind = 'Select'";

    /** A repeated query reads less from the engine's caches, so the most that one run read is what an index is up against. */
    private static final String SHAPES = """
            SELECT count() AS runs, sum(query_duration_ms) AS millis, sum(read_rows) AS rows, max(read_rows) AS most_rows,
                normalizeQuery(any(query)) AS shape, groupUniqArrayArray(own_columns) AS used,
                groupArraySample(3, 1)([current_database, left(query, 30000)]) AS examples
            FROM (%s) WHERE %s GROUP BY shape_key ORDER BY sum(read_bytes) DESC, millis DESC LIMIT %s""";

    private static final String TOTALS = """
            SELECT countIf(%2$s) AS selects, uniqExactIf(shape_key, %2$s) AS shapes,
                if(selects = 0, 0, now() - minIf(event_time, %2$s)) AS seconds, groupUniqArrayArray(own_columns) AS used
            FROM (%1$s)""";

    /** Of all nodes where the login may ask them, and else of this one. */
    static LoggedQueries of(GatewayCall call, ReviewedTable table, int days, Duration timeForCluster) {
        if (!table.isShared()) {
            return read(call, table, days, Optional.empty(), Optional.empty());
        }
        String why = "set the profile's cluster field";
        if (table.cluster().isPresent()) {
            try (GatewayCall brief = call.within(timeForCluster)) {
                return read(brief, table, days, table.cluster(), Optional.empty());
            } catch (UserException failure) {
                why = CompactText.cause(failure);
            }
        }
        return read(
                call,
                table,
                days,
                Optional.empty(),
                Optional.of("queries sent to other nodes (clusterAllReplicas): " + why));
    }

    static LoggedQueries hidden(UserException failure) {
        return new LoggedQueries(
                List.of(),
                0,
                0,
                0,
                Set.of(),
                Optional.of("the workload (system.query_log): " + CompactText.cause(failure)));
    }

    private static LoggedQueries read(
            GatewayCall call, ReviewedTable table, int days, Optional<String> cluster, Optional<String> gap) {
        String entries = ENTRIES.formatted(
                cluster.isPresent()
                        ? "clusterAllReplicas({cluster:String}, 'system', 'query_log')"
                        : "system.query_log",
                OwnQueries.MADE_BY_US,
                OwnQueries.SENT_BY_US);
        Map<String, Object> parameters = Map.of(
                "days",
                days,
                "cluster",
                cluster.orElse(""),
                "names",
                table.names().stream()
                        .map(name -> SqlQuoting.escaped(name.dotted()).replace("`", "\\"))
                        .toList());
        CatalogRow totals = CatalogRow.all(call, TOTALS.formatted(entries, IS_SELECT), parameters)
                .get(0);
        return new LoggedQueries(
                CatalogRow.all(call, SHAPES.formatted(entries, IS_SELECT, MOST_SHAPES), parameters),
                totals.number("selects"),
                totals.number("shapes"),
                totals.number("seconds"),
                Set.copyOf(columns(table, totals)),
                gap);
    }

    /** In the table's order. A name that the log has to escape cannot be traced, so it counts as used. */
    static List<String> columns(ReviewedTable table, CatalogRow row) {
        Set<String> used = row.texts("used").stream()
                .flatMap(name -> table.column(name.replace("\\\\", "\\")).stream())
                .collect(toSet());
        return table.columns().stream()
                .map(column -> column.text("name"))
                .filter(name -> used.contains(name) || name.matches("(?s).*[`\\p{Cntrl}].*"))
                .toList();
    }

    /** Such as {@code 40 queries in 3 days}. */
    String extent() {
        return selects + (selects == 1 ? " query" : " queries") + " in the last " + CompactText.seconds(seconds);
    }
}
