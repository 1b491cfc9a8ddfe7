package io.clickhousex.catalog.describe;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.DistributedTable;
import io.clickhousex.catalog.ShardTopology;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.sql.lex.TableName;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Puts each Distributed table, with the size of all its shards, in the place of its local table. */
final class WholeTables {
    /** Without the grant for {@code cluster()}, each table is counted by a query of its own. */
    private static final int MOST_COUNTED = 40;

    private final ShardTopology topology;
    private final List<DistributedTable> distributed;
    private final Map<String, List<CatalogRow>> sizes = new HashMap<>();
    private int counted;

    private WholeTables(GatewayCall brief, List<DistributedTable> distributed) {
        topology = new ShardTopology(brief);
        this.distributed = distributed;
    }

    /** A Distributed table's row of the overview gains {@code spread}, a text, and {@code folded}, the local table's row. */
    static List<CatalogRow> inOverview(GatewayCall call, List<CatalogRow> tables) {
        List<DistributedTable> distributed = new ShardTopology(call).all();
        if (distributed.isEmpty()) {
            return tables;
        }
        try (GatewayCall brief = call.within(ShardTopology.LOOKUP_TIME)) {
            return new WholeTables(brief, distributed).fold(tables);
        }
    }

    /** A match in a local table gives its rank to the same match in the Distributed table. */
    static List<CatalogRow> inSearch(GatewayCall call, List<CatalogRow> matches) {
        ShardTopology topology = new ShardTopology(call);
        Map<TableName, DistributedTable> fronts = new HashMap<>();
        topology.all().forEach(front -> fronts.putIfAbsent(front.local(), front));
        Map<List<?>, CatalogRow> byPlace = new HashMap<>();
        matches.forEach(match -> byPlace.put(List.of(match.table(), match.text("column")), match));
        return matches.stream()
                .map(match -> Optional.ofNullable(fronts.get(match.table()))
                        .map(front -> byPlace.get(List.of(front.name(), match.text("column"))))
                        .orElse(match))
                .distinct()
                .toList();
    }

    /** The size and the shards of one table, to follow its engine. */
    static String sizeOf(GatewayCall call, DistributedTable table, Optional<TableInfo> local) {
        try (GatewayCall brief = call.within(ShardTopology.LOOKUP_TIME)) {
            WholeTables whole = new WholeTables(brief, List.of(table));
            String shape = whole.shape(table);
            return whole.size(
                                    table,
                                    local.map(one -> one.row().number("total_rows"))
                                            .orElse(0L),
                                    local.map(one -> one.row().number("total_bytes"))
                                            .orElse(0L))
                            .map(size -> " " + CompactText.count(size.rows, "row")
                                    + (size.bytes > 0 ? " " + size.mark() + CompactText.bytes(size.bytes) : ""))
                            .orElse(" size unknown")
                    + shape;
        }
    }

    private record Size(long rows, long bytes, boolean isRough) {
        String mark() {
            return isRough ? "~" : "";
        }
    }

    private List<CatalogRow> fold(List<CatalogRow> tables) {
        Map<TableName, CatalogRow> listed = new LinkedHashMap<>();
        tables.forEach(row -> listed.put(row.table(), row));
        Map<TableName, CatalogRow> folded = new LinkedHashMap<>(listed);
        // The shapes come first, since a frozen shard uses up the time.
        distributed.forEach(topology::shape);
        List<DistributedTable> largestFirst = distributed.stream()
                .sorted(Comparator.comparingLong(table -> -Optional.ofNullable(listed.get(table.local()))
                        .map(local -> local.number("bytes"))
                        .orElse(0L)))
                .toList();
        for (DistributedTable table : largestFirst) {
            Optional<CatalogRow> local = Optional.ofNullable(listed.get(table.local()))
                    .filter(row -> !row.text("engine").equals("Distributed"));
            CatalogRow front = listed.get(table.name());
            if (front != null) {
                ObjectNode whole = whole(table, front, local);
                if (local.isPresent() && topology.isSharded(table) && folded.remove(table.local()) != null) {
                    whole.set("folded", local.get().json());
                }
                folded.put(table.name(), new CatalogRow(whole));
            } else if (local.isPresent() && topology.isSharded(table)) {
                folded.replace(
                        table.local(),
                        new CatalogRow(local.get()
                                .json()
                                .<ObjectNode>deepCopy()
                                .put("spread", " in one shard of " + table.name())));
            }
        }
        return List.copyOf(folded.values());
    }

    private ObjectNode whole(DistributedTable table, CatalogRow front, Optional<CatalogRow> local) {
        ObjectNode whole = front.json().deepCopy();
        long bytesHere = local.map(row -> row.number("bytes")).orElse(0L);
        Optional<Size> size = size(table, local.map(row -> row.number("rows")).orElse(0L), bytesHere);
        whole.putNull("bytes").put("spread", (size.isEmpty() ? " size unknown" : "") + shape(table));
        size.ifPresent(known -> whole.put("rows", known.rows).put("mark", known.mark()));
        size.filter(known -> known.bytes > 0).ifPresent(known -> whole.put("bytes", known.bytes));
        local.filter(row -> front.text("remark").isEmpty()).ifPresent(row -> whole.put("remark", row.text("remark")));
        return whole;
    }

    private String shape(DistributedTable table) {
        return topology.shape(table).map(shape -> " on " + shape).orElse("");
    }

    /** Where only the rows can be had, the bytes are scaled from this server's. */
    private Optional<Size> size(DistributedTable table, long rowsHere, long bytesHere) {
        return sizes
                .computeIfAbsent(
                        table.cluster(),
                        cluster -> topology.sizes(
                                cluster,
                                distributed.stream()
                                        .map(one -> one.local().database())
                                        .distinct()
                                        .toList()))
                .stream()
                .filter(row -> row.table().equals(table.local()))
                .findFirst()
                .map(row -> new Size(row.number("rows"), row.number("bytes"), false))
                .or(() -> counted++ < MOST_COUNTED
                        ? topology.freshRows(table)
                                .map(rows -> new Size(
                                        rows,
                                        rowsHere == 0 ? 0 : Math.round((double) bytesHere * rows / rowsHere),
                                        true))
                        : Optional.empty());
    }
}
