package io.clickhousex.mcp;

import static io.clickhousex.testing.jar.Generation.CLASSIC;
import static io.clickhousex.testing.jar.Generation.MODERN;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clickhousex.core.Json;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.RawHost;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProtocolRevisionsIT {
    private static RawHost host;

    @BeforeAll
    static void start() {
        host = RawHost.start(
                JarLaunches.admin().env("MCP_CLICKHOUSE_ALLOW_WRITE", "true").jvmFlags("-Dfile.encoding=windows-1252"));
    }

    @AfterAll
    static void stop() {
        host.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"})
    void aClassicRevisionIsAgreedAndServed(String revision) {
        try (RawHost own = RawHost.launch(JarLaunches.admin(), Map.of())) {
            JsonNode greeting = own.initialize(revision);
            assertThat(greeting.path("protocolVersion").asText()).isEqualTo(revision);
            assertThat(greeting.path("instructions").asText()).contains("system.tables");
            assertThat(data(own.call(CLASSIC, "run_query", Map.of("sql", "SELECT 1 AS a"))))
                    .isEqualTo("a\r\n1\r\n");
        }
    }

    @Test
    void anUnknownRevisionIsOfferedOneThatIsServed() {
        assertThat(host.initialize("1999-01-01").path("protocolVersion").asText())
                .isEqualTo(RawHost.CLASSIC_REVISION);

        ObjectNode request = host.request(MODERN, "tools/list", Map.of());
        request.withObject("/params/_meta").put(RawHost.REVISION_KEY, "2999-01-01");
        assertThat(host.ask(request).at("/error/data/supported/0").asText()).isEqualTo(RawHost.MODERN_REVISION);
    }

    @Test
    void onlyClassicRequestsNeedAHandshake() {
        try (RawHost own = RawHost.launch(JarLaunches.admin(), Map.of())) {
            JsonNode found =
                    own.ask(own.request(MODERN, "server/discover", Map.of())).path("result");
            assertThat(found.at("/supportedVersions/0").asText()).isEqualTo(RawHost.MODERN_REVISION);
            assertThat(found.path("capabilities").fieldNames()).toIterable().contains("tools", "resources");
            assertThat(data(own.call(MODERN, "run_query", Map.of("sql", "SELECT 1 AS a"))))
                    .isEqualTo("a\r\n1\r\n");
            assertThat(own.ask(own.request(CLASSIC, "ping", Map.of())).path("result"))
                    .hasToString("{}");

            for (Map<String, ?> broken : List.<Map<String, ?>>of(
                    Map.of(), Map.of("protocolVersion", RawHost.CLASSIC_REVISION, "capabilities", 7))) {
                assertThat(own.ask(own.request(CLASSIC, "initialize", broken))
                                .at("/error/code")
                                .asInt())
                        .isEqualTo(-32602);
                assertThat(own.ask(own.request(CLASSIC, "tools/list", Map.of()))
                                .at("/error/message")
                                .asText())
                        .isEqualTo("Send initialize first.");
            }

            // Without notifications/initialized, which some hosts leave out.
            own.ask(own.request(CLASSIC, "initialize", Map.of("protocolVersion", RawHost.CLASSIC_REVISION)));
            assertThat(own.ask(own.request(CLASSIC, "tools/list", Map.of())).at("/result/tools"))
                    .isNotEmpty();
        }
    }

    @Test
    void bothGenerationsShareOneStream() {
        List<JsonNode> ids = IntStream.range(0, 40)
                .mapToObj(n -> host.send(host.toolCall(
                        n % 2 == 0 ? CLASSIC : MODERN, "run_query", Map.of("sql", "SELECT " + n + " AS n"))))
                .toList();
        for (int n = 0; n < ids.size(); n++) {
            JsonNode result = host.reply(ids.get(n)).path("result");
            assertThat(data(result)).isEqualTo("n\r\n" + n + "\r\n");
            assertThat(result.has("resultType")).isEqualTo(n % 2 == 1);
        }
        assertThat(tools(MODERN)).isEqualTo(tools(CLASSIC));
    }

    @ParameterizedTest
    @EnumSource
    void textIsUtf8WhateverTheDefaultEncoding(Generation generation) {
        assertThat(data(host.call(generation, "run_query", Map.of("sql", "SELECT hex('é表') AS h, 'é表😀' AS t"))))
                .isEqualTo("h,t\r\nC3A9E8A1A8,é表😀\r\n");
    }

    @ParameterizedTest
    @EnumSource
    void argumentsSentAsStringsOrNullAreReadAsMeant(Generation generation) {
        ObjectNode request = host.toolCall(
                generation,
                "run_query",
                Map.of("sql", "SELECT {n:UInt8} AS n", "snapshot", "false", "parameters", "{\"n\": 7}"));
        request.withObject("/params/arguments").putNull("profile");
        assertThat(data(host.ask(request).path("result"))).isEqualTo("n\r\n7\r\n");
    }

    @ParameterizedTest
    @EnumSource
    void numbersKeepEveryDigit(Generation generation) {
        JsonNode parameters =
                Json.tree("{\"i\": 340282366920938463463374607431768211455, \"d\": 98765432109876543210.0123}");
        String sql = "SELECT {i:UInt128} AS i, {d:Decimal128(4)} AS d";
        assertThat(data(host.call(generation, "run_query", Map.of("sql", sql, "parameters", parameters))))
                .isEqualTo("i,d\r\n340282366920938463463374607431768211455,98765432109876543210.0123\r\n");
    }

    @ParameterizedTest
    @EnumSource
    void inputSchemasKeepToWhatEveryHostAccepts(Generation generation) {
        assertThat(tools(generation))
                .hasSizeGreaterThanOrEqualTo(4)
                .allSatisfy(tool -> assertPlain(tool.path("inputSchema")));
    }

    private static void assertPlain(JsonNode schema) {
        assertThat(schema.fieldNames()).toIterable().doesNotContain("anyOf", "oneOf", "allOf", "$ref", "$defs");
        String type = schema.path("type").asText();
        assertThat(type).isIn("object", "array", "string", "boolean", "integer", "number");
        if (type.equals("array")) {
            assertPlain(schema.path("items"));
        } else if (type.equals("object")) {
            assertThat(schema.path("properties").isObject()).isTrue();
            schema.path("properties").forEach(ProtocolRevisionsIT::assertPlain);
        }
    }

    private static JsonNode tools(Generation generation) {
        return host.ask(host.request(generation, "tools/list", Map.of())).at("/result/tools");
    }

    private static String data(JsonNode result) {
        return result.at("/structuredContent/data").asText(result.toString());
    }
}
