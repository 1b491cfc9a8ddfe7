package io.clickhousex.setup;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import io.clickhousex.intercept.PluginJars;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.Warehouse;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.JarRun;
import io.clickhousex.testing.jar.JarServer;
import io.clickhousex.testing.jar.RawHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One archive is built, and the printed command runs against the real engine. */
class SetupCommandIT {
    private static final String ARCHIVE_FLAG = "-XX:SharedArchiveFile=";
    private static final Path JAR = Path.of("target/mcp-clickhousex.jar").toAbsolutePath();
    private static final String PING = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}\n";

    @TempDir
    static Path folder;

    private static Path jar;
    private static JarRun printed;
    private static List<String> command;
    private static Path archive;

    /** With a copy of the JAR, which a test makes newer. */
    @BeforeAll
    static void print() throws IOException {
        Path home = Files.createDirectory(folder.resolve("my home"));
        jar = Files.copy(JAR, folder.resolve("copy.jar"));
        printed = JarRun.of(
                JarServer.builder()
                        .plainly()
                        .jvmFlags("-XX:TieredStopAtLevel=1")
                        .jar(jar)
                        .env("MCP_CLICKHOUSE_DSN", "http://reader:hunter2@db.invalid")
                        .arguments("setup", "opencode"),
                home);
        assertThat(printed.exitCode()).as(printed.err()).isZero();
        command = Json.tree(printed.out())
                .at("/mcp/clickhouse/command")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
        archive = Path.of(command.stream()
                .filter(word -> word.startsWith(ARCHIVE_FLAG))
                .findFirst()
                .orElseThrow(() -> new AssertionError(printed.err()))
                .substring(ARCHIVE_FLAG.length()));
    }

    @Test
    void theSnippetHasAbsolutePathsAndNoSecret() {
        assertThat(Path.of(command.get(0))).isAbsolute().isExecutable();
        assertThat(command).endsWith("-jar", jar.toString());
        assertThat(printed.out() + printed.err()).doesNotContain("hunter2", "db.invalid");
        assertThat(archive.getParent().toFile().list()).hasSize(1);
        assertThat(folder.resolve("my home/.config")).doesNotExist();
    }

    @Test
    void theArchiveHoldsTheClassesOfARealConversation() throws IOException {
        Warehouse.load();
        Path log = folder.resolve("classes.log");
        try (RawHost host = RawHost.start(server().jvmFlags("-Xlog:class+load:file=" + log))) {
            for (Generation generation : Generation.values()) {
                assertThat(host.ask(host.request(generation, "tools/list", Map.of()))
                                .toString())
                        .contains("describe_schema");
                assertThat(RawHost.text(
                                host.call(generation, "run_query", Map.of("sql", "SELECT count() FROM dw.orders"))))
                        .contains("without FINAL");
            }
        }
        List<String> loaded = Files.readAllLines(log);
        assertThat(loaded)
                .filteredOn(line -> line.contains(".StaleRowTracer "))
                .singleElement()
                .asString()
                .contains("source: shared");
        assertThat(loaded).filteredOn(line -> line.contains("source: file:")).hasSizeLessThan(loaded.size() / 50);
    }

    /** Quotes double in CSV and again in JSON, and one wide character doubles a Java string. */
    @Test
    void theFlagsLetALargestSnapshotBeRead() throws IOException {
        try (RawHost host = RawHost.start(server())) {
            JsonNode saved = host.call(
                            Generation.CLASSIC,
                            "run_query",
                            Map.of("sql", "SELECT repeat('表\"abcde', 700) FROM numbers(10000)", "snapshot", true))
                    .path("structuredContent");
            Path file = Path.of(saved.path("snapshot_path").asText());
            assertThat(saved.path("truncated").asBoolean()).isTrue();
            assertThat(Files.size(file)).isGreaterThan(63 << 20);
            JsonNode reply = host.ask(
                    host.request(Generation.MODERN, "resources/read", Map.of("uri", saved.path("snapshot_uri"))));
            assertThat(reply.at("/result/contents/0/text").asText().equals(Files.readString(file)))
                    .as(reply.path("error").toString())
                    .isTrue();
        }
    }

    @Test
    void aMissingOrDamagedArchiveCostsSpeedOnly() throws Exception {
        byte[] whole = Files.readAllBytes(archive);
        byte[] overwritten = whole.clone();
        Arrays.fill(overwritten, whole.length / 10, whole.length / 2, (byte) 0x55);
        byte[] heapFlipped = whole.clone();
        heapFlipped[whole.length - 20_000] ^= 1;
        Path other = folder.resolve("other.jsa");
        assertOnlyTheProtocolIsPrinted(other);
        for (byte[] damaged : List.of(new byte[0], Arrays.copyOf(whole, whole.length / 2), overwritten, heapFlipped)) {
            assertOnlyTheProtocolIsPrinted(Files.write(other, damaged));
        }
    }

    @Test
    void aStaleArchiveCostsSpeedOnly() throws Exception {
        FileTime built = Files.getLastModifiedTime(jar);
        try {
            Files.setLastModifiedTime(jar, FileTime.from(built.toInstant().plusSeconds(60)));
            assertOnlyTheProtocolIsPrinted(archive);
        } finally {
            Files.setLastModifiedTime(jar, built);
        }
    }

    /** A file in the cache's place also spares this test a second archive. */
    @Test
    void writingGoesOnWithoutAnArchive(@TempDir Path home) throws IOException {
        Files.createFile(home.resolve(".cache"));
        Path plugin = PluginJars.scripted(home);
        Path second = Files.copy(plugin, home.resolve("b.jar"));
        Files.copy(plugin, home.resolve("a.jar"));
        Path variables = Files.writeString(
                home.resolve("vars"), "CLICKHOUSE_HOST=db.invalid\nCLICKHOUSE_USER=a\nCLICKHOUSE_PASSWORD=b");
        Path file = Files.writeString(home.resolve(".claude.json"), "{\"theme\": \"dark\"}");
        JarRun run = JarRun.of(
                JarServer.builder()
                        .arguments(
                                "--plugin=~/a.jar setup claude-code --write --env-file ~/vars --compat official --plugin ~/b.jar --plugin ~/a.jar"
                                        .split(" ")),
                home);

        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains("without the archive", ".claude.json.1.bak");
        JsonNode written = Json.tree(Files.readString(file));
        assertThat(written.path("theme").asText()).isEqualTo("dark");
        assertThat(written.at("/mcpServers/clickhouse/args"))
                .map(JsonNode::asText)
                .noneMatch(word -> word.startsWith(ARCHIVE_FLAG))
                .endsWith(
                        "--compat",
                        "official",
                        "--env-file",
                        variables.toString(),
                        "--plugin",
                        home.resolve("a.jar").toString(),
                        "--plugin",
                        second.toString());
        assertThat(file).content().doesNotContain("CLICKHOUSE_");
    }

    @Test
    void aPluginThatCouldNotStartTheServerIsRefused(@TempDir Path home) {
        for (String plugin : List.of("~/absent.jar", jar.toString())) {
            JarRun run =
                    JarRun.of(JarServer.builder().arguments("setup", "cursor", "--write", "--plugin", plugin), home);
            assertThat(run.exitCode()).isEqualTo(1);
            assertThat(run.err()).startsWith("The plugin ");
            assertThat(home.resolve(".cursor")).doesNotExist();
        }
    }

    @Test
    void aRefusalLeavesEverythingAsItWas(@TempDir Path home) throws IOException {
        Path file = Files.writeString(home.resolve(".claude.json"), "{\n// mine\n}");
        JarRun run = JarRun.of(JarServer.builder().arguments("setup", "claude-code", "--write"), home);
        assertThat(run.exitCode()).isOne();
        assertThat(run.err()).startsWith(file + " was not changed.").contains("line 2");
        assertThat(file).hasContent("{\n// mine\n}");
        assertThat(home.resolve(".cache")).doesNotExist();
    }

    private static JarServer.Builder server() {
        return JarServer.builder()
                .plainly()
                .jar(jar)
                .env("MCP_CLICKHOUSE_DSN", TestClickHouse.shared().dsn())
                .jvmFlags(command.subList(1, command.indexOf("-jar")).toArray(String[]::new));
    }

    private static void assertOnlyTheProtocolIsPrinted(Path givenArchive) throws Exception {
        Path out = folder.resolve("out");
        Process process = server().jvmFlags(ARCHIVE_FLAG + givenArchive)
                .process(folder)
                .directory(folder.toFile())
                .redirectInput(Files.writeString(folder.resolve("in"), PING).toFile())
                .redirectOutput(out.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        assertThat(process.waitFor()).isZero();
        assertThat(Json.tree(Files.readString(out)))
                .isEqualTo(Json.tree("{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{}}"));
    }
}
