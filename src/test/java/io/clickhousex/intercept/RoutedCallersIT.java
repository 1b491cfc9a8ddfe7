package io.clickhousex.intercept;

import static io.clickhousex.testing.jar.Generation.CLASSIC;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.clickhouse.MarkedStatement;
import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.HttpHost;
import io.clickhousex.testing.jar.HttpJar;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Callers whose logins only the plugin's host knows: the profile's own port is held, and refuses connections. */
@OwnLogins
class RoutedCallersIT {
    private static final String DSN = TestClickHouse.shared().dsn();
    private static final String HOST =
            URI.create(DSN).getHost() + ":" + URI.create(DSN).getPort();
    private static final List<Integer> IDS = List.of(11, 12, 13);

    private static Socket closed;
    private static HttpJar jar;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        closed = new Socket();
        closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        jar = HttpJar.start(
                HttpJar.withToken()
                        .arguments("--plugin", PluginJars.scripted(home).toString())
                        .env("MCP_CLICKHOUSE_DSN", DSN.replace(HOST, "127.0.0.1:" + closed.getLocalPort()))
                        .env("MCP_CLICKHOUSE_CREDENTIALS", "caller")
                        .env("MCP_CLICKHOUSE_TOOLSETS", "export")
                        .env("MCP_CLICKHOUSE_MAX_CONCURRENT_QUERIES", "2")
                        .env("MCP_CLICKHOUSE_HTTP_MAX_CALLS", "2"),
                home);
    }

    @AfterAll
    static void stop() throws IOException {
        jar.close();
        closed.close();
    }

    @Test
    void oneRoutedCallerCannotStarveAnother() {
        HttpHost busy = as("admin").inSession();
        assertThat(busy.query("SELECT 6 * 7").text()).contains("42");
        try (MarkedStatement held = MarkedStatement.silent()) {
            Map<String, ?> slow = Map.of("sql", held.sql());
            var calls =
                    IDS.stream().map(id -> busy.begin(id, "run_query", slow)).toList();
            Eventually.holds("one call is refused", () -> calls.stream().anyMatch(CompletableFuture::isDone));
            held.awaitRunning(1);

            assertThat(as("readonly_1").query("SELECT currentUser()").text()).contains("readonly_1");
            assertThat(busy.header("X-ClickHouse-Key", "wrong")
                            .query("SELECT 1")
                            .text())
                    .contains("rejected the login");
            assertThat(held.running()).isOne();
            IDS.forEach(busy::cancel);
            assertThat(calls.stream().map(call -> call.join().status())).containsExactlyInAnyOrder(200, 200, 429);
        }
    }

    @Test
    void aDownloadIsAuditedWithItsLogin() {
        HttpHost owner = as("readonly_2");
        String link = owner.call("export_query", Map.of("sql", "SELECT 6 * 7", "file", "n.csv"))
                .result()
                .requiredAt("/structuredContent/url")
                .asText();
        assertThat(as("readonly_1").at(link).send("GET").status()).isEqualTo(404);
        assertThat(owner.at(link).send("GET").body()).contains("42");
        assertThat(jar.log()).contains("\"caller\":{\"login\":\"readonly_2\"},\"tool\":\"exports/read\"");
    }

    private static HttpHost as(String user) {
        return jar.host(CLASSIC)
                .header("X-Host", HOST)
                .header("X-ClickHouse-User", user)
                .header("X-ClickHouse-Key", Login.PASSWORD);
    }
}
