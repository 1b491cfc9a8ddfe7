package io.clickhousex.http;

import static io.clickhousex.testing.jar.Generation.CLASSIC;
import static io.clickhousex.testing.jar.Generation.MODERN;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.clickhouse.MarkedStatement;
import io.clickhousex.mcp.SdkDefaults;
import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.HttpHost;
import io.clickhousex.testing.jar.HttpJar;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpTransportIT {
    private static HttpJar jar;

    @BeforeAll
    static void start(@TempDir Path home) {
        jar = HttpJar.start(HttpJar.withToken().jvmFlags("-Xmx512m"), home);
    }

    @AfterAll
    static void stop() {
        jar.close();
    }

    @ParameterizedTest
    @EnumSource
    void runsAQueryWithNoHandshake(Generation generation) {
        assertThat(jar.host(generation)
                        .query("SELECT 'größe 😀' AS s, 18446744073709551615 AS n")
                        .text())
                .contains("größe 😀,18446744073709551615");
    }

    @Test
    void servesTheSdksClient() {
        var transport = HttpClientStreamableHttpTransport.builder(
                        jar.url().resolve("/").toString())
                .jsonMapper(SdkDefaults.MAPPER)
                .requestBuilder(HttpRequest.newBuilder().header("Authorization", "Bearer " + HttpJar.TOKEN))
                .build();
        try (McpSyncClient client =
                McpClient.sync(transport).requestTimeout(Eventually.PATIENCE).build()) {
            assertThat(client.initialize().instructions()).contains("run_query");
            assertThat(client.listTools().tools())
                    .extracting(McpSchema.Tool::name)
                    .contains("run_query");
            var request = McpSchema.CallToolRequest.builder("run_query")
                    .arguments(Map.of("sql", "SELECT 6 * 7"))
                    .build();
            assertThat(client.callTool(request).content().toString()).contains("42");
        }
    }

    @ParameterizedTest
    @EnumSource
    void streamsProgress(Generation generation) {
        Map<String, ?> params = Map.of(
                "name",
                "run_query",
                "arguments",
                Map.of("sql", "SELECT sleep(1.5)"),
                "_meta",
                Map.of("progressToken", "p"));
        HttpHost.Answer answer =
                jar.host(generation).request(1, "tools/call", params).join();
        assertThat(answer.messages().get(0).at("/params/progressToken").asText())
                .isEqualTo("p");
        assertThat(answer.result().path("isError").asBoolean()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "Bearer",
                "Bearer wrong",
                "Bearer TEST-TOKEN-5C1E9B",
                "Bearer " + HttpJar.TOKEN + "x",
                HttpJar.TOKEN,
                "Basic " + HttpJar.TOKEN
            })
    void refusesARequestWithoutTheRightToken(String authorization) {
        assertThat(jar.host(MODERN).query("SELECT 1").status()).isEqualTo(200);
        HttpHost.Answer answer =
                jar.anonymous(MODERN).header("Authorization", authorization).query("SELECT 1");
        assertThat(answer.status()).isEqualTo(401);
        assertThat(answer.header("WWW-Authenticate")).startsWith("Bearer");
        assertThat(answer.body() + jar.log()).doesNotContain(HttpJar.TOKEN);
    }

    @Test
    void givesEachOlderClientItsOwnSessionId() {
        HttpHost host = jar.host(CLASSIC);
        assertThat(host.initialize().header("Mcp-Session-Id"))
                .hasSize(36)
                .isNotEqualTo(host.initialize().header("Mcp-Session-Id"));
        assertThat(host.header("Mcp-Session-Id", "from-another-replica")
                        .query("SELECT 6 * 7")
                        .text())
                .contains("42");
    }

    @Test
    void aClosedConnectionStopsANewerClientsQuery() throws IOException {
        try (MarkedStatement query = MarkedStatement.silent()) {
            try (BareConnection wire = BareConnection.to(jar)) {
                wire.send(jar.host(MODERN)
                        .wire(1, "tools/call", Map.of("name", "run_query", "arguments", Map.of("sql", query.sql()))));
                query.awaitRunning(1);
            }
            query.awaitRunning(0);
        }
    }

    @Test
    void aCancellationStopsOnlyItsOwnSessionsRequest() {
        HttpHost first = jar.host(CLASSIC).inSession();
        HttpHost second = jar.host(CLASSIC).inSession();
        try (MarkedStatement mine = MarkedStatement.silent();
                MarkedStatement theirs = MarkedStatement.silent()) {
            var cancelled = first.begin(7, "run_query", Map.of("sql", mine.sql()));
            var other = second.begin(7, "run_query", Map.of("sql", theirs.sql()));
            mine.awaitRunning(1);
            theirs.awaitRunning(1);
            second.cancel(8);
            jar.host(CLASSIC).cancel(7);
            assertThat(first.cancel(7).status()).isEqualTo(202);
            assertThat(cancelled.join().messages()).isEmpty();
            mine.awaitRunning(0);
            assertThat(theirs.running()).isOne();
            assertThat(other).isNotDone();
        }
    }

    @Test
    void aConnectionServesAgainAfterAWatchedCall() throws IOException {
        try (BareConnection wire = BareConnection.to(jar)) {
            for (int id = 1; id <= 2; id++) {
                wire.send(jar.host(MODERN)
                        .wire(
                                id,
                                "tools/call",
                                Map.of("name", "run_query", "arguments", Map.of("sql", "SELECT sleep(0.3)"))));
                assertThat(wire.readThrough("\r\n0\r\n\r\n"))
                        .startsWith("HTTP/1.1 200")
                        .contains("\"id\":" + id);
            }
        }
    }

    @Test
    void answersABatch() {
        HttpHost.Answer answer = jar.host(CLASSIC).post("""
                [{"jsonrpc": "2.0", "id": "a", "method": "ping"}, {"jsonrpc": "2.0", "method": "notifications/initialized"},
                 {"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "nope"}}]""");
        assertThat(answer.messages())
                .extracting(message ->
                        message.get("id") + " " + message.at("/error/code").asInt())
                .containsExactly("\"a\" 0", "2 -32602");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                                  | -32600
            {"jsonrpc":                                                         | -32700
            []                                                                  | -32600
            7                                                                   | -32600
            {"id": 1, "method": "ping"}                                         | -32600
            {"jsonrpc": "2.0", "id": null, "method": "ping"}                    | -32600
            {"jsonrpc": "2.0", "id": 1, "method": "ping", "params": []}         | -32600
            {"jsonrpc": "2.0", "id": 1, "method": "ping", "params": {"_meta": 1}} | -32600
            """)
    void refusesAMalformedMessage(String body, int code) {
        HttpHost.Answer answer = jar.host(CLASSIC).post(body);
        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.messages().get(0).at("/error/code").asInt()).isEqualTo(code);
    }

    @Test
    void refusesOtherMethodsPathsTypesAndRevisions() {
        HttpHost host = jar.host(CLASSIC);
        assertThat(host.send("GET").status()).isEqualTo(405);
        assertThat(host.send("DELETE").status()).isEqualTo(405);
        assertThat(host.at("/sse").send("GET").status()).isEqualTo(404);
        assertThat(host.at("/.well-known/oauth-protected-resource/mcp")
                        .send("GET")
                        .status())
                .isEqualTo(404);
        assertThat(host.header("Content-Type", "text/plain").query("SELECT 1").status())
                .isEqualTo(415);
        assertThat(host.header("MCP-Protocol-Version", "1999-01-01")
                        .query("SELECT 1")
                        .status())
                .isEqualTo(400);
        assertThat(host.header("MCP-Protocol-Version", "2025-06-18")
                        .at("/mcp/")
                        .query("SELECT 1")
                        .status())
                .isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource({
        "localhost, 405",
        "LOCALHOST:1, 405",
        "'[::1]:8000', 405",
        "localhost.other.test, 421",
        "other.test:8000, 421"
    })
    void aLoopbackBindAllowsOnlyLoopbackNames(String host, int status) throws IOException {
        assertThat(BareConnection.status(
                        jar, "GET /mcp HTTP/1.1", "Host: " + host, "Authorization: Bearer " + HttpJar.TOKEN))
                .isEqualTo(status);
    }

    @Test
    void trustsNoOriginOrProxyByDefault() throws IOException {
        assertThat(jar.host(MODERN)
                        .header("Origin", "http://localhost:3000")
                        .query("SELECT 1")
                        .status())
                .isEqualTo(403);
        assertThat(BareConnection.status(jar, "GET /mcp HTTP/1.1", "Host: other.test", "X-Forwarded-Host: localhost"))
                .isEqualTo(421);
        assertThat(BareConnection.status(jar, "GET /mcp HTTP/1.0")).isEqualTo(421);
        assertThat(BareConnection.status(jar, "GET /mcp HTTP/1.1")).isEqualTo(421);
    }

    @Test
    void anyoneMayCheckHealth() throws IOException {
        HttpHost health = jar.anonymous(CLASSIC).at("/health").header("Origin", "https://other.test");
        Eventually.holds("it is healthy", () -> health.send("GET").body().equals("OK"));
        assertThat(BareConnection.status(jar, "HEAD /health HTTP/1.1", "Host: 10.1.2.3:8000"))
                .isEqualTo(200);
    }

    @Test
    void takesABodyOf16MibAndNoMore() throws IOException {
        String ping = "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"ping\"}";
        String full = ping + " ".repeat((16 << 20) - ping.length());
        // Three, since each must give its memory back.
        for (int i = 0; i < 3; i++) {
            assertThat(jar.host(CLASSIC).post(full).status()).isEqualTo(200);
        }
        String head =
                "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nAuthorization: Bearer "
                        + HttpJar.TOKEN;
        assertThat(BareConnection.status(jar, head, "Content-Length: " + (full.length() + 1)))
                .isEqualTo(413);
        assertThat(BareConnection.status(jar, head, "Transfer-Encoding: chunked", "", "1000001", full + " ", "0"))
                .isEqualTo(413);
    }
}
