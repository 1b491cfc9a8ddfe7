package io.clickhousex.catalog.describe;

import io.clickhousex.catalog.ActivePart;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.Guard;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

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
    static SampleSource of(GatewayCall call, TableInfo table, String columns, Map<String, Object> names, long budget) {
        if (!table.engine().matches(SAFE_ENGINES)) {
            throw new UserException("a " + table.engine() + " table is not sampled.");
        }
        Map<String, Object> parameters = new HashMap<>(names);
        parameters.putAll(table.name().parameters());
        String select = "SELECT " + columns + " FROM {database:Identifier}.{table:Identifier}";
        SampleSource first = new SampleSource(select + " LIMIT " + budget, parameters, FIRST_ROWS);
        if (table.engine().equals("View")) {
            // LIMIT does not bound a view that aggregates. Only MergeTree tables have an estimate.
            long estimate = first.estimate(call);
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
            parts = ActivePart.of(call, table.name());
        } catch (QueryFailure hidden) {
            // A row policy or a grant on some columns only hides the index.
            return first;
        }
        long granules = parts.stream().mapToLong(ActivePart::granules).sum();
        long places = Math.min(MAX_PLACES, budget * granules / table.row().number("total_rows"));
        while (places > 0) {
            Map<String, Object> withParts = new HashMap<>(parameters);
            SampleSource spread = new SampleSource(
                    granules(parts, (int) places, select, withParts),
                    withParts,
                    places == 1 ? "from one place, so biased" : "from " + places + " places across the table");
            long estimate = spread.estimate(call);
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

    private long estimate(GatewayCall call) {
        return call.rows(Guard.internal("EXPLAIN ESTIMATE " + sql, parameters)).stream()
                .mapToLong(row -> Long.parseLong(row.get(3)))
                .sum();
    }

    /**
     * A granule is the least that the engine can read.
     * This selects one from each of {@code places} equal stretches of the table, at a seeded random spot so that a pattern in
     * the data cannot fall in step. Each part has a select of its own: under one OR, every part reads every offset.
     *
     * @param select the text up to the WHERE
     * @param parameters takes the names of the parts
     */
    private static String granules(List<ActivePart> parts, int places, String select, Map<String, Object> parameters) {
        long total = parts.stream().mapToLong(ActivePart::granules).sum();
        Random random = new Random(1);
        List<Long> picks = new ArrayList<>();
        for (long place = 0; place < places; place++) {
            picks.add(random.nextLong(total * place / places, total * (place + 1) / places));
        }
        List<String> selects = new ArrayList<>();
        long passed = 0;
        for (ActivePart part : parts) {
            long first = passed;
            passed += part.granules();
            List<String> ranges = picks.stream()
                    .map(pick -> pick - first)
                    .filter(granule -> granule >= 0 && granule < part.granules())
                    .map(granule -> range(part, granule))
                    .toList();
            if (!ranges.isEmpty()) {
                String parameter = "part" + selects.size();
                parameters.put(parameter, part.name());
                selects.add(
                        select + " WHERE _part = {" + parameter + ":String} AND (" + String.join(" OR ", ranges) + ")");
            }
        }
        return String.join(" UNION ALL ", selects);
    }

    private static String range(ActivePart part, long granule) {
        return "_part_offset BETWEEN " + part.start(granule) + " AND " + (part.start(granule + 1) - 1);
    }
}
