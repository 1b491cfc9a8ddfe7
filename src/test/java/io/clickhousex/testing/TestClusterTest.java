package io.clickhousex.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.testing.network.RecordingProxy;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@Embedded
class TestClusterTest {
    private final TestCluster cluster = TestCluster.shared();

    @Test
    void eachShardHoldsHalfOfTheRows() {
        assertThat(cluster.query("SELECT count() FROM d.events")).isEqualTo("600000\n");
        assertThat(cluster.shard(2).query("SELECT count() FROM d.events_local")).isEqualTo("300000\n");
    }

    @Test
    void theBalancerSendsEachRequestToTheNextNode() throws IOException {
        try (RecordingProxy balancer = cluster.balancer(Login.READONLY_1)) {
            assertThat(Stream.generate(() -> RawHttp.query(balancer.dsn(), "SELECT tcpPort()", Map.of()))
                            .limit(3)
                            .map(port -> Integer.parseInt(port.strip())))
                    .containsExactly(
                            cluster.shard(1).tcpPort(),
                            cluster.shard(2).tcpPort(),
                            cluster.shard(1).tcpPort());
        }
    }

    @Test
    void aStoppedShardComesBackWithItsRows() {
        cluster.shard(2)
                .whileStopped(() -> assertThatThrownBy(() -> cluster.query("SELECT count() FROM d.users"))
                        .hasMessageContaining("ALL_CONNECTION_TRIES_FAILED"));
        cluster.shard(2).query("SYSTEM FLUSH LOGS");
        assertThat(cluster.shard(2).query("EXISTS system.query_log")).isEqualTo("1\n");
        assertThat(cluster.query("SELECT count() FROM d.users")).isEqualTo("100\n");
    }

    @Test
    void aFrozenShardDoesNotAnswerAndComesBack() {
        String count = "SELECT count() FROM d.users";
        cluster.shard(2)
                .whileFrozen(() -> assertThatThrownBy(() -> cluster.query(count
                                + " SETTINGS handshake_timeout_ms = 200, connections_with_failover_max_tries = 1"))
                        .hasMessageContaining("Timeout"));
        assertThat(cluster.query(count)).isEqualTo("100\n");
    }
}
