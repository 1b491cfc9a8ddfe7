package io.clickhousex.cluster;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.DistributedTable;
import io.clickhousex.catalog.NodeSelects;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableName;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/**
 * What one node tells a login of the nodes around it.
 *
 * @param clusters empty if the login may not read {@code system.clusters}
 * @param configured the cluster that the profile names
 */
public record ClusterLayout(CatalogRow row, Optional<List<NamedCluster>> clusters, Optional<String> configured) {
    private static final String SELECT = """
            SELECT hostName() || ':' || toString(tcpPort()) AS node, currentDatabase() AS home, currentUser() AS login,
                toUInt8(getSetting('cloud_mode')) AS cloud, toUInt8(getSetting('distributed_foreground_insert')) AS foreground,
                %s AS distributed, %s AS replicated,
                (SELECT groupArray(name) FROM system.databases WHERE engine IN ('Replicated', 'Shared')) AS replicated_databases, %%s AS nodes""".formatted(DistributedTable.ALL, NodeSelects.REPLICATED_TABLES);
    private static final String NODES = """
            (SELECT groupArray([cluster, toString(shard_num), host_name, toString(port), toString(is_local), toString(errors_count)])
             FROM (SELECT cluster, shard_num, host_name, port, is_local, errors_count FROM system.clusters ORDER BY cluster, shard_num, replica_num))""";

    /** Empty if the server does not tell. */
    public static Optional<ClusterLayout> of(GatewayCall call) {
        if (call.profile().isEmbedded()) {
            return Optional.empty();
        }
        Optional<String> configured = call.profile().get(ProfileSettings.CLUSTER);
        try {
            try {
                CatalogRow row =
                        CatalogRow.all(call, SELECT.formatted(NODES), Map.of()).get(0);
                return Optional.of(new ClusterLayout(row, Optional.of(clusters(row)), configured));
            } catch (QueryFailure noGrant) {
                return Optional.of(new ClusterLayout(
                        CatalogRow.all(call, SELECT.formatted("[]"), Map.of()).get(0), Optional.empty(), configured));
            }
        } catch (UserException refusedOrLate) {
            return Optional.empty();
        }
    }

    private static List<NamedCluster> clusters(CatalogRow row) {
        return row
                .json()
                .path("nodes")
                .valueStream()
                .map(node -> new ClusterNode(
                        node.path(0).asText(),
                        node.path(1).asLong(),
                        node.path(2).asText(),
                        node.path(3).asLong(),
                        node.path(4).asInt() == 1,
                        node.path(5).asLong()))
                .collect(groupingBy(ClusterNode::cluster, LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(cluster -> NamedCluster.of(cluster.getKey(), cluster.getValue()))
                .toList();
    }

    /** The node that answered. */
    public String node() {
        return row.text("node");
    }

    public String login() {
        return row.text("login");
    }

    boolean isCloud() {
        return row.number("cloud") == 1;
    }

    /** Without the list of clusters, the engines of the tables give them away. */
    public boolean hasOtherNodes() {
        return configured.isPresent()
                || clusters.map(all -> !withSeveralNodes().isEmpty()
                                || distributed().stream()
                                        .flatMap(table -> named(table.cluster()).stream())
                                        .anyMatch(cluster ->
                                                !cluster.nodes().get(0).isLocal()))
                        .orElseGet(() -> isCloud()
                                || row.number("replicated") > 0
                                || !distributed().isEmpty());
    }

    public List<NamedCluster> withSeveralNodes() {
        return clusters.orElse(List.of()).stream()
                .filter(cluster -> cluster.nodes().size() > 1)
                .toList();
    }

    /** The cluster that stands for the whole, if that is clear. */
    public Optional<String> chosenName() {
        List<String> candidates = clusters.isPresent()
                ? distinctClusters()
                : distributed().stream()
                        .map(DistributedTable::cluster)
                        .distinct()
                        .toList();
        return configured.or(() -> isCloud()
                ? Optional.of("default")
                : candidates.size() == 1 ? Optional.of(candidates.get(0)) : Optional.empty());
    }

    /** Clusters of the same nodes are one, under the name that most Distributed tables use. */
    private List<String> distinctClusters() {
        List<String> used =
                distributed().stream().map(DistributedTable::cluster).toList();
        return List.copyOf(withSeveralNodes().stream()
                .collect(Collectors.toMap(
                        cluster -> cluster.nodes().stream()
                                .map(ClusterNode::address)
                                .collect(Collectors.toSet()),
                        NamedCluster::name,
                        BinaryOperator.maxBy(Comparator.comparingInt(name -> Collections.frequency(used, name)))))
                .values());
    }

    public Optional<NamedCluster> chosen() {
        return chosenName().flatMap(this::named);
    }

    /** Why {@link #chosen} is empty, with the mend. */
    public String whyNoneIsChosen() {
        if (clusters.isEmpty()) {
            return "the login may not read system.clusters. The doctor command lists the grants that the whole cluster needs.";
        }
        return chosenName()
                        .map(name -> "it has no cluster " + SqlQuoting.literal(name) + ". ")
                        .orElse("") + (chosenName().isPresent() ? "Set" : "set") + " the profile's cluster field. "
                + listing();
    }

    /** A sentence that names the clusters. */
    String listing() {
        return clusters.map(all -> all.isEmpty()
                        ? "This server has no clusters."
                        : "The clusters are: "
                                + CompactText.prose(
                                        all.stream().map(NamedCluster::name).collect(joining(", ")), 400) + ".")
                .orElseGet(() -> "The login may not list the clusters."
                        + (distributed().isEmpty()
                                ? ""
                                : " Its Distributed tables use: "
                                        + CompactText.prose(
                                                distributed().stream()
                                                        .map(DistributedTable::cluster)
                                                        .distinct()
                                                        .collect(joining(", ")),
                                                400)
                                        + "."));
    }

    Optional<NamedCluster> named(String name) {
        return clusters.orElse(List.of()).stream()
                .filter(cluster -> cluster.name().equals(name))
                .findFirst();
    }

    public List<DistributedTable> distributed() {
        return DistributedTable.in(row);
    }

    TableName qualified(TableName table) {
        return table.database().isEmpty() ? new TableName(row.text("home"), table.name()) : table;
    }

    /** Whether ClickHouse itself carries changes in this database to every node. */
    public boolean replicatesChangesIn(String database) {
        return isCloud() || row.texts("replicated_databases").contains(database);
    }

    boolean insertsInForeground() {
        return row.number("foreground") == 1;
    }
}
