package io.clickhousex.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.clickhouse.GatewayCaller;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestCluster;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.ToolCaller.Result;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@Embedded
class DeadShardTest {
    private static final TestCluster CLUSTER = TestCluster.shared();
    private static final String COUNT = "SELECT count() FROM d.users";
    private static final String SECOND = CLUSTER.shard(2).address();

    /** One outage serves every tool, since a node takes seconds to come back. */
    @Test
    void aStoppedShardIsNamedOnceByEveryTool() {
        CLUSTER.onEveryNode(
                "CREATE TABLE default.outage_part (id UInt64) ENGINE = Memory",
                "CREATE TABLE default.outage AS default.outage_part ENGINE = Distributed(shards, default, outage_part, id)");
        try (ToolCaller admin = new ToolCaller(CLUSTER.dsn(), Map.of("allow_write", "true"));
                ToolCaller readOnly = new ToolCaller(CLUSTER.dsn(Login.READONLY_1));
                ToolCaller fewGrants = new ToolCaller(CLUSTER.dsn(Login.SELECT_ON_SHARDED))) {
            CLUSTER.shard(2).whileStopped(() -> {
                assertThat(admin.error(COUNT))
                        .startsWith("Shard 2 of cluster shards is down")
                        .containsOnlyOnce("Connection refused (" + SECOND + ")");
                assertThat(fewGrants.error(COUNT)).startsWith("A shard is down").containsOnlyOnce(SECOND);

                Map<String, String> insert = Map.of("sql", "INSERT INTO outage VALUES (1), (2)");
                assertThat(admin.call("run_command", insert).text()).contains("\"written_rows\":2", "queued");
                Eventually.holds(
                        "sending has failed",
                        () -> !CLUSTER.query(
                                        "SELECT 1 FROM system.distribution_queue WHERE table = 'outage' AND error_count > 0")
                                .isEmpty());
                assertThat(admin.call("run_command", insert).text()).contains("That queue is stuck", SECOND);

                Result status = admin.call("server_status", Map.of());
                assertThat(status.field("cluster"))
                        .isEqualTo("shards, 2 nodes in 2 shards, 1 not answering and so not checked");
                assertThat(status.lines("problems"))
                        .anyMatch(line -> line.startsWith("Node " + SECOND + " (shard 2) does not answer"))
                        .anyMatch(
                                line -> line.startsWith("On " + CLUSTER.shard(1).address()
                                        + " (shard 1): Inserts into default.outage for shard 2 are stuck"));
                assertThat(readOnly.call("server_status", Map.of()).text())
                        .contains("Node " + SECOND, "are stuck", "the view of one node", "skip_unavailable_shards");
            });
        } finally {
            CLUSTER.onEveryNode("DROP TABLE default.outage SYNC", "DROP TABLE default.outage_part");
        }
    }

    @Test
    void aFrozenShardIsNotBlamedOnTheQueryAndDoesNotStallTheStatus() {
        // The first node keeps the connections of this call, and finds out only by using them that they lead nowhere.
        try (ToolCaller tools = new ToolCaller(CLUSTER.dsn())) {
            tools.call("server_status", Map.of());
        }
        CLUSTER.shard(2).whileFrozen(() -> {
            List<CompletableFuture<String>> errors = Stream.of(Login.ADMIN, Login.READONLY_1, Login.SELECT_ON_SHARDED)
                    .map(login -> GatewayCaller.inThread(() -> {
                        try (ToolCaller tools =
                                new ToolCaller(CLUSTER.dsn(login), Map.of(GatewayCaller.TIMEOUT, "2"))) {
                            return tools.error("SELECT count() FROM d.ov");
                        }
                    }))
                    .toList();
            try (ToolCaller tools = new ToolCaller(CLUSTER.dsn())) {
                Result status = tools.call("server_status", Map.of());
                assertThat(status.lines("problems"))
                        .anyMatch(line -> line.startsWith("Node " + SECOND))
                        .noneMatch(line -> line.contains("not found"));
                assertThat(status.field("fine"))
                        .contains("replicas", "parts", "mutations", "running queries", "columns");
            }
            assertThat(errors)
                    .map(CompletableFuture::join)
                    .allSatisfy(error -> assertThat(error)
                            .contains("Timed out", "does not answer")
                            .doesNotContain("Narrow the query"));
            assertThat(errors.subList(0, 2)).map(CompletableFuture::join).allMatch(error -> error.contains(SECOND));
        });
    }

    /** The slow part runs on the first node, since an embedded shard can abort when a read of it is abandoned. */
    @Test
    void aSlowQueryOnLivingShardsIsStillToldToNarrow() {
        try (ToolCaller tools = new ToolCaller(CLUSTER.dsn(), Map.of(GatewayCaller.TIMEOUT, "1"))) {
            assertThat(tools.error("SELECT sum(sleep(0.05)) FROM numbers(1e15) WHERE number > (" + COUNT + ")"))
                    .endsWith("Narrow the query, or aggregate.");
        }
    }

    @Test
    void anUnknownClusterGetsThoseThatExist() {
        try (ToolCaller tools = new ToolCaller(CLUSTER.dsn())) {
            assertThat(tools.error("SELECT * FROM cluster(prod, system.one)"))
                    .contains("'prod' not found", "The clusters are: shards, unsharded, with_secret.");
        }
    }
}
