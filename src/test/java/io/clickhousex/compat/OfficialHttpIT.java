package io.clickhousex.compat;

import static io.clickhousex.testing.jar.Generation.CLASSIC;
import static io.clickhousex.testing.jar.Generation.MODERN;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.http.BareConnection;
import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.HttpHost;
import io.clickhousex.testing.jar.HttpJar;
import io.clickhousex.testing.jar.JarServer;
import io.clickhousex.testing.network.OAuthIssuer;
import io.clickhousex.testing.network.RecordingProxy;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OfficialHttpIT {
    private static final Map<String, String> ONE = Map.of("query", "SELECT 1 AS n");
    private static final String ANSWER = "{\"columns\":[\"n\"],\"rows\":[[1]]}";
    private static RecordingProxy relay;
    private static HttpJar listed;
    private static HttpJar open;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        relay = new RecordingProxy(TestClickHouse.shared().dsn());
        listed = HttpJar.start(
                launch("HTTP")
                        .env("CLICKHOUSE_MCP_AUTH_TOKEN", HttpJar.TOKEN)
                        .env("CLICKHOUSE_MCP_AUTH_DISABLED", "false")
                        .env("CLICKHOUSE_MCP_ALLOWED_HOSTS", "mcp.example.test, 127.0.0.1:*")
                        .env("CLICKHOUSE_MCP_ALLOWED_ORIGINS", "https://app.example.test,http://localhost:*")
                        .env("CLICKHOUSE_MCP_TRUSTED_PROXIES", "10.0.0.1,::ffff:127.0.0.1"),
                home);
        open = HttpJar.start(
                launch("sse")
                        .env("CLICKHOUSE_MCP_AUTH_DISABLED", "true")
                        .env("CLICKHOUSE_MCP_BIND_HOST", "localhost")
                        .env("CLICKHOUSE_HOST", "127.0.0.1")
                        .env("CLICKHOUSE_PORT", String.valueOf(relay.port())),
                home);
    }

    @AfterAll
    static void stop() throws IOException {
        listed.close();
        open.close();
        relay.close();
    }

    @Test
    void theTokenAdmitsBothGenerationsAtMcp() {
        assertThat(listed.url()).hasHost("127.0.0.1").hasPath("/mcp");
        assertThat(listed.host(MODERN).call("run_query", ONE).text()).isEqualTo(ANSWER);
        assertThat(listed.host(CLASSIC).inSession().call("run_query", ONE).text())
                .isEqualTo(ANSWER);
        assertThat(listed.anonymous(MODERN).call("run_query", ONE).status()).isEqualTo(401);
        assertThat(listed.host(CLASSIC).at("/sse").send("GET").status()).isEqualTo(404);
    }

    @Test
    void aRequestWithoutAVersionIsServedAsFromAnOlderClient() {
        Map<String, String> headers =
                new HashMap<>(listed.host(CLASSIC).inSession().headers());
        headers.keySet().removeIf("MCP-Protocol-Version"::equalsIgnoreCase);

        assertThat(new HttpHost(listed.url(), CLASSIC, headers)
                        .call("run_query", ONE)
                        .text())
                .isEqualTo(ANSWER);
    }

    @Test
    void sseIsServedWithAWarningAndAuthenticationCanBeOff() throws IOException {
        assertThat(open.log()).contains("deprecated", "authentication is off");
        assertThat(BareConnection.status(open, "GET /sse HTTP/1.1", "Host: localhost:1", "Accept: text/event-stream"))
                .isEqualTo(200);
    }

    /** 405 is the answer to a GET that has passed every check. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Host: localhost:9                                                | 405 | 421
            Host: [::1]:9                                                    | 405 | 421
            Host: 127.0.0.1:9                                                | 405 | 405
            Host: mcp.example.test                                           | 421 | 405
            Host: mcp.example.test:443                                       | 421 | 421
            Accept: */*                                                      | 421 | 421
            Host: pod;X-Forwarded-Host: 127.0.0.1:9                          | 421 | 405
            Host: 127.0.0.1:9;X-Forwarded-Host: 127.0.0.1                    | 405 | 421
            Host: 127.0.0.1:9;X-Forwarded-Host:                              | 405 | 421
            Host: 127.0.0.1:9;X-Forwarded-Host: 127.0.0.1:9, 127.0.0.1:9     | 405 | 421
            Host: 127.0.0.1:9;X-Forwarded-Host: 127.0.0.1:9;X-Forwarded-Host: 127.0.0.1:9 | 405 | 421
            Host: 127.0.0.1:9;Origin: https://app.example.test               | 403 | 405
            Host: 127.0.0.1:9;Origin: http://localhost:5173                  | 403 | 405
            Host: 127.0.0.1:9;Origin: https://other.test                     | 403 | 403
            """)
    void checksHostOriginAndProxy(String headers, int byDefault, int withLists) throws IOException {
        String[] request = {"GET /mcp HTTP/1.0", headers.replace(";", "\r\n"), "Authorization: Bearer " + HttpJar.TOKEN
        };

        assertThat(BareConnection.status(open, request)).isEqualTo(byDefault);
        assertThat(BareConnection.status(listed, request)).isEqualTo(withLists);
    }

    @Test
    void aRefusalNamesTheOfficialVariable() {
        HttpHost host = listed.host(MODERN);

        assertThat(host.header("X-Forwarded-Host", "other.test").send("GET").body())
                .contains("CLICKHOUSE_MCP_ALLOWED_HOSTS");
        assertThat(host.header("Origin", "https://other.test").send("GET").body())
                .contains("CLICKHOUSE_MCP_ALLOWED_ORIGINS");
    }

    @Test
    void aReadOnlyTokenIsToldWhyItsStatementCountsAsAWrite(@TempDir Path home) throws IOException {
        try (OAuthIssuer issuer = new OAuthIssuer();
                HttpJar jar = HttpJar.start(
                        launch("http")
                                .env("CLICKHOUSE_ALLOW_WRITE_ACCESS", "true")
                                .env("MCP_CLICKHOUSE_HTTP_OAUTH_ISSUER", issuer.url())
                                .env("MCP_CLICKHOUSE_HTTP_OAUTH_WRITE_SCOPE", "ch:write")
                                .env("MCP_CLICKHOUSE_HTTP_PUBLIC_URL", OAuthIssuer.AUDIENCE),
                        home)) {
            HttpHost reader = jar.anonymous(MODERN).bearer(issuer.token("ann", "ch:read"));

            assertThat(reader.call("run_query", Map.of("query", "selec 1")).text())
                    .contains("may not write", "selec", "starts no statement");
            assertThat(reader.call("run_query", Map.of("query", "DROP TABLE never_made"))
                            .text())
                    .contains("may not write", "write scope");
            assertThat(reader.call("run_query", Map.of("query", "SELECT 1 SETTINGS max_threads = 1"))
                            .text())
                    .contains("SETTINGS clause is refused")
                    .doesNotContain("DSN");
        }
    }

    @Test
    void theHealthRouteSkipsTheAccessChecks() throws IOException {
        Eventually.holds(
                "it is up",
                () -> listed.anonymous(CLASSIC).at("/health").send("GET").body().equals("OK"));

        assertThat(BareConnection.status(listed, "HEAD /health HTTP/1.1", "Host: pod", "Origin: https://other.test"))
                .isEqualTo(200);
    }

    @Test
    void healthChecksShareAProbeAndFailWithNoDetail() {
        HttpHost health = open.anonymous(CLASSIC).at("/health");
        Eventually.holds("it is up", () -> health.send("GET").status() == 200);
        relay.always((request, link) -> {});
        Eventually.holds("it is down", () -> health.send("GET").status() == 503);
        int before = relay.requests("").size();

        var checks = Stream.generate(() -> health.send("GET", HttpRequest.BodyPublishers.noBody()))
                .limit(20)
                .toList();

        assertThat(checks)
                .extracting(check -> List.of(check.join().status(), check.join().body()))
                .containsOnly(List.of(503, "Unavailable"));
        assertThat(relay.requests("").size() - before).isLessThan(10);
    }

    private static JarServer.Builder launch(String transport) {
        return OfficialJar.launch()
                .env("CLICKHOUSE_MCP_SERVER_TRANSPORT", transport)
                .env("CLICKHOUSE_MCP_BIND_PORT", "0");
    }
}
