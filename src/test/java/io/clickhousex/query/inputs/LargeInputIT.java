package io.clickhousex.query.inputs;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.mcp.DemoClient;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.JarServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargeInputIT {
    @Test
    void anInputOf200MegabytesFitsASmallHeapAndLeavesNoFile(@TempDir Path temporary) {
        String dsn = TestClickHouse.shared().dsn();
        try (JarServer server = JarServer.builder()
                .jvmFlags("-Xmx128m", "-Djava.io.tmpdir=" + temporary)
                .env("MCP_CLICKHOUSE_DSN", dsn)
                .env("MCP_CLICKHOUSE_PROFILES_SOURCE_DSN", dsn)
                .env("MCP_CLICKHOUSE_PROFILES_SOURCE_SHARE_WITH", "default")
                .start()) {
            Map<String, String> input = Map.of(
                    "name",
                    "big",
                    "profile",
                    "source",
                    "sql",
                    "SELECT number, repeat('x', 1000) AS text FROM numbers(200000)");
            DemoClient.Reply reply = server.reply(
                    "run_query", Map.of("sql", "SELECT sum(octet_length(text)) FROM big", "inputs", List.of(input)));
            assertThat(reply.field("data")).as(reply.text()).contains("200000000");
            assertThat(temporary).isEmptyDirectory();
        }
    }
}
