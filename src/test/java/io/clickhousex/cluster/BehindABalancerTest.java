package io.clickhousex.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.clickhouse.GatewayCaller;
import io.clickhousex.clickhouse.MarkedStatement;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestCluster;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.network.RecordingProxy;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@Embedded
class BehindABalancerTest {
    private static final TestCluster CLUSTER = TestCluster.shared();

    /** It sends rows and then nothing more, so only a kill ends it. */
    private static final String STALLING =
            "SELECT number, repeat('z', 80) AS strayed FROM numbers(1e15) WHERE number + sleep(0.05) < 60000";

    private static final String RUNNING = " WHERE query LIKE '%AS strayed%' AND query NOT LIKE '%LIKE%'";

    @AfterEach
    void stopWhatIsLeft() {
        CLUSTER.onEveryNode("KILL QUERY" + RUNNING + " ASYNC");
    }

    @Test
    void aKillThatReachesAnotherNodeIsSentAgain() throws IOException {
        try (RecordingProxy balancer = CLUSTER.balancer(Login.READONLY_1);
                GatewayCaller caller = new GatewayCaller(balancer.dsn())) {
            AtomicInteger turn = new AtomicInteger();
            balancer.always((request, link) -> link.forward(
                    request,
                    CLUSTER.shard(
                                    request.contains("AS strayed")
                                            ? 2
                                            : 1
                                                    + turn.getAndUpdate(last ->
                                                            request.contains("system.settings") ? last : 1 - last))
                            .httpPort()));

            assertThat(caller.read(STALLING, 500).notes()).isEmpty();
            assertThat(balancer.requests("KILL QUERY")).hasSizeGreaterThan(1);
            MarkedStatement.await(
                    "it has stopped",
                    () -> CLUSTER.shard(2)
                            .query("SELECT 1 FROM system.processes" + RUNNING)
                            .isEmpty());
        }
    }

    @Test
    void aQueryThatNoKillReachesIsReported() throws IOException {
        try (RecordingProxy balancer = CLUSTER.balancer(Login.READONLY_1);
                GatewayCaller caller = new GatewayCaller(balancer.dsn())) {
            balancer.always((request, link) -> link.forward(
                    request,
                    CLUSTER.shard(request.contains("KILL QUERY") ? 1 : 2).httpPort()));

            assertThat(caller.read(STALLING, 500).notes())
                    .singleElement()
                    .asString()
                    .contains("may still be running");
        }
    }

    @Test
    void anIndexIsTriedThoughEachRequestReachesAnotherNode() throws IOException {
        try (RecordingProxy balancer = CLUSTER.balancer(Login.ADMIN);
                ToolCaller tools = new ToolCaller(balancer.dsn())) {
            assertThat(tools.call("analyze_query", trial("d.events_local")).field("what_if"))
                    .startsWith("The index would skip 100");
        }
    }

    @Test
    void oneShardsFigureIsNotGivenForADistributedTable() {
        try (ToolCaller tools = new ToolCaller(CLUSTER.dsn())) {
            assertThat(tools.error("analyze_query", trial("d.events")))
                    .contains("other servers", "d.events_local")
                    .doesNotContain("%");
        }
    }

    private static Map<String, String> trial(String table) {
        return Map.of("sql", "SELECT count() FROM " + table + " WHERE tenant = 11", "try_index", "tenant TYPE set(10)");
    }
}
