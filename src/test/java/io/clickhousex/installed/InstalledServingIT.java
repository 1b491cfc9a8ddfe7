package io.clickhousex.installed;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.clickhouse.tls.PrivateCa;
import io.clickhousex.embedded.EngineLibrary;
import io.clickhousex.intercept.PluginJars;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.HttpHost;
import io.clickhousex.testing.jar.HttpJar;
import io.clickhousex.testing.jar.JarRun;
import io.clickhousex.testing.jar.JarServer;
import io.clickhousex.testing.jar.RawHost;
import io.clickhousex.testing.network.RecordingProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each form against a real ClickHouse, which finds what the trimmed Java lacks. */
@Tag("installed")
@Embedded
class InstalledServingIT {
    private final String dsn = TestClickHouse.shared().dsn();

    @TempDir
    private Path home;

    @UsualForms
    void theDemoRuns(InstalledForm form) throws IOException {
        JarRun run = JarRun.of(
                form.launch()
                        .env(
                                EngineLibrary.PATH_VARIABLE,
                                TestClickHouse.library().toString())
                        .arguments("demo"),
                home);

        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.out()).contains("Every reply was as expected");
    }

    @UsualForms
    void withoutEngineOrNpmTheErrorPointsToTheFullForm(InstalledForm form) throws IOException {
        JarRun run = JarRun.of(form.launch().arguments("demo"), home);

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err()).contains("-full archive or bundle");
    }

    @UsualForms
    void aQueryOverStdioReachesClickHouseOverHttps(InstalledForm form) throws Exception {
        PrivateCa ca = PrivateCa.create(home);
        try (RecordingProxy tls = new RecordingProxy(dsn, ca.listen("loopback", false))) {
            String secure = TestClickHouse.withOption(
                    TestClickHouse.withOption(tls.dsn(), "secure", "true"),
                    "ca_cert",
                    ca.file("ca.crt").toString());
            try (RawHost host = RawHost.start(form.launch().env("MCP_CLICKHOUSE_DSN", secure))) {
                assertThat(query(host, Map.of("sql", "SELECT 6 * 7 AS \"größe\"")))
                        .containsSubsequence("größe", "42");
                assertThat(tls.requests("6 * 7")).isNotEmpty();
                assertThat(host.endInput()).isZero();
            }
        }
    }

    @UsualForms
    void itServesHttpThroughAPluginAndStopsOnSigterm(InstalledForm form) throws IOException {
        JarServer.Builder launch = form.launch()
                .arguments("--http", "--plugin", PluginJars.scripted(home).toString())
                .env(Map.of(
                        "MCP_CLICKHOUSE_DSN",
                        dsn,
                        "MCP_CLICKHOUSE_HTTP_PORT",
                        "0",
                        "MCP_CLICKHOUSE_HTTP_AUTH_TOKEN",
                        HttpJar.TOKEN));
        try (HttpJar server = HttpJar.start(launch, home)) {
            List<ProcessHandle> children = server.process().descendants().toList();
            try {
                HttpHost host = server.host(Generation.MODERN);
                assertThat(host.query("SELECT 6 * 7").text()).contains("42");
                assertThat(Stream.concat(Stream.of(server.process().toHandle()), children.stream()))
                        .anyMatch(process ->
                                process.info().commandLine().orElse("").contains("http.options"));
                assertThat(host.header("X-Act", "refuse").query("SELECT 1").body())
                        .contains("Not tools/call.");

                server.process().destroy();
                Eventually.holds("the launcher exits", () -> !server.process().isAlive());
                assertThat(children).noneMatch(ProcessHandle::isAlive);
            } finally {
                children.forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    @Test
    void theBundlesFormGivesADatabaseFilesAndContext() throws IOException {
        Path files = Files.createDirectory(home.resolve("R&D 100%+"));
        Files.writeString(files.resolve("a.csv"), "n\n40\n2\n");
        Path context = Files.createDirectory(home.resolve("our context"));
        Files.writeString(context.resolve("README.md"), "Amounts are in doubloons.\n");
        JarServer.Builder launch = InstalledForm.BUNDLE
                .launchWith(Map.of("dsn", dsn, "files", files.toString(), "context", context.toString()))
                .env(EngineLibrary.PATH_VARIABLE, TestClickHouse.library().toString());
        try (RawHost host = RawHost.launch(launch, Map.of())) {
            assertThat(host.initialize(RawHost.CLASSIC_REVISION)
                            .path("instructions")
                            .asText())
                    .contains("doubloons");
            assertThat(query(host, Map.of("sql", "SELECT 6 * 7"))).contains("42");
            assertThat(query(host, Map.of("sql", "SELECT sum(n) FROM 'a.csv'", "profile", "files")))
                    .contains("42");
        }
    }

    /** The shell makes the folder, since this JVM may have no locale either. */
    @ParameterizedTest
    @ValueSource(strings = {"", "LANG=xx_XX.UTF-8", "LANG=C.UTF-8 LC_TIME=xx_XX.utf8"})
    void theArchiveStartsFromAPathOutsideAsciiWithNoUsableLocale(String locale) throws IOException {
        String script = "there=$(printf 'caf\\303\\251'); cp -R \"$0\" $there"
                + " && env -i $1 _JAVA_OPTIONS=-XX:AOTMode=on $there/bin/mcp-clickhousex --version; rm -rf $there";

        assertThat(BuiltFiles.run(home, "sh", "-c", script, InstalledForm.ARCHIVE.folder(), locale))
                .startsWith("mcp-clickhousex ");
    }

    static String query(RawHost host, Map<String, ?> arguments) {
        JsonNode result = host.call(Generation.CLASSIC, "run_query", arguments);
        assertThat(result.path("isError").asBoolean()).as(result.toString()).isFalse();
        return RawHost.text(result);
    }
}
