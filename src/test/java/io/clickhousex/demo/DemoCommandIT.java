package io.clickhousex.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.config.input.Environment;
import io.clickhousex.core.UserException;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.JarRun;
import io.clickhousex.testing.jar.JarServer;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Embedded
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DemoCommandIT {
    @TempDir
    Path home;

    @Test
    void theDemoRunsWhateverTheUsersOwnConfigurationIs() throws IOException {
        Path config =
                Files.createDirectories(home.resolve(".config/mcp-clickhousex")).resolve("config.json");
        Files.writeString(config, "{\"profiles\": {\"default\": {\"query_max_rows\": 1}}}");
        Path temporary = Files.createDirectory(home.resolve("my temp"));

        JarRun run = run(demo().env("MCP_CLICKHOUSE_ALLOW_WRITE", "true").jvmFlags("-Djava.io.tmpdir=" + temporary));

        assertThat(run.exitCode()).as(run.toString()).isZero();
        assertThat(run.out())
                .containsSubsequence(
                        "run_query",
                        "describe_schema",
                        "ReplacingMergeTree",
                        "without FINAL",
                        "kind,orders,revenue",
                        "PrimaryKey",
                        "read-only",
                        "Also called takings",
                        "without the team's filter",
                        "country,revenue");
        assertThat(run.out() + run.err()).doesNotContain("proxy_path");
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void saysWhyItCannotStart() {
        JarRun run = run(demo().env("CHDB_LIBRARY_PATH", "~/absent.so"));
        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains("absent.so, which is not a file").hasLineCount(1);
    }

    @Test
    void servesTheSampleOnStdio() {
        try (JarServer server =
                demo().env("HOME", home.toString()).arguments("--serve").start()) {
            var sql = Map.of("sql", "SELECT sum(amount) AS revenue FROM orders FINAL WHERE status = 'paid'");
            assertThat(server.reply("run_query", sql).field("data")).isEqualTo("revenue\r\n2222121.61\r\n");
            assertThat(server.reply("describe_schema", Map.of("table", "orders"))
                            .field("read"))
                    .contains("FINAL");
            assertThat(server.reply("server_status", Map.of()).field("fine")).contains("parts");
            var export = Map.of("sql", "SELECT * FROM products", "file", "products.csv");
            assertThat(Path.of(server.reply("export_query", export).field("path")))
                    .startsWith(home);
        }
    }

    @Test
    void failsOnAReplyThatLacksRows() {
        try (SampleDatabase sample = SampleDatabase.start(Environment.ofProcess());
                JarServer server = JarServer.start(Map.of(
                        "MCP_CLICKHOUSE_DSN",
                        sample.dsn(),
                        "MCP_CLICKHOUSE_QUERY_MAX_ROWS",
                        "1",
                        "MCP_CLICKHOUSE_TOOLSETS",
                        "all"))) {
            DemoSteps walk = new DemoSteps(
                    server.demoClient(), sample, new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
            assertThatThrownBy(walk::run).isInstanceOf(UserException.class).hasMessageContaining("expected the rows");
        }
    }

    private static JarServer.Builder demo() {
        return JarServer.builder()
                .env("CHDB_LIBRARY_PATH", TestClickHouse.library().toString())
                .arguments("demo");
    }

    private JarRun run(JarServer.Builder jar) {
        return JarRun.of(jar, home);
    }
}
