package io.clickhousex.advice.tuning;

import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.DistributedTable;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.catalog.describe.SchemaLookup;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.cluster.ClusterLayout;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.Tokens;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * A MergeTree table on the node that answers.
 *
 * @param fronts the Distributed tables that read it
 * @param cluster present if other nodes hold it too
 */
record ReviewedTable(
        TableInfo info,
        List<CatalogRow> columns,
        List<TableInfo> fronts,
        Optional<ClusterLayout> layout,
        Optional<String> cluster) {
    /** Less is not worth a change. */
    private static final long LEAST_BYTES = 100 << 10;

    /** A Distributed table or a materialised view stands for the table that holds its rows. */
    static ReviewedTable find(GatewayCall call, String text) {
        Catalog catalog = new Catalog(call);
        TableInfo table = fresh(catalog, new SchemaLookup(call).table(text, Optional.empty()));
        for (int step = 0; step < 3 && table.engine().matches("Distributed|MaterializedView|Buffer|Alias"); step++) {
            table = catalog.sourcesOf(table).stream()
                    .findFirst()
                    .map(name -> fresh(catalog, name))
                    .orElse(table);
        }
        TableName name = table.name();
        if (!table.engine().endsWith("MergeTree")) {
            throw new UserException(name + " has the engine " + table.engine()
                    + ". Only a MergeTree table has keys and indexes to review: pass the one that holds the rows.");
        }
        Optional<ClusterLayout> layout = ClusterLayout.of(call);
        List<DistributedTable> fronts = layout.stream()
                .flatMap(known -> known.distributed().stream())
                .filter(front -> front.local().equals(name))
                .toList();
        boolean isReplicated = table.engine().matches("(Replicated|Shared).*");
        return new ReviewedTable(
                table,
                catalog.listings().columns(name),
                fronts.stream()
                        .flatMap(front -> catalog.table(front.name()).stream())
                        .toList(),
                layout,
                fronts.stream()
                        .map(DistributedTable::cluster)
                        .findFirst()
                        .or(() -> layout.filter(any -> isReplicated).flatMap(ClusterLayout::chosenName)));
    }

    private static TableInfo fresh(Catalog catalog, TableName name) {
        return catalog.freshTable(name)
                .orElseThrow(() -> new UserException("The rows are in " + name
                        + ", which is not on this server or is hidden from the login. Use a profile that sees it."));
    }

    TableName name() {
        return info.name();
    }

    /** Each name under which a query reads it. */
    List<TableName> names() {
        return Stream.concat(Stream.of(info), fronts.stream())
                .map(TableInfo::name)
                .toList();
    }

    long rows() {
        return info.row().number("total_rows");
    }

    long bytes() {
        return Math.max(1, info.row().number("total_bytes"));
    }

    boolean isWorthSaving(double bytes, double leastShare) {
        return bytes >= Math.max(LEAST_BYTES, leastShare * bytes());
    }

    /** Whether rows that share a key are merged into one, so that the key is part of their meaning. */
    boolean mergesRows() {
        return !info.engine().matches("(Replicated|Shared)?MergeTree");
    }

    boolean isShared() {
        return cluster.isPresent() || info.engine().matches("(Replicated|Shared).*");
    }

    /** The column that a name in a query stands for, which may be that of a subcolumn. */
    Optional<String> column(String used) {
        return columns.stream()
                .map(column -> column.text("name"))
                .filter(name -> used.equals(name) || used.startsWith(name + "."))
                .max(Comparator.comparingInt(String::length));
    }

    /** Whether a key, an index, a projection, a default, a TTL or a sharding key needs the column. */
    boolean dependsOn(String column) {
        return info.ddl().isEmpty()
                || info.ddl().contains("SELECT *")
                || mentions(info.ddl().substring(info.ddl().indexOf('(')), column) > 1
                || fronts.stream().anyMatch(front -> mentions(front.row().text("engine_full"), column) > 0);
    }

    static long mentions(String sql, String name) {
        Tokens tokens = Tokens.of(sql, Map.of());
        return IntStream.range(0, tokens.size())
                .filter(i -> tokens.isName(i)
                        && (tokens.value(i).equals(name)
                                || tokens.between(i, tokens.lastPart(i) + 1).equals(name)))
                .count();
    }

    /** A name for a new index, projection or the like, which the definition does not have yet. */
    String freeName(String prefix, String subject) {
        String name = prefix + StringUtils.strip(StringUtils.left(subject.replaceAll("\\W+", "_"), 40), "_");
        while (mentions(info.ddl(), name) > 0) {
            name += "_2";
        }
        return name;
    }

    String alter(String action) {
        return alter(name(), action);
    }

    /** For a change of columns, which each Distributed table must follow. */
    List<String> alterWithFronts(String action) {
        return names().stream().map(table -> alter(table, action)).toList();
    }

    private String alter(TableName table, String action) {
        boolean spreadsItself = layout.filter(known -> known.replicatesChangesIn(table.database()))
                .isPresent();
        return "ALTER TABLE " + table
                + cluster.filter(any -> !fronts.isEmpty() && !spreadsItself)
                        .map(name -> " ON CLUSTER " + SqlQuoting.name(name))
                        .orElse("")
                + " " + action;
    }
}
