package io.clickhousex.catalog.describe;

import static java.util.stream.Collectors.toMap;

import io.clickhousex.catalog.ActivePart;
import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.DistributedTable;
import io.clickhousex.catalog.ShardTopology;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.Guard;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * A select of some rows of a table, which reads no more than a budget.
 *
 * @param how where the rows come from, for the reader
 * @param leastRows with fewer, it has not found the rows that it was made for
 */
public record SampleSource(String sql, Map<String, Object> parameters, String how, long leastRows) {
    private static final int MAX_PLACES = 64;
    private static final String FIRST_ROWS = "the first only, so biased";

    /** Other engines reach outside the server, or lose what is read from them. */
    private static final String SAFE_ENGINES =
            ".*MergeTree|Memory|(Tiny|Stripe)?Log|Distributed|Merge|Buffer|Join|EmbeddedRocksDB|Dictionary|(Materialized)?View";

    /** The ways to sample a table, best first. Each throws {@link UserException} if there is none. */
    public static List<Supplier<Optional<SampleSource>>> of(
            GatewayCall call, TableInfo table, String columns, Map<String, Object> names, long budget) {
        requireSafe(table);
        Map<String, Object> parameters = new HashMap<>(names);
        parameters.putAll(table.name().parameters());
        SampleSource all = new SampleSource(
                "SELECT " + columns + " FROM {database:Identifier}.{table:Identifier}", parameters, "", 0);
        Supplier<Optional<SampleSource>> first = () -> Optional.of(all.first(budget));
        if (table.asDistributed().isPresent()) {
            return all.ofShards(call, table.asDistributed().get(), budget);
        }
        if (table.engine().equals("View")) {
            // LIMIT does not bound a view that aggregates. Only MergeTree tables have an estimate.
            long estimate = all.first(budget).estimate(call);
            if (estimate == 0 || estimate > budget) {
                throw new UserException(
                        "the view may read over " + CompactText.rows(budget) + ". Sample the tables in its query.");
            }
        }
        if (!table.engine().endsWith("MergeTree") || table.row().number("total_rows") <= budget) {
            return List.of(first);
        }
        // Behind a balancer, the parts may be listed by one node and looked for on another.
        return List.of(
                () -> Optional.of(all.byParts(call, table, budget)),
                () -> OffsetSample.spread(all, Map.of(0L, table.row().number("total_rows")), Optional.of(table), budget)
                        .ifWithin(call, budget),
                first);
    }

    /** The figures of a sample, beside its number of {@code sampled rows}. */
    public record Taken(SampleSource source, CatalogRow row) {}

    /** From the first way that finds its rows, or else the last. */
    public static Taken take(GatewayCall call, List<Supplier<Optional<SampleSource>>> ways, String figures) {
        Optional<Taken> taken = Optional.empty();
        for (Supplier<Optional<SampleSource>> way : ways) {
            taken = way.get()
                    .map(source -> new Taken(
                            source,
                            CatalogRow.all(
                                            call,
                                            "SELECT count() AS `sampled rows`, " + figures + " FROM (" + source.sql
                                                    + ")",
                                            source.parameters)
                                    .get(0)));
            if (taken.filter(one -> one.row.number("sampled rows") >= one.source.leastRows)
                    .isPresent()) {
                break;
            }
        }
        return taken.orElseThrow();
    }

    static UserException overBudget(long budget) {
        return new UserException(
                "the least that can be read of it is over the budget of " + CompactText.rows(budget) + ".");
    }

    static String places(long count) {
        return count == 1 ? "from one place, so biased" : "from " + count + " places across the table";
    }

    SampleSource followedBy(String clause, String otherHow) {
        return new SampleSource(sql + clause, parameters, otherHow, 1);
    }

    private static void requireSafe(TableInfo table) {
        if (!table.engine().matches(SAFE_ENGINES)) {
            throw new UserException("a " + table.engine() + " table is not sampled.");
        }
    }

    private SampleSource first(long budget) {
        return followedBy(" LIMIT " + budget, FIRST_ROWS);
    }

    private Optional<SampleSource> ifWithin(GatewayCall call, long budget) {
        try {
            return Optional.of(this).filter(source -> estimate(call) <= budget);
        } catch (QueryFailure noSuchColumns) {
            return Optional.empty();
        }
    }

    private List<Supplier<Optional<SampleSource>>> ofShards(GatewayCall call, DistributedTable table, long budget) {
        Optional<TableInfo> local = new Catalog(call).table(table.local());
        local.ifPresent(SampleSource::requireSafe);
        if (local.flatMap(TableInfo::viewSelect).isPresent()) {
            throw new UserException("it reads a view. Sample the tables in the query of " + table.local() + ".");
        }
        ShardTopology topology = new ShardTopology(call);
        Map<Long, Long> rows;
        try {
            rows = topology.rowsByShard(table);
        } catch (UserException uncounted) {
            Map<Long, Long> alike = LongStream.rangeClosed(1, topology.requireEveryShard(table))
                    .boxed()
                    .collect(toMap(shard -> shard, shard -> 1L));
            return List.of(() -> Optional.of(OffsetSample.firstOfEachShard(this, alike, budget)));
        }
        return OffsetSample.total(rows) < budget
                ? List.of(() -> Optional.of(first(budget)))
                : List.of(
                        () -> OffsetSample.spread(this, rows, local, budget).ifWithin(call, budget),
                        () -> Optional.of(OffsetSample.firstOfEachShard(this, rows, budget)));
    }

    private SampleSource byParts(GatewayCall call, TableInfo table, long budget) {
        List<ActivePart> parts;
        try {
            parts = ActivePart.of(call, table.name());
        } catch (QueryFailure hidden) {
            // A row policy or a grant on some columns only hides the index.
            return first(budget);
        }
        long granules = parts.stream().mapToLong(ActivePart::granules).sum();
        long places = Math.min(MAX_PLACES, budget * granules / table.row().number("total_rows"));
        while (places > 0) {
            Map<String, Object> withParts = new HashMap<>(parameters);
            SampleSource spread = new SampleSource(
                    granules(parts, (int) places, sql, withParts),
                    withParts,
                    places(places),
                    Math.max(1, places * table.row().number("total_rows") / granules / 4));
            long estimate = spread.estimate(call);
            if (estimate <= budget) {
                return spread;
            }
            places = places * budget / estimate;
        }
        throw overBudget(budget);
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
