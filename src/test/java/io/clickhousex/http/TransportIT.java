package io.clickhousex.http;

import static io.clickhousex.testing.Generation.CLASSIC;
import static io.clickhousex.testing.Generation.MODERN;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.mcp.Sdk;
import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.Generation;
import io.clickhousex.testing.HttpHost;
import io.clickhousex.testing.HttpJar;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class TransportIT {
    private static HttpJar jar;

    @BeforeAll
    static void start(@TempDir Path home) {
        jar = HttpJar.start(HttpJar.withToken(), home);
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
                .jsonMapper(Sdk.MAPPER)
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
    void refusesAllButTheToken(String authorization) {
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
}
