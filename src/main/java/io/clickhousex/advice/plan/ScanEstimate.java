package io.clickhousex.advice.plan;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;

import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.rows.ReadOutcome;
import io.clickhousex.clickhouse.rows.TextResult;
import io.clickhousex.sql.ExplainKind;
import io.clickhousex.sql.ReadStatement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A select's plan, with the rows that each of its reads would take. */
final class ScanEstimate {
    /** EXPLAIN ESTIMATE gives a row a table, and a login may be limited to few. */
    private static final int MOST_TABLES_TO_COUNT = 20;

    private static final long USUAL_GRANULE_ROWS = 8_192;

    private record Count(long rows, long granules) {}

    private final ReadStatement select;
    private final QueryPlan plan;
    private final long planningRows;
    private final Map<String, Long> plannedGranules;
    private final Map<String, Count> counts = new HashMap<>();
    private final Map<String, TableFacts> tables;

    ScanEstimate(GatewayCall call, ReadStatement select) {
        this.select = select;
        TextResult json = new TextResult();
        ReadOutcome outcome =
                call.read(ScanBudget.explain(call, select, ExplainKind.PLAN_DETAILS), Long.MAX_VALUE, json);
        plan = new QueryPlan(json.rows().get(0).get(0));
        // The plan itself counts as one row.
        planningRows = Math.max(0, outcome.rowsRead() - 1);
        plannedGranules =
                plan.reads().stream().collect(groupingBy(TableRead::source, summingLong(TableRead::granules)));
        if (!plannedGranules.isEmpty() && plannedGranules.size() <= MOST_TABLES_TO_COUNT) {
            for (List<String> row : call.rows(ScanBudget.explain(call, select, ExplainKind.ESTIMATE))) {
                counts.put(
                        row.get(0) + "." + row.get(1),
                        new Count(Long.parseLong(row.get(3)), Long.parseLong(row.get(4))));
            }
        }
        tables = TableFacts.of(call, plannedGranules.keySet());
    }

    ReadStatement select() {
        return select;
    }

    QueryPlan plan() {
        return plan;
    }

    /** What scalar and IN subqueries read while the plan was made. They are no part of it. */
    long planningRows() {
        return planningRows;
    }

    /** Empty for a projection, and for a table that the login cannot see. */
    Optional<TableFacts> table(TableRead read) {
        return Optional.ofNullable(tables.get(read.source()));
    }

    /** If no LIMIT ends it. The engine counts by table, and not at all under {@code merge}. */
    long rows(TableRead read) {
        Count count = counts.get(read.source());
        if (count != null) {
            long granules = Math.max(count.granules, plannedGranules.getOrDefault(read.source(), 0L));
            return share(count.rows, read.granules(), granules);
        }
        return table(read)
                .map(table -> share(table.rows(), read.granules(), read.allGranules()))
                .orElse(read.granules() * USUAL_GRANULE_ROWS);
    }

    /** The fewest rows that the whole query reads: each read ends at its LIMIT as soon as it can. */
    long leastRows() {
        return planningRows
                + plan.reads().stream()
                        .mapToLong(read -> Math.min(rows(read), read.limit()))
                        .sum();
    }

    long mostRows() {
        return planningRows + plan.reads().stream().mapToLong(this::rows).sum();
    }

    private static long share(long rows, long granules, long allGranules) {
        return allGranules == 0 ? 0 : Math.round((double) rows * granules / allGranules);
    }
}
