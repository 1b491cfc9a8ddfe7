package io.clickhousex.status;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.DistributedTable;
import io.clickhousex.catalog.NodeSelects;
import io.clickhousex.cluster.ClusterLayout;
import io.clickhousex.cluster.NamedCluster;
import io.clickhousex.cluster.RollCall;
import io.clickhousex.sql.lex.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Finds the tables whose columns differ between nodes, and those that a Distributed table needs and a node lacks. */
record TableDifferences(NamedCluster cluster, ClusterLayout layout) {
    private static final int MAX_VARIANTS = 3;

    /** Each table that is not the same everywhere, with the columns that each node has beyond the common ones. */
    private static final String SELECT = """
            SELECT database, table, groupArray(node) AS nodes, uniqExact(columns) > 1 AS differs, groupArrayIntersect(columns) AS common,
                arrayMap(own -> arrayStringConcat(arrayFilter(column -> NOT has(common, column), own), ', '), groupArray(columns)) AS extras
            FROM (%s)
            GROUP BY database, table""".formatted(NodeSelects.COLUMNS);

    private static final String ODD = "SELECT database, table, nodes, differs, extras FROM (" + SELECT
            + ") WHERE differs OR length(nodes) < %s ORDER BY database, table";

    StatusScope.Cases find(Function<String, List<CatalogRow>> ask, Supplier<RollCall> asked) {
        List<CatalogRow> odd = ask.apply(ODD.formatted(cluster.nodes().size()));
        RollCall rollCall = asked.get();
        List<Long> answering = LongStream.rangeClosed(1, cluster.nodes().size())
                .filter(node -> rollCall.failure().isEmpty()
                        && !rollCall.silent().contains(cluster.nodes().get((int) node - 1)))
                .boxed()
                .toList();
        Map<TableName, TableName> wholes = layout.distributed().stream()
                .filter(table -> table.cluster().equals(cluster.name()))
                .collect(toMap(DistributedTable::local, DistributedTable::name, (first, other) -> first));
        List<String> lines = new ArrayList<>();
        for (CatalogRow row : odd) {
            List<Long> holders = row.texts("nodes").stream().map(Long::valueOf).toList();
            List<Long> lacking =
                    answering.stream().filter(node -> !holders.contains(node)).toList();
            if (wholes.containsKey(row.table()) && !lacking.isEmpty()) {
                lines.add(row.table() + " was not found on " + StatusScope.names(cluster, lacking) + ", though "
                        + wholes.get(row.table()) + " reads it there. Create it ON CLUSTER.");
            }
            if (row.number("differs") == 1) {
                lines.add(difference(row, holders));
            }
        }
        return new StatusScope.Cases(lines, 0);
    }

    private String difference(CatalogRow row, List<Long> holders) {
        Map<String, List<Long>> variants = new TreeMap<>(Comparator.reverseOrder());
        List<String> extras = row.texts("extras");
        for (int i = 0; i < holders.size(); i++) {
            variants.computeIfAbsent(extras.get(i), extra -> new ArrayList<>()).add(holders.get(i));
        }
        return "The columns of " + row.table() + " differ: "
                + variants.entrySet().stream()
                        .limit(MAX_VARIANTS)
                        .map(variant -> (variant.getKey().isEmpty() ? "not" : CompactText.prose(variant.getKey(), 120))
                                + " on " + StatusScope.names(cluster, variant.getValue()))
                        .collect(joining("; "))
                + ". Repeat the missing ALTER with ON CLUSTER.";
    }
}
