package io.clickhousex.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clickhousex.core.HostLimit;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.RawHost;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Claude Code rejects a result of over 25,000 tokens or 50,000 characters. */
class HostLimitIT {
    private static final String UUIDS = "SELECT generateUUIDv4(1), generateUUIDv4(2) FROM numbers(500)";

    @AutoClose
    private static final RawHost HOST = RawHost.start(JarLaunches.admin());

    @ParameterizedTest
    @ValueSource(
            strings = {
                UUIDS,
                "SELECT number, repeat('東京都の天気は晴れ', 8) FROM numbers(500)",
                "SELECT repeat('\"\\\\', 25) FROM numbers(500)",
                "SELECT repeat('語', 100000)",
                "SELECT hex(sipHash128(number)) AS k, max(repeat('é', 60)) FROM numbers(400) GROUP BY k WITH TOTALS"
            })
    void aResultFitsTheHostAndSaysWhatWasLeftOut(String sql) {
        JsonNode result = asClaudeCode("run_query", Map.of("sql", sql));
        JsonNode fields = result.path("structuredContent");

        assertThat(new HostLimit(25_000, 50_000).shareOf(RawHost.text(result))).isBetween(0.7, 1.0);
        assertThat(fields.path("notes").toString()).contains("this host's limit");
        assertThat(fields.path("data").asText().lines())
                .hasSize(fields.path("row_count").asInt() + 1);
        assertThat(fields.path("truncated").asBoolean()).isEqualTo(sql.contains("numbers"));
    }

    @Test
    void otherHostsKeepTheProfilesCap() {
        assertThat(HOST.call(Generation.MODERN, "run_query", Map.of("sql", UUIDS))
                        .at("/structuredContent/row_count")
                        .asInt())
                .isEqualTo(500);
    }

    @Test
    void aLongPlanIsShortenedToo() {
        JsonNode result =
                asClaudeCode("analyze_query", Map.of("sql", "SELECT '" + "語".repeat(30_000) + "'", "types", "syntax"));

        assertThat(RawHost.text(result).getBytes(UTF_8).length).isLessThan(25_100);
        assertThat(RawHost.text(result)).contains("chars cut");
    }

    @Test
    void theHandshakeNamesTheHostAndItsVariableMovesTheLimit() {
        try (RawHost host = RawHost.launch(JarLaunches.admin().env("MAX_MCP_OUTPUT_TOKENS", "2000"), Map.of())) {
            host.ask(host.request(
                    Generation.CLASSIC,
                    "initialize",
                    Map.of(
                            "protocolVersion",
                            RawHost.CLASSIC_REVISION,
                            "capabilities",
                            Map.of(),
                            "clientInfo",
                            Map.of("name", "claude-code", "version", "2"))));

            assertThat(RawHost.text(host.call(Generation.CLASSIC, "run_query", Map.of("sql", UUIDS))))
                    .hasSizeBetween(1_500, 3_000);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aMadeUpCursorIsAnError(Generation generation) {
        for (String method : List.of("tools/list", "resources/list", "resources/templates/list")) {
            assertThat(HOST.ask(HOST.request(generation, method, Map.of("cursor", "made-up")))
                            .at("/error/code")
                            .asInt())
                    .isEqualTo(-32602);
        }
    }

    private static JsonNode asClaudeCode(String tool, Map<String, ?> arguments) {
        ObjectNode request = HOST.toolCall(Generation.MODERN, tool, arguments);
        request.withObject("/params/_meta")
                .putObject("io.modelcontextprotocol/clientInfo")
                .put("name", "claude-code")
                .put("version", "2");
        return HOST.ask(request).path("result");
    }
}
