package io.clickhousex.catalog;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.login.SettingsPlan;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.Json;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.Guard;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.apache.commons.lang3.StringUtils;

/** How a Distributed table's rows are spread. All but replicas and bytes can be learnt with a grant on the table alone. */
public record ShardTopology(GatewayCall call) {
    /** A frozen shard must not use up the call's time. */
    public static final Duration LOOKUP_TIME = Duration.ofSeconds(3);

    private static final int NO_SUCH_CLUSTER = 701;
    private static final long MOST_ROWS_READ = 5_000_000;
    private static final String TABLE = "{database:Identifier}.{table:Identifier}";

    private static final String SHAPE = """
        SELECT max(shard_num), max(replica_num) FROM system.clusters WHERE cluster = {cluster:String}""";

    /** Each shard runs the join for itself, and so gives one row without reading any, even if it is empty. */
    private static final String ATTENDANCE = """
        SELECT max(shardCount()), toJSONString(groupUniqArray(shardNum())) FROM %s AS spread RIGHT JOIN system.one AS one ON 0""";

    /** A MergeTree answers this from the sizes of its parts. */
    private static final String COUNTS = """
        SELECT toJSONString(groupArray([shard, n])) FROM (SELECT shardNum() AS shard, count() AS n FROM %s GROUP BY shard)""".formatted(TABLE);

    private static final String SIZES = """
        SELECT database, name AS table, sum(total_rows) AS rows, sum(total_bytes) AS bytes
        FROM cluster({cluster:String}, system.tables)
        WHERE has({databases:Array(String)}, database) AND engine LIKE '%MergeTree'
        GROUP BY database, name HAVING count() = max(shardCount())""";

    /** The replicas are those of the shard that has most, or 0 if the login may not know. */
    public record Shape(long shards, long replicas) {
        @Override
        public String toString() {
            return CompactText.count(shards, "shard") + (replicas > 1 ? " of " + replicas + " replicas" : "");
        }
    }

    /** The numbers of the shards that did not answer just now, and how many shards there are. */
    public record Attendance(List<Long> missing, long shards) {
        @Override
        public String toString() {
            return (missing.size() == 1 ? "shard " : "shards ") + CompactText.prose(StringUtils.join(missing, ", "), 60)
                    + " of " + shards;
        }
    }

    public List<DistributedTable> all() {
        return quietly(() -> DistributedTable.in(
                        CatalogRow.all(call, "SELECT " + DistributedTable.ALL + " AS distributed", Map.of())
                                .get(0)))
                .orElse(List.of());
    }

    /** From {@code system.clusters}, or else from the shards themselves. */
    public Optional<Shape> shape(DistributedTable table) {
        return call.cache()
                .recall(
                        List.of("shape", table.cluster()),
                        () -> quietly(() -> {
                                    List<String> row = firstRow(SHAPE, Map.of("cluster", table.cluster()));
                                    return new Shape(Long.parseLong(row.get(0)), Long.parseLong(row.get(1)));
                                })
                                .filter(shape -> shape.shards > 0)
                                .or(() -> quietly(() -> shapeByAsking(table))));
    }

    /** A cluster of replicas alone is not. In doubt it is. */
    public boolean isSharded(DistributedTable table) {
        return shape(table).map(shape -> shape.shards > 1).orElse(true);
    }

    /** Whether a read leaves out a shard that is down, and gives no error. */
    public boolean skipsShards() {
        return call.setting(SettingsPlan.SKIP_SHARDS).matches("(?i)1|true");
    }

    public Attendance attendance(DistributedTable table) {
        return attendance(TABLE, table.name().parameters());
    }

    /** Of the table functions {@code cluster} and {@code clusterAllReplicas}. */
    public Attendance attendance(boolean allReplicas, String cluster) {
        return attendance(
                (allReplicas ? "clusterAllReplicas" : "cluster") + "({cluster:String}, system.one)",
                Map.of("cluster", cluster));
    }

    /** The rows on each shard that has any, by its number. Throws a {@link UserException} unless all shards count. */
    public Map<Long, Long> rowsByShard(DistributedTable table) {
        if (!isQuickToCount(table)) {
            throw new UserException("the rows of " + table.local() + " cannot be counted without reading them.");
        }
        Map<Long, Long> rows = new TreeMap<>();
        Json.tree(firstRow(COUNTS, table.name().parameters()).get(0))
                .forEach(shard -> rows.put(shard.path(0).asLong(), shard.path(1).asLong()));
        if (table.skipsShards() || skipsShards()) {
            requireEveryShard(table);
        }
        return rows;
    }

    /** Gives the number of shards. Throws a {@link UserException} unless they all answer. */
    public long requireEveryShard(DistributedTable table) {
        Attendance attendance = attendance(table);
        if (!attendance.missing.isEmpty()) {
            throw new UserException("there is no answer from " + attendance + ".");
        }
        return attendance.shards;
    }

    /** On all shards together. Remembered for a short while. */
    public Optional<Long> rows(DistributedTable table) {
        return call.cache().recall(List.of("whole rows", table.name().toString()), () -> freshRows(table));
    }

    public Optional<Long> freshRows(DistributedTable table) {
        return quietly(() ->
                rowsByShard(table).values().stream().mapToLong(Long::longValue).sum());
    }

    /** The {@code rows} and {@code bytes} of the MergeTree tables that every shard has. None without the grant for {@code cluster()}. */
    public List<CatalogRow> sizes(String cluster, List<String> databases) {
        return quietly(() -> {
                    try (GatewayCall brief = call.within(LOOKUP_TIME)) {
                        return CatalogRow.all(brief, SIZES, Map.of("cluster", cluster, "databases", databases));
                    }
                })
                .orElse(List.of());
    }

    private Shape shapeByAsking(DistributedTable table) {
        try {
            return new Shape(attendance(table).shards, 0);
        } catch (QueryFailure failure) {
            if (failure.code() != NO_SUCH_CLUSTER) {
                throw failure;
            }
            return new Shape(0, 0);
        }
    }

    private Attendance attendance(String source, Map<String, ?> parameters) {
        List<String> row = firstRow(ATTENDANCE.formatted(source), parameters);
        long shards = Long.parseLong(row.get(0));
        Set<Long> present =
                Json.tree(row.get(1)).valueStream().map(JsonNode::asLong).collect(toSet());
        if (present.isEmpty()) {
            throw new UserException("no shard answers.");
        }
        return new Attendance(
                LongStream.rangeClosed(1, shards)
                        .filter(shard -> !present.contains(shard))
                        .boxed()
                        .toList(),
                shards);
    }

    /** Deleted rows, a row policy or another engine than MergeTree make a count read the table. */
    private boolean isQuickToCount(DistributedTable table) {
        long most = Math.min(
                        MOST_ROWS_READ,
                        call.profile().get(ProfileSettings.MAX_SCAN_ROWS).orElse(MOST_ROWS_READ))
                / Math.max(1, shape(table).map(Shape::shards).orElse(1L));
        Optional<TableInfo> other = new Catalog(call)
                .table(table.local())
                .filter(local -> !local.engine().endsWith("MergeTree"));
        return most
                >= other.map(local -> local.rows().orElse(Long.MAX_VALUE))
                        .orElseGet(() -> ask(
                                        "EXPLAIN ESTIMATE " + COUNTS,
                                        table.name().parameters())
                                .stream()
                                .mapToLong(row -> Long.parseLong(row.get(3)))
                                .sum());
    }

    private List<String> firstRow(String select, Map<String, ?> parameters) {
        return ask(select, parameters).stream().findFirst().orElseThrow(() -> new UserException("no shard answers."));
    }

    private List<List<String>> ask(String select, Map<String, ?> parameters) {
        try (GatewayCall brief = call.within(LOOKUP_TIME)) {
            return brief.rows(Guard.internal(select, parameters));
        }
    }

    private static <T> Optional<T> quietly(Supplier<T> lookup) {
        try {
            return Optional.of(lookup.get());
        } catch (UserException refusedOrLate) {
            return Optional.empty();
        }
    }
}
