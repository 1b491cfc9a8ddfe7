package io.clickhousex.installed;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.JarRun;
import io.clickhousex.testing.jar.JarServer;
import io.clickhousex.testing.jar.RawHost;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What needs no database, and so also runs on Windows. */
@Tag("installed")
class InstalledStartIT {
    private static final List<String> DEFAULT_TOOLS = List.of("list_profiles", "run_query", "analyze_query");
    private static final List<String> WITH_SCHEMA =
            List.of("list_profiles", "describe_schema", "run_query", "analyze_query");

    @TempDir
    private Path home;

    @UsualForms
    void theFirstStartAfterUnpackingLoadsTheServerFromTheCache(InstalledForm form) throws IOException {
        // Another test may have started this form already.
        assertThat(form.folder().resolve("lib/mcp-clickhousex.jar").toFile().setLastModified(1_800_000_000_000L))
                .isTrue();
        FileUtils.listFiles(form.folder().resolve("lib").toFile(), new String[] {"dated"}, false)
                .forEach(FileUtils::deleteQuietly);

        assertStartsFromTheCache(form.launch());
    }

    @UsualForms
    void itListsItsToolsAndExitsCleanlyWhenTheInputEnds(InstalledForm form) throws IOException {
        try (RawHost host = RawHost.start(offline(form.launch()))) {
            assertThat(tools(host))
                    .containsExactlyInAnyOrderElementsOf(form == InstalledForm.BUNDLE ? WITH_SCHEMA : DEFAULT_TOOLS);
            List<ProcessHandle> children = host.process().descendants().toList();

            assertThat(host.endInput()).isZero();
            assertThat(children).noneMatch(ProcessHandle::isAlive);
        }
    }

    @UsualForms
    void aFailureKeepsItsStatusAndArgumentsKeepTheirSpaces(InstalledForm form) throws IOException {
        JarRun run = JarRun.of(form.launch().arguments("--config", "no such file.json"), home);

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err()).contains("no such file.json");
        assertThat(run.out()).isEmpty();
    }

    @UsualForms
    void setupWritesTheLauncherIntoAnEntryThatStarts(InstalledForm form) throws IOException {
        JarRun run = JarRun.of(form.launch().arguments("setup", "cursor", "--write"), home);
        assertThat(run.exitCode()).as(run.err()).isZero();

        JsonNode entry = entryIn(Files.readString(home.resolve(".cursor/mcp.json")));
        assertThat(launcherOf(entry)).isEqualTo(form.folder().resolve("bin/mcp-clickhousex" + BuiltFiles.CMD));
        assertStartsFromTheCache(InstalledForm.launchOf(entry));
        try (RawHost host = RawHost.start(offline(InstalledForm.launchOf(entry)))) {
            assertThat(tools(host)).containsExactlyInAnyOrderElementsOf(WITH_SCHEMA);
        }
    }

    @Test
    void theEntryThatNpxWritesOutlivesNpmsCache() throws IOException {
        Path cache = home.resolve("npm cache");
        List<String> npx = List.of(
                "npx" + BuiltFiles.CMD,
                "--offline",
                "--yes",
                "--cache",
                cache.toString(),
                "-p",
                BuiltFiles.launcherPackage().toString(),
                "-p",
                BuiltFiles.platformPackage().toString(),
                "mcp-clickhousex");
        JarRun run = JarRun.of(
                JarServer.builder()
                        .launcher(npx)
                        .env("PATH", System.getenv("PATH"))
                        .arguments("setup", "cursor"),
                home);
        assertThat(run.exitCode()).as(run.err()).isZero();
        FileUtils.deleteDirectory(cache.toFile());

        assertThat(launcherOf(entryIn(run.out()))).startsWith(home.resolve(".local/share/mcp-clickhousex"));
        assertStartsFromTheCache(InstalledForm.launchOf(entryIn(run.out())));
    }

    @ParameterizedTest
    @ValueSource(strings = {"missing", "cut short", "foreign"})
    void aRejectedCacheLeavesStandardOutputToTheProtocol(String fault) throws IOException {
        Path cache = InstalledForm.ARCHIVE.folder().resolve("lib/startup.aot");
        Path whole = Files.move(cache, cache.resolveSibling("whole"));
        try {
            if (!fault.equals("missing")) {
                try (RandomAccessFile file =
                        new RandomAccessFile(Files.copy(whole, cache).toFile(), "rw")) {
                    file.write(new byte[fault.equals("foreign") ? 16 : 0]);
                    file.setLength(fault.equals("foreign") ? file.length() : file.length() / 2);
                }
            }
            JarRun run = JarRun.of(InstalledForm.ARCHIVE.launch().arguments("--version"), home);

            assertThat(run.err()).contains("AOT cache");
            assertThat(run.out().strip()).matches("mcp-clickhousex \\S+");
        } finally {
            Files.move(whole, cache, StandardCopyOption.REPLACE_EXISTING);
        }
    }

    private void assertStartsFromTheCache(JarServer.Builder launch) throws IOException {
        JarRun run = JarRun.of(offline(launch).env("_JAVA_OPTIONS", "-Xlog:class+load:file=classes.log"), home);

        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.out()).isEmpty();
        assertThat(Files.readAllLines(home.resolve("classes.log")))
                .filteredOn(line -> line.contains(" io.clickhousex.app.Main "))
                .singleElement()
                .asString()
                .contains("shared objects file");
    }

    /** Without a DSN the server would greet whatever listens on ClickHouse's port. */
    private static JarServer.Builder offline(JarServer.Builder launch) {
        return launch.env("MCP_CLICKHOUSE_DSN", "none");
    }

    private static List<String> tools(RawHost host) {
        return host.ask(host.request(Generation.CLASSIC, "tools/list", Map.of()))
                .at("/result/tools")
                .valueStream()
                .map(tool -> tool.path("name").asText())
                .toList();
    }

    private static JsonNode entryIn(String file) {
        return Json.tree(file).at("/mcpServers/clickhouse");
    }

    private static Path launcherOf(JsonNode entry) {
        return Path.of(entry.at(BuiltFiles.WINDOWS ? "/args/3" : "/command").asText());
    }
}
