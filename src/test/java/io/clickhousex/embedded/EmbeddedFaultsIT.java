package io.clickhousex.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.JarServer;
import io.clickhousex.testing.jar.RawHost;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What a caller is told when an embedded engine dies, or a write on it is cut short. */
@Embedded
class EmbeddedFaultsIT {
    @AutoClose
    private final RawHost host = RawHost.start(JarServer.builder()
            .env(Map.of(
                    "MCP_CLICKHOUSE_DSN",
                    "chdb://",
                    "MCP_CLICKHOUSE_ALLOW_WRITE",
                    "true",
                    "MCP_CLICKHOUSE_WRITE_COMMAND_TIMEOUT_SECONDS",
                    "2",
                    EngineLibrary.PATH_VARIABLE,
                    TestClickHouse.library().toString())));

    @Test
    void aTemporaryEngineThatDiedSaysThatItRestartedEmpty() {
        call("run_command", "CREATE TABLE kept (n UInt8) ENGINE = Memory");
        ProcessHandle engine = host.process().children().findFirst().orElseThrow();
        engine.destroyForcibly();
        Eventually.holds("it is gone", () -> !engine.isAlive());

        assertThat(call("run_query", "SHOW TABLES")).contains("\"row_count\":0", "restarted empty");
        assertThat(call("run_query", "SELECT 1")).doesNotContain("restarted");
        assertThat(call("run_query", "SELECT * FROM kept")).contains("restarted empty", "kept");
    }

    @Test
    void aWriteOfUnknownOutcomePointsToATableThatTheEngineHas() {
        call("run_command", "CREATE TABLE slow (n UInt8) ENGINE = Memory");

        assertThat(call(
                        "run_command",
                        "INSERT INTO slow SELECT sleepEachRow(0.1) FROM numbers(100) SETTINGS max_block_size = 1"))
                .contains("outcome is unknown", "system.processes")
                .doesNotContain("query_log");
        assertThat(call("run_query", "SELECT query_id FROM system.processes")).contains("mcp-clickhousex-");
    }

    private String call(String tool, String sql) {
        return RawHost.text(host.call(Generation.CLASSIC, tool, Map.of("sql", sql)));
    }
}
