package io.clickhousex.cluster;

import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.transport.ErrorCodes;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.clickhouse.transport.ReadTimeout;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.ReadStatement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Which nodes of a cluster answer.
 *
 * @param silent the nodes that are known not to
 * @param failure why the others could not be asked, if they could not
 */
public record RollCall(NamedCluster cluster, List<ClusterNode> silent, Optional<UserException> failure) {
    /** A node waits five seconds on a kept connection to a frozen one, whatever the settings. */
    private static final Duration TIME = Duration.ofSeconds(8);
    /** Without skipping, a frozen node holds the query for half a minute, so there is nothing to wait for. */
    static final Duration TIME_WITHOUT_SKIPPING = Duration.ofSeconds(3);

    /** Only a real table makes ClickHouse notice a frozen node, and the login is known to have the grant for this one. */
    private static final String SELECT =
            "SELECT DISTINCT _shard_num AS node FROM clusterAllReplicas({cluster:String}, system.clusters)";

    public static RollCall of(GatewayCall call, NamedCluster cluster) {
        try (GatewayCall brief = call.within(maySkip(call) ? TIME : TIME_WITHOUT_SKIPPING)) {
            List<Long> present = ask(brief, SELECT, Map.of("cluster", cluster.name())).stream()
                    .map(row -> row.number("node"))
                    .toList();
            return new RollCall(
                    cluster,
                    IntStream.range(0, cluster.nodes().size())
                            .filter(i -> !present.contains(i + 1L))
                            .mapToObj(cluster.nodes()::get)
                            .toList(),
                    Optional.empty());
        } catch (UserException failure) {
            String error = failure instanceof QueryFailure reported ? reported.serverText() : "";
            return new RollCall(
                    cluster,
                    cluster.nodes().stream()
                            .filter(node -> node.isNamedIn(error))
                            .toList(),
                    Optional.of(failure));
        }
    }

    /** Whether the login may leave out the nodes that do not answer. */
    public static boolean maySkip(GatewayCall call) {
        return ReadStatement.PAST_DEAD_NODES.keySet().stream().allMatch(call.login()::mayChange);
    }

    /** Runs a select over a cluster, past its dead nodes if the login may. */
    public static List<CatalogRow> ask(GatewayCall call, String select, Map<String, ?> parameters) {
        return maySkip(call)
                ? CatalogRow.ofLivingNodes(call, select, parameters)
                : CatalogRow.all(call, select, parameters);
    }

    public boolean wasDenied() {
        return failure.filter(
                        fault -> fault instanceof QueryFailure reported && reported.code() == ErrorCodes.ACCESS_DENIED)
                .isPresent();
    }

    /** A sentence for each node that is down. */
    public List<String> problems() {
        if (failure.filter(ReadTimeout.class::isInstance).isPresent()) {
            return List.of("A node does not answer: " + cluster.suspects() + ". Check that server.");
        }
        return silent.stream()
                .map(node -> "Node " + node + " does not answer"
                        + (silentShards().contains(node)
                                ? ", so queries on its shard fail and inserts for it wait"
                                : "")
                        + ". Check that server.")
                .toList();
    }

    /** The silent nodes that no replica stands in for. */
    List<ClusterNode> silentShards() {
        return silent.stream()
                .filter(node -> cluster.nodes().stream()
                        .filter(other -> other.shard() == node.shard())
                        .allMatch(silent::contains))
                .toList();
    }
}
