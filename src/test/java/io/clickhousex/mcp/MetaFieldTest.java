package io.clickhousex.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import io.clickhousex.mcp.stdio.StdioServer;
import io.clickhousex.tools.api.TextResource;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.ToolProvider;
import io.clickhousex.tools.api.ToolReply;
import io.clickhousex.tools.api.Toolbox;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MetaFieldTest {
    private static final String CLASSIC = "{}";
    private static final String MODERN = """
            {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}""";
    private static final Map<String, String> PLACES = Map.of(
            "tools/list", "/result/tools/0",
            "resources/list", "/result/resources/0",
            "resources/templates/list", "/result/resourceTemplates/0",
            "resources/read", "/result/contents/0");

    @ParameterizedTest
    @ValueSource(strings = {CLASSIC, MODERN})
    void toolsAndResourcesCarryTheirMeta(String generation) throws IOException {
        Map<String, Object> meta = Map.of("ui", Map.of("resourceUri", "ui://chart"));
        assertThat(definitions(generation, meta))
                .hasSize(4)
                .allSatisfy(definition -> assertThat(definition.get("_meta")).isEqualTo(Json.tree(Json.write(meta))));
    }

    @ParameterizedTest
    @ValueSource(strings = {CLASSIC, MODERN})
    void anEmptyMetaIsLeftOut(String generation) throws IOException {
        assertThat(definitions(generation, Map.of()))
                .hasSize(4)
                .allMatch(definition -> definition.isObject() && !definition.has("_meta"));
    }

    private static List<JsonNode> definitions(String generation, Map<String, Object> meta) throws IOException {
        StringBuilder requests = new StringBuilder("""
                {"jsonrpc": "2.0", "id": "hello", "method": "initialize", "params": {"protocolVersion": "2025-11-25", \
                "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}}
                """);
        for (String method : PLACES.keySet()) {
            String uri = method.endsWith("/read") ? "\"uri\": \"ui://chart\", " : "";
            requests.append("""
                    {"jsonrpc": "2.0", "id": "%1$s", "method": "%1$s", "params": {%2$s"_meta": %3$s}}
                    """.formatted(method, uri, generation));
        }
        ByteArrayOutputStream replies = new ByteArrayOutputStream();
        new StdioServer(Toolbox.of("", List.of(new Charts(meta))), replies)
                .serve(new ByteArrayInputStream(requests.toString().getBytes(UTF_8)));
        return replies.toString(UTF_8)
                .lines()
                .map(Json::tree)
                .filter(reply -> PLACES.containsKey(reply.path("id").asText()))
                .map(reply -> reply.at(PLACES.get(reply.path("id").asText())))
                .toList();
    }

    private record Charts(Map<String, Object> meta) implements ToolProvider {
        @Override
        public List<Tool> tools() {
            return List.of(new Tool(
                    "draw",
                    "Draws",
                    List.of(),
                    Optional.empty(),
                    Tool.Effect.READS,
                    (arguments, call) -> ToolReply.of(Map.of()),
                    meta));
        }

        @Override
        public List<TextResource> resources() {
            return Stream.of("ui://chart", "ui://charts/{id}")
                    .map(uri -> new TextResource(uri, "chart", "A chart", "text/html", (id, call) -> "<p>", meta))
                    .toList();
        }
    }
}
