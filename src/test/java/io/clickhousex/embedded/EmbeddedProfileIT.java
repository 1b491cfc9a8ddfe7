package io.clickhousex.embedded;

import static io.clickhousex.testing.jar.Generation.CLASSIC;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clickhousex.config.input.Environment;
import io.clickhousex.core.Json;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.JarRun;
import io.clickhousex.testing.jar.JarServer;
import io.clickhousex.testing.jar.RawHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The life of an embedded profile's engine, through the JAR. */
@Embedded
class EmbeddedProfileIT {
    private static final String LIBRARY =
            EngineLibrary.locate(Environment.ofProcess(), message -> {}).toString();
    private static final String CREATE =
            "CREATE TABLE t ENGINE = MergeTree ORDER BY number AS SELECT number FROM numbers(1000)";

    @TempDir
    Path folder;

    @Test
    void aTemporaryEngineStartsOnFirstUseAndAgainAfterItsDeathAndLeavesNothing() throws IOException {
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        try (RawHost host = RawHost.start(writable("chdb://").jvmFlags("-Djava.io.tmpdir=" + temporary))) {
            assertThat(host.process().children()).isEmpty();
            call(host, "run_command", CREATE);
            assertThat(call(host, "run_query", "SELECT sum(number) FROM t")).contains("499500");
            JsonNode id = host.send(
                    host.toolCall(CLASSIC, "run_query", Map.of("sql", "SELECT sleepEachRow(0.1) FROM numbers(29)")));
            Eventually.holds(
                    "the query runs",
                    () -> call(host, "run_query", "SELECT query FROM system.processes")
                            .contains("sleepEachRow"));
            kill(host.process().children().findFirst().orElseThrow());
            assertThat(RawHost.text(host.reply(id).path("result"))).contains("stopped answering", "starts empty");
            assertThat(call(host, "run_query", "EXISTS t")).contains("result\\r\\n0");
            assertThat(host.endInput()).isZero();
        }
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void aLastingFolderSurvivesAKillAndRefusesASecondProcess() {
        Path data = folder.resolve("new/db");
        try (RawHost first = RawHost.start(writable("chdb://" + data));
                RawHost second = RawHost.start(launch("chdb://" + data))) {
            call(first, "run_command", CREATE);
            assertThat(call(second, "run_query", "SELECT 1")).contains("Another engine is using " + data);
            call(first, "run_command", "INSERT INTO t VALUES (500)");
            kill(first.process().children().findFirst().orElseThrow());
            kill(first.process());
            assertThat(call(second, "run_query", "SELECT sum(number) FROM t")).contains("500000");
        }
        // The stored format: ClickHouse's own data path, with nothing of ours in it or around it.
        assertThat(data.resolve("metadata/default/t.sql")).content().contains("ENGINE = MergeTree");
        assertThat(data.resolve("store")).isNotEmptyDirectory();
    }

    @Test
    void aFilesTimesStayAsWrittenInAnyZone() throws IOException {
        Files.writeString(folder.resolve("clock.csv"), "id,at\n1,2026-03-08 02:30:00\n");
        try (RawHost host = RawHost.start(launch("chdb://?files=" + folder).env("TZ", "America/New_York"))) {
            assertThat(call(host, "run_query", "SELECT at FROM 'clock.csv'"))
                    .contains("2026-03-08 02:30:00")
                    .doesNotContain("notes");
        }
    }

    @Test
    void aSnapshotHoldsAFileReadAsIntended() throws IOException {
        Files.writeString(
                folder.resolve("saved.csv"), Character.toString(0xFEFF) + "Sales\r\nid;n\r\n1;5\r\n2;7\r\n\r\n");
        try (RawHost host = RawHost.start(launch("chdb://?files=" + folder))) {
            String result = RawHost.text(
                    host.call(CLASSIC, "run_query", Map.of("sql", "SELECT * FROM 'saved.csv'", "snapshot", true)));
            assertThat(result).contains("semicolons");
            String uri = Json.tree(result).path("snapshot_uri").asText();
            assertThat(host.ask(host.request(CLASSIC, "resources/read", Map.of("uri", uri)))
                            .findPath("text")
                            .asText())
                    .isEqualTo("id,n\r\n1,5\r\n2,7\r\n");
        }
    }

    /** The JAR is given no locale. */
    @Test
    void foldersAndFilesMayHaveAnyName() throws IOException {
        Path files = Files.createDirectory(Environment.literalPath(folder + "/données 表"));
        Files.writeString(files.resolve(Environment.literalPath("été.csv")), "n;m\n1;2\n");
        Files.createSymbolicLink(
                files.resolve(Environment.literalPath("é.txt")), Files.writeString(folder.resolve("outside.txt"), "1"));
        try (RawHost host =
                RawHost.start(launch("chdb://?files=" + folder + "/données 表").env("MCP_CLICKHOUSE_TOOLSETS", "all"))) {
            assertThat(call(host, "run_query", "SELECT * FROM 'été.csv'")).contains("1,2", "'été.csv' was read");
            assertThat(call(host, "run_query", "SELECT * FROM 'é.txt'")).contains("the link é.txt");
            assertThat(RawHost.text(host.call(CLASSIC, "describe_schema", Map.of())))
                    .contains("'été.csv' file");
        }
    }

    @Test
    void theFirstFetchReportsProgressAndDoesNotCountAgainstTheQuery() throws IOException {
        Path npm = Files.writeString(
                folder.resolve("npm"), "#!/bin/sh\n/bin/sleep 2; echo 'no registry today' >&2; exit 1\n");
        Files.setPosixFilePermissions(npm, PosixFilePermissions.fromString("rwx------"));
        try (RawHost host = RawHost.start(withoutLibrary().env("MCP_CLICKHOUSE_QUERY_COMMAND_TIMEOUT_SECONDS", "1"))) {
            ObjectNode request = host.toolCall(CLASSIC, "run_query", Map.of("sql", "SELECT 1"));
            request.withObject("/params/_meta").put("progressToken", "p");
            JsonNode id = host.send(request);
            host.take(message -> message.at("/params/message").asText().startsWith("Downloading the embedded engine"));
            assertThat(RawHost.text(host.reply(id).path("result"))).contains("no registry today", "CHDB_LIBRARY_PATH");
        }
    }

    @Test
    void withoutNpmTheErrorSaysWhatToDoAndOtherProfilesWork() {
        try (RawHost host = RawHost.start(withoutLibrary()
                .env(
                        "MCP_CLICKHOUSE_PROFILES_SERVER_DSN",
                        TestClickHouse.shared().dsn(Login.ADMIN)))) {
            assertThat(call(host, "run_query", "SELECT 1"))
                    .contains("npm, which is not on the PATH", "Install Node.js");
            assertThat(RawHost.text(
                            host.call(CLASSIC, "run_query", Map.of("sql", "SELECT 6 * 7", "profile", "server"))))
                    .contains("42");
        }
    }

    @Test
    void engineInstallChecksThatTheEngineStarts() {
        JarRun ready = JarRun.of(launch("").arguments("engine", "install"), folder);
        assertThat(ready.out()).startsWith("ClickHouse 26.").contains(LIBRARY);
        assertThat(ready.exitCode()).isZero();
        JarRun windows =
                JarRun.of(withoutLibrary().jvmFlags("-Dos.name=Windows 11").arguments("engine", "install"), folder);
        assertThat(windows.err()).contains("no build for Windows 11", "WSL").hasLineCount(1);
        assertThat(windows.exitCode()).isEqualTo(1);
    }

    @Test
    void theDoctorSaysWhatEachProfileCanReach() {
        JarRun run = JarRun.of(
                launch("chdb://?max_memory=1G&files=" + folder)
                        .env("MCP_CLICKHOUSE_PROFILES_OPEN_DSN", "chdb://?files=/")
                        .env("MCP_CLICKHOUSE_PROFILES_OPEN_ALLOW_WRITE", "true")
                        .arguments("doctor"),
                folder);
        assertThat(run.out())
                .contains(
                        "reads are held to " + folder,
                        "max_memory is 1024 MiB",
                        "run_command may read and write whatever this user can")
                .doesNotContain("CREATE USER", "Warning", "127.0.0.1");
        assertThat(run.exitCode()).isZero();
    }

    private static String call(RawHost host, String tool, String sql) {
        return RawHost.text(host.call(CLASSIC, tool, Map.of("sql", sql)));
    }

    private static void kill(ProcessHandle process) {
        process.destroyForcibly();
        Eventually.holds("it is gone", () -> !process.isAlive());
    }

    private static JarServer.Builder launch(String dsn) {
        return JarServer.builder().env("MCP_CLICKHOUSE_DSN", dsn).env(EngineLibrary.PATH_VARIABLE, LIBRARY);
    }

    private static JarServer.Builder writable(String dsn) {
        return launch(dsn).env("MCP_CLICKHOUSE_ALLOW_WRITE", "true");
    }

    private JarServer.Builder withoutLibrary() {
        return JarServer.builder().env("MCP_CLICKHOUSE_DSN", "chdb://").env("PATH", folder.toString());
    }
}
