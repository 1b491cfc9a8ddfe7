package io.clickhousex.doctor;

import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.transport.ErrorCodes;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.cluster.ClusterLayout;
import io.clickhousex.cluster.ClusterNode;
import io.clickhousex.cluster.NamedCluster;
import io.clickhousex.cluster.RollCall;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.status.ServerHealth;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The nodes around a profile's server.
 *
 * @param status what {@code server_status} covers
 * @param grants the statements that it still needs to cover all
 */
record ClusterFindings(
        String node, String status, List<Node> nodes, List<Table> distributedTables, List<String> grants) {
    /** The state is known only for the cluster that the status covers. */
    record Node(String cluster, long shard, String address, String state) {}

    record Table(String name, String cluster, String localTable) {}

    /** Empty for a server that stands alone. */
    static Optional<ClusterFindings> of(GatewayCall call) {
        return ClusterLayout.of(call).filter(ClusterLayout::hasOtherNodes).map(layout -> {
            Optional<RollCall> rollCall = layout.chosen().map(cluster -> RollCall.of(call, cluster));
            List<String> grants = missingGrants(call, layout);
            String status = rollCall.map(asked -> asked.wasDenied()
                            ? "one node: the login may not use clusterAllReplicas"
                            : "cluster " + asked.cluster())
                    .orElseGet(() -> "one node: "
                            + (layout.clusters().isEmpty()
                                    ? "the login may not read system.clusters"
                                    : layout.whyNoneIsChosen()));
            return new ClusterFindings(
                    layout.node(),
                    status,
                    layout.clusters().orElse(List.of()).stream()
                            .flatMap(cluster -> cluster.nodes().stream())
                            .map(node -> new Node(
                                    node.cluster(),
                                    node.shard(),
                                    node.address(),
                                    rollCall.map(asked -> state(node, asked)).orElse("")))
                            .toList(),
                    layout.distributed().stream()
                            .map(table -> new Table(
                                    table.name().toString(),
                                    table.cluster(),
                                    table.local().toString()))
                            .toList(),
                    grants);
        });
    }

    private static String state(ClusterNode node, RollCall asked) {
        if (asked.silent().contains(node)) {
            return "does not answer";
        }
        if (!asked.cluster().nodes().contains(node) || asked.wasDenied()) {
            return "";
        }
        return asked.failure().isEmpty() || node.isLocal() ? "answers" : "may not answer";
    }

    private static List<String> missingGrants(GatewayCall call, ClusterLayout layout) {
        String remote = call.login().version().isBefore(25, 7) ? "REMOTE ON *.*" : "READ ON REMOTE";
        String cluster = layout.chosenName()
                .or(() -> layout.withSeveralNodes().stream()
                        .map(NamedCluster::name)
                        .findFirst())
                .orElse("default");
        List<String> grants = new ArrayList<>();
        if (isDenied(call, "clusterAllReplicas({name:String}, view(SELECT 1))", cluster)) {
            grants.add(remote);
        }
        // Every login may read this table on its own node, but needs the grant to read it on others.
        if (isDenied(call, "clusterAllReplicas({name:String}, system.columns)", cluster)) {
            grants.add("SELECT ON system.columns");
        }
        ServerHealth.systemTables().stream()
                .filter(table -> isDenied(call, "system.{name:Identifier}", table))
                .forEach(table -> grants.add("SELECT ON system." + table));
        return grants.stream()
                .map(grant -> "GRANT " + grant + " TO " + SqlQuoting.identifier(layout.login()) + ";")
                .toList();
    }

    private static boolean isDenied(GatewayCall call, String source, String name) {
        try (GatewayCall brief = call.within(Duration.ofSeconds(2))) {
            brief.rows(Guard.internal("SELECT * FROM " + source + " LIMIT 0", Map.of("name", name)));
            return false;
        } catch (UserException failure) {
            return failure instanceof QueryFailure reported && reported.code() == ErrorCodes.ACCESS_DENIED;
        }
    }
}
