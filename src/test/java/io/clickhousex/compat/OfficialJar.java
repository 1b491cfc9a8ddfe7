package io.clickhousex.compat;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.core.Json;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.JarServer;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The packaged JAR with {@code --compat official}. */
public record OfficialJar(JarServer server) implements AutoCloseable {
    /** The {@code env} block that a user of the official server would have for the test server. */
    static Map<String, String> variables(Login login) {
        Dsn dsn = Dsn.parse(TestClickHouse.shared().dsn(login));
        return new HashMap<>(Map.of(
                "CLICKHOUSE_HOST", dsn.host(),
                "CLICKHOUSE_PORT", String.valueOf(dsn.port()),
                "CLICKHOUSE_USER", dsn.user(),
                "CLICKHOUSE_PASSWORD", dsn.password(),
                "CLICKHOUSE_SECURE", String.valueOf(dsn.secure()),
                "CLICKHOUSE_PROXY_PATH",
                        dsn.options().proxyPath().map(path -> "/" + path).orElse("")));
    }

    static JarServer.Builder bare() {
        return JarServer.builder().arguments("--compat", "official");
    }

    public static JarServer.Builder launch() {
        return bare().env(variables(Login.ADMIN));
    }

    static OfficialJar start(JarServer.Builder launch) {
        return new OfficialJar(launch.start());
    }

    List<McpSchema.Tool> tools() {
        return server.client().listTools().tools();
    }

    List<String> texts(String tool, Map<String, ?> arguments) {
        McpSchema.CallToolResult result = server.call(tool, arguments);
        assertThat(result.isError()).as("an error: %s", result.content()).isFalse();
        assertThat(result.structuredContent()).isNull();
        return result.content().stream()
                .map(block -> ((McpSchema.TextContent) block).text())
                .toList();
    }

    String text(String tool, Map<String, ?> arguments) {
        List<String> texts = texts(tool, arguments);
        assertThat(texts).hasSize(1);
        return texts.get(0);
    }

    String query(String sql) {
        return text("run_query", Map.of("query", sql));
    }

    String rows(String sql) {
        return Json.write(Json.tree(query(sql)).path("rows"));
    }

    JsonNode tables(Map<String, ?> arguments) {
        return Json.tree(text("list_tables", arguments));
    }

    String error(String tool, Map<String, ?> arguments) {
        var reply = server.reply(tool, arguments);
        assertThat(reply.isError()).as("an error, not %s", reply.text()).isTrue();
        return reply.text();
    }

    String error(String sql) {
        return error("run_query", Map.of("query", sql));
    }

    @Override
    public void close() {
        server.close();
    }
}
