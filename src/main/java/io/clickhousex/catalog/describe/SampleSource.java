package io.clickhousex.catalog.describe;

import io.clickhousex.catalog.ActivePart;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.Guard;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A select of some rows of a table, which reads no more than a budget.
 *
 * @param how where the rows come from, for the reader
 */
record SampleSource(String sql, Map<String, Object> parameters, String how) {
    private static final int MAX_PLACES = 64;
    private static final String FIRST_ROWS = "the first only, so biased";

    /** Other engines reach outside the server, or lose what is read from them. */
    private static final String SAFE_ENGINES =
            ".*MergeTree|Memory|(Tiny|Stripe)?Log|Distributed|Merge|Buffer|Join|EmbeddedRocksDB|Dictionary|(Materialized)?View";

    /** Throws {@link UserException} where there is none. */
    static SampleSource of(GatewayCall visit, TableInfo table, String columns, Map<String, Object> names, long budget) {
        if (!table.engine().matches(SAFE_ENGINES)) {
            throw new UserException("a " + table.engine() + " table is not sampled.");
        }
        Map<String, Object> parameters = new HashMap<>(names);
        parameters.putAll(table.name().parameters());
        String select = "SELECT " + columns + " FROM {database:Identifier}.{table:Identifier}";
        SampleSource first = new SampleSource(select + " LIMIT " + budget, parameters, FIRST_ROWS);
        if (table.engine().equals("View")) {
            // LIMIT does not bound a view that aggregates. Only MergeTree tables have an estimate.
            long estimate = first.estimate(visit);
            if (estimate == 0 || estimate > budget) {
                throw new UserException(
                        "the view may read over " + CompactText.rows(budget) + ". Sample the tables in its query.");
            }
        }
        if (!table.engine().endsWith("MergeTree") || table.row().number("total_rows") <= budget) {
            return first;
        }
        List<ActivePart> parts;
        try {
            parts = ActivePart.of(visit, table.name());
        } catch (QueryFailure hidden) {
            // A row policy or a grant on some columns only hides the index.
            return first;
        }
        long granules = parts.stream().mapToLong(ActivePart::granules).sum();
        long places = Math.min(MAX_PLACES, budget * granules / table.row().number("total_rows"));
        while (places > 0) {
            Map<String, Object> withParts = new HashMap<>(parameters);
            SampleSource spread = new SampleSource(
                    GranuleSampler.over(parts, (int) places, select, withParts),
                    withParts,
                    places == 1 ? "from one place, so biased" : "from " + places + " places across the table");
            long estimate = spread.estimate(visit);
            if (estimate <= budget) {
                return spread;
            }
            places = places * budget / estimate;
        }
        throw new UserException(
                "the least that can be read of it is over the budget of " + CompactText.rows(budget) + ".");
    }

    boolean isFirstRows() {
        return how.equals(FIRST_ROWS);
    }

    private long estimate(GatewayCall visit) {
        return visit.rows(Guard.internal("EXPLAIN ESTIMATE " + sql, parameters)).stream()
                .mapToLong(row -> Long.parseLong(row.get(3)))
                .sum();
    }
}
