package io.clickhousex.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import io.clickhousex.intercept.PluginJars;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.JarRun;
import io.clickhousex.testing.jar.JarServer;
import io.clickhousex.testing.jar.RawHost;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command that {@code setup} prints, and its archive, run against the real engine. */
class SetupCommandIT {
    private static final String ARCHIVE_FLAG = "-XX:SharedArchiveFile=";
    private static final Path JAR = Path.of("target/mcp-clickhousex.jar").toAbsolutePath();
    private static final String PING = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}\n";

    @TempDir
    static Path folder;

    private static Path java;
    private static List<String> arguments;
    private static Path archive;

    /** The build has run {@code setup} for all end-to-end tests. Elsewhere, as in an IDE, it is run here. */
    @BeforeAll
    static void readTheEntry() throws IOException {
        String builds = System.getProperty("jar.entry");
        JsonNode entry = Json.tree(builds == null ? printEntry() : Files.readString(Path.of(builds)))
                .at("/mcpServers/clickhouse");
        java = Path.of(entry.path("command").asText());
        arguments = entry.path("args").valueStream().map(JsonNode::asText).toList();
        archive = Path.of(arguments.stream()
                .filter(word -> word.startsWith(ARCHIVE_FLAG))
                .findFirst()
                .orElseThrow(() -> new AssertionError("setup made no archive"))
                .substring(ARCHIVE_FLAG.length()));
    }

    @Test
    void theEntryHasAbsolutePathsAndTheTrainingLeavesOnlyTheArchive() throws IOException {
        assertThat(java).isAbsolute().isExecutable();
        assertThat(arguments).containsSequence("-jar", JAR.toRealPath().toString());
        assertThat(archive.getParent().toFile().list()).hasSize(1);
    }

    @Test
    void theArchiveHoldsTheClassesOfARealConversation() throws IOException {
        TestClickHouse database = TestClickHouse.shared();
        database.execute("CREATE OR REPLACE TABLE setup_orders (id UInt8) ENGINE = ReplacingMergeTree ORDER BY id");
        database.execute("SYSTEM STOP MERGES setup_orders");
        database.execute("INSERT INTO setup_orders VALUES (1)");
        database.execute("INSERT INTO setup_orders VALUES (1), (2)");
        Path log = folder.resolve("classes.log");
        try (RawHost host = RawHost.start(server().jvmFlags("-Xlog:class+load:file=" + log))) {
            for (Generation generation : Generation.values()) {
                assertThat(host.ask(host.request(generation, "tools/list", Map.of()))
                                .toString())
                        .contains("describe_schema");
                assertThat(RawHost.text(
                                host.call(generation, "run_query", Map.of("sql", "SELECT count() FROM setup_orders"))))
                        .contains("without FINAL");
            }
        } finally {
            database.execute("DROP TABLE setup_orders");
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
        List<Path> archives = new ArrayList<>(List.of(folder.resolve("missing.jsa")));
        for (byte[] damaged : List.of(new byte[0], Arrays.copyOf(whole, whole.length / 2), overwritten, heapFlipped)) {
            archives.add(Files.write(folder.resolve("damaged-" + archives.size() + ".jsa"), damaged));
        }
        assertOnlyTheProtocolIsPrinted(JAR, archives);
    }

    /** Other tests are using the JAR, so a copy is made newer than a small archive of its own. */
    @Test
    void aStaleArchiveCostsSpeedOnly() throws Exception {
        Path copy = Files.copy(JAR, folder.resolve("copy.jar"));
        Path stale = folder.resolve("stale.jsa");
        Path classes = Files.writeString(folder.resolve("classes.lst"), "io/clickhousex/app/Main\n");
        JarRun dump = JarRun.of(
                JarServer.builder()
                        .plainly()
                        .jar(copy)
                        .jvmFlags("-Xshare:dump", "-XX:SharedClassListFile=" + classes, ARCHIVE_FLAG + stale),
                folder);
        assertThat(stale).as(dump.out()).isNotEmptyFile();
        Files.setLastModifiedTime(
                copy, FileTime.from(Files.getLastModifiedTime(copy).toInstant().plusSeconds(60)));

        assertOnlyTheProtocolIsPrinted(copy, List.of(stale));
    }

    /** A file in the cache's place also spares this test a second archive. */
    @Test
    void writingGoesOnWithoutAnArchive(@TempDir Path home) throws IOException {
        Files.createFile(home.resolve(".cache"));
        Path plugin = PluginJars.passive(home);
        Path second = Files.copy(plugin, home.resolve("b.jar"));
        Files.copy(plugin, home.resolve("a.jar"));
        Path variables = Files.writeString(
                home.resolve("vars"), "CLICKHOUSE_HOST=db.invalid\nCLICKHOUSE_USER=a\nCLICKHOUSE_PASSWORD=b");
        Path file = Files.writeString(home.resolve(".claude.json"), "{\"theme\": \"dark\"}");
        JarRun run = JarRun.of(
                JarServer.builder()
                        .arguments(
                                "--plugin=~/a.jar setup claude-code --write --no-connect --env-file ~/vars --compat official --plugin ~/b.jar --plugin ~/a.jar"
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

    private static String printEntry() throws IOException {
        JarRun printed = JarRun.of(
                JarServer.builder().arguments("setup", "cursor"), Files.createDirectory(folder.resolve("my home")));
        assertThat(printed.exitCode()).as(printed.err()).isZero();
        return printed.out();
    }

    private static JarServer.Builder withTheEntrysFlags() {
        return JarServer.builder()
                .plainly()
                .jvmFlags(arguments.subList(0, arguments.indexOf("-jar")).toArray(String[]::new));
    }

    private static JarServer.Builder server() {
        return withTheEntrysFlags()
                .env("MCP_CLICKHOUSE_DSN", TestClickHouse.shared().dsn());
    }

    /** The servers start side by side. A ping needs no database. */
    private static void assertOnlyTheProtocolIsPrinted(Path jar, List<Path> archives) throws Exception {
        File input = Files.writeString(folder.resolve("in"), PING).toFile();
        Map<Path, Process> servers = new LinkedHashMap<>();
        for (Path each : archives) {
            servers.put(
                    each,
                    withTheEntrysFlags()
                            .jar(jar)
                            .jvmFlags(ARCHIVE_FLAG + each)
                            .process(folder)
                            .directory(folder.toFile())
                            .redirectInput(input)
                            .redirectError(ProcessBuilder.Redirect.DISCARD)
                            .start());
        }
        assertThat(servers).allSatisfy((each, server) -> {
            String out = new String(Uncheck.get(server.getInputStream()::readAllBytes), UTF_8);
            assertThat(server.onExit().join().exitValue()).isZero();
            assertThat(Json.tree(out)).isEqualTo(Json.tree("{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{}}"));
        });
    }
}
