package io.clickhousex.intercept;

import static io.clickhousex.testing.jar.Generation.MODERN;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.compat.OfficialJar;
import io.clickhousex.testing.jar.HttpJar;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Interceptors under {@code --compat official}, whose tools have their own timeout and write through run_query. */
class OfficialToolsIT {
    private static HttpJar jar;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        jar = HttpJar.start(
                OfficialJar.launch()
                        .arguments("--plugin", PluginJars.scripted(home).toString())
                        .env("CLICKHOUSE_ALLOW_WRITE_ACCESS", "true")
                        .env("CLICKHOUSE_MCP_SERVER_TRANSPORT", "http")
                        .env("CLICKHOUSE_MCP_BIND_PORT", "0")
                        .env("CLICKHOUSE_MCP_AUTH_TOKEN", HttpJar.TOKEN),
                home);
    }

    @AfterAll
    static void stop() {
        jar.close();
    }

    @Test
    void overridesTheTimeout() {
        assertThat(run("timeout", "SELECT sleep(3)")).contains("Timed out after 1 s");
    }

    @Test
    void aLateRefusalSaysThatTheWriteMayHaveRun() {
        assertThat(run("late-refusal", "INSERT INTO FUNCTION null('n UInt8') VALUES (1)"))
                .startsWith("Withheld. The statement may already have run");
    }

    private static String run(String act, String sql) {
        return jar.host(MODERN)
                .header("X-Act", act)
                .call("run_query", Map.of("query", sql))
                .text();
    }
}
