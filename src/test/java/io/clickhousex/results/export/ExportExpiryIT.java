package io.clickhousex.results.export;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.JarServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportExpiryIT {
    @Test
    void aStartRemovesWhatAnEarlierProcessExported(@TempDir Path home) throws IOException {
        JarServer.Builder launch = JarServer.builder()
                .home(home)
                .env("MCP_CLICKHOUSE_DSN", TestClickHouse.shared().dsn())
                .env("MCP_CLICKHOUSE_TOOLSETS", "export")
                .env("MCP_CLICKHOUSE_EXPORT_KEEP_DAYS", "7");
        Path export;
        try (JarServer first = launch.start()) {
            export = Path.of(first.reply("export_query", Map.of("sql", "SELECT 1", "file", "a.csv"))
                    .field("path"));
        }
        Path own = Files.copy(export, export.resolveSibling("own.csv"));
        Files.setLastModifiedTime(own, FileTime.fromMillis(0));
        Files.setLastModifiedTime(export, FileTime.fromMillis(0));

        try (JarServer second = launch.start()) {
            Eventually.holds("the export is gone", () -> Files.notExists(export));
            assertThat(own).exists();
            assertThat(second.stderr()).doesNotContain("export_keep_days");
        }
    }
}
