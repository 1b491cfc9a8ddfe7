package io.clickhousex.compat;

import static io.clickhousex.testing.jar.Generation.MODERN;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.clickhouse.MarkedStatement;
import io.clickhousex.testing.jar.RawHost;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OfficialTimeoutsIT {
    @Test
    void aQueryIsKilledAtTheTimeoutOnEitherPath() {
        try (OfficialJar jar = OfficialJar.start(OfficialJar.launch()
                        .env("CLICKHOUSE_MCP_QUERY_TIMEOUT", "1")
                        .env("CLICKHOUSE_ALLOW_WRITE_ACCESS", "true"));
                MarkedStatement query = MarkedStatement.silent()) {
            assertThat(jar.error(query.sql())).contains("Timed out after 1 s (CLICKHOUSE_MCP_QUERY_TIMEOUT)");
            assertThat(jar.error(query.sql() + " SETTINGS max_execution_time = 0"))
                    .contains("Timed out after 1 s");
            query.awaitRunning(0);
        }
    }

    @Test
    void queriesQueueBehindMaxWorkersAndMetadataDoesNot() {
        try (RawHost host = RawHost.start(OfficialJar.launch().env("CLICKHOUSE_MCP_MAX_WORKERS", "1"));
                MarkedStatement first = MarkedStatement.silent();
                MarkedStatement second = MarkedStatement.silent()) {
            JsonNode running = host.send(host.toolCall(MODERN, "run_query", Map.of("query", first.sql())));
            first.awaitRunning(1);
            host.send(host.toolCall(MODERN, "run_query", Map.of("query", second.sql())));

            assertThat(RawHost.text(host.call(MODERN, "list_databases", Map.of())))
                    .contains("\"system\"");
            assertThat(RawHost.text(host.call(MODERN, "list_tables", Map.of("database", "system", "like", "one"))))
                    .contains("\"dummy\"");
            assertThat(first.running()).isOne();
            assertThat(second.running()).isZero();

            host.cancel(running);
            second.awaitRunning(1);
        }
    }

    @Test
    void silenceEndsAtSendReceiveTimeout() {
        try (OfficialJar jar = OfficialJar.start(OfficialJar.launch().env("CLICKHOUSE_SEND_RECEIVE_TIMEOUT", "1"));
                MarkedStatement query = MarkedStatement.silent()) {
            assertThat(jar.error(query.sql())).contains("sent nothing within CLICKHOUSE_SEND_RECEIVE_TIMEOUT");
        }
    }

    @Test
    void aHandshakeEndsAtConnectTimeout() throws IOException {
        try (ServerSocket mute = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
                OfficialJar jar = OfficialJar.start(OfficialJar.launch()
                        .env("CLICKHOUSE_HOST", "127.0.0.1")
                        .env("CLICKHOUSE_PORT", String.valueOf(mute.getLocalPort()))
                        .env("CLICKHOUSE_SECURE", "true")
                        .env("CLICKHOUSE_CONNECT_TIMEOUT", "1"))) {
            assertThat(jar.error("SELECT 1")).contains("raise CLICKHOUSE_CONNECT_TIMEOUT");
        }
    }
}
