package io.clickhousex.results.export;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.mcp.DemoClient.Reply;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.JarServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Exports by the JAR with a heap of 64 MB. */
class ExportMemoryIT {
    @TempDir
    static Path home;

    private static final TestClickHouse ENGINE = TestClickHouse.shared();
    private static JarServer server;

    @BeforeAll
    static void start() {
        server = JarServer.builder()
                .jvmFlags("-Xmx64m")
                .home(home)
                .env("MCP_CLICKHOUSE_TOOLSETS", "export")
                .env("MCP_CLICKHOUSE_DSN", ENGINE.dsn())
                .env("MCP_CLICKHOUSE_PROFILES_OWN_DSN", ENGINE.dsn())
                .env("MCP_CLICKHOUSE_PROFILES_OWN_EXPORT_DIR", "~/own")
                .start();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "tsv", "jsonl", "parquet", "xlsx"})
    void exportsAMillionRowsAndAnEmptyResult(String extension) {
        String sql = "SELECT number, toString(number) AS s, toDate('2026-01-01') AS d FROM numbers(%d)";
        for (int rows : List.of(1_000_000, 0)) {
            Reply reply = export(sql.formatted(rows), rows + "." + extension);
            assertThat(reply.field("row_count")).as(reply.text()).isEqualTo(String.valueOf(rows));
            assertThat(path(reply)).hasSize(Long.parseLong(reply.field("bytes")));
            assertThat(reply.text()).hasSizeLessThan(1_000);
        }
    }

    @Test
    void aFileGoesToTheCacheFolderUnlessItsProfileNamesAnother() {
        assertThat(path(export("SELECT 1", "a.csv"))).isEqualTo(home.resolve(".cache/mcp-clickhousex/exports/a.csv"));
        assertThat(path(server.reply("export_query", Map.of("sql", "SELECT 1", "file", "a.csv", "profile", "own"))))
                .isEqualTo(home.resolve("own/a.csv"));
    }

    private static Reply export(String sql, String file) {
        return server.reply("export_query", Map.of("sql", sql, "file", file));
    }

    private static Path path(Reply reply) {
        assertThat(reply.isError()).as(reply.text()).isFalse();
        return Path.of(reply.field("path"));
    }
}
