package io.clickhousex.tools.chart;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.HttpHost;
import io.clickhousex.testing.jar.HttpJar;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What each kind of host gets from the packaged JAR. */
class ChartHostsIT {
    private static final Map<String, ?> CHART = Map.of("sql", "SELECT 'tea' AS item, 3 AS sold");
    private static final Map<String, ?> APPS = Map.of(
            "extensions",
            Map.of("io.modelcontextprotocol/ui", Map.of("mimeTypes", List.of("text/html;profile=mcp-app"))));

    @AutoClose
    private static HttpJar jar;

    @BeforeAll
    static void start(@TempDir Path home) {
        jar = HttpJar.start(HttpJar.withToken().env("MCP_CLICKHOUSE_TOOLSETS", "chart"), home);
    }

    @ParameterizedTest
    @EnumSource
    void theToolNamesAViewThatHoldsTheLibrary(Generation generation) {
        HttpHost host = jar.host(generation);
        String uri = host.request(1, "tools/list", Map.of())
                .join()
                .result()
                .findPath("resourceUri")
                .asText();
        JsonNode view = host.request(2, "resources/read", Map.of("uri", uri))
                .join()
                .result()
                .path("contents")
                .get(0);

        assertThat(uri).startsWith("ui://");
        assertThat(view.path("mimeType").asText()).isEqualTo("text/html;profile=mcp-app");
        assertThat(view.path("text").asText()).startsWith("<!DOCTYPE html>").contains("ZRender", "ui/initialize");
    }

    @ParameterizedTest
    @EnumSource
    void aRemoteHostWithoutAppsGetsALink(Generation generation) {
        HttpHost host = jar.host(generation);
        JsonNode result = host.call("chart_query", CHART).result();
        String url = result.at("/structuredContent/url").asText();
        HttpHost.Answer download = host.at(url).send("GET");

        assertThat(result.path("structuredContent").has("path")).isFalse();
        assertThat(result.path("_meta").findPath("rows")).hasToString("[[\"tea\",\"3\"]]");
        assertThat(download.body()).contains("[[\"tea\",\"3\"]]");
        assertThat(download.header("Content-Disposition"))
                .startsWith("attachment")
                .endsWith(".html");
        assertThat(jar.anonymous(generation).at(url).send("GET").status()).isEqualTo(401);
    }

    @Test
    void aHostThatDeclaredAppsInItsHandshakeGetsNoFile() {
        HttpHost host = jar.host(Generation.CLASSIC);
        Map<String, ?> greeting = Map.of(
                "protocolVersion",
                "2025-11-25",
                "capabilities",
                APPS,
                "clientInfo",
                Map.of("name", "test", "version", "1"));
        String session = host.request(0, "initialize", greeting).join().header("Mcp-Session-Id");

        assertThat(host.header("Mcp-Session-Id", session)
                        .call("chart_query", CHART)
                        .text())
                .contains("3 at tea")
                .doesNotContain(".html");
    }

    @Test
    void aHostThatDeclaresAppsWithItsRequestGetsNoFile() {
        String body = Json.write(Map.of(
                "jsonrpc",
                "2.0",
                "id",
                1,
                "method",
                "tools/call",
                "params",
                Map.of(
                        "name",
                        "chart_query",
                        "arguments",
                        CHART,
                        "_meta",
                        Map.of(
                                "io.modelcontextprotocol/protocolVersion",
                                "2026-07-28",
                                "io.modelcontextprotocol/clientCapabilities",
                                APPS))));
        HttpHost host = jar.host(Generation.MODERN)
                .header("MCP-Protocol-Version", "2026-07-28")
                .header("Mcp-Method", "tools/call")
                .header("Mcp-Name", "chart_query");

        assertThat(host.post(body).text()).contains("3 at tea").doesNotContain(".html");
    }
}
