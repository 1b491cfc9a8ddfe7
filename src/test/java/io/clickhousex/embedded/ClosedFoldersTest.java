package io.clickhousex.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.config.setting.ServerSettings;
import io.clickhousex.http.ExposedFolders;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A remote caller reads a profile's files, but not the snapshots, exports and approvals among them. */
@Embedded
class ClosedFoldersTest {
    @TempDir
    static Path folder;

    private static ToolCaller tools;

    @BeforeAll
    static void start() throws IOException {
        for (String name : List.of(
                "kept/snapshots/theirs.csv", "kept/snapshots/approvals/key", "out/theirs.csv", "kept/open.csv")) {
            Files.createDirectories(folder.resolve(name).getParent());
            Files.writeString(
                    folder.resolve(name), "word,n\n" + (name.contains("open") ? "public" : "private") + ",1\n");
        }
        Files.createSymbolicLink(folder.resolve("link.csv"), Path.of("out/theirs.csv"));
        Files.createSymbolicLink(folder.resolve("door"), Path.of("kept/snapshots"));
        tools = remote("chdb://?files=" + folder, false);
    }

    @AfterAll
    static void stop() {
        tools.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM 'out/theirs.csv'",
                "SELECT * FROM `out/theirs.csv`",
                "SELECT * FROM 'out/missing.csv'",
                "SELECT * FROM 'out'",
                "SELECT * FROM file('kept/snapshots/approvals/key', RawBLOB)",
                "SELECT * FROM file('kept/../out/theirs.csv')",
                "SELECT * FROM '*/*.csv'",
                "SELECT * FROM '{out,x}/theirs.csv'",
                "SELECT _path FROM file('kept/**', One)",
                "SELECT * FROM 'link.csv'",
                "SELECT * FROM '*.csv'",
                "SELECT * FROM 'door/theirs.csv'",
                "SELECT ('private', 1) IN `out/theirs.csv`",
                "SELECT * FROM view(SELECT * FROM 'out/theirs.csv')",
                "SELECT * FROM file('out/a.tar :: b.csv')",
                "SELECT * FROM url('file://$/out/theirs.csv')",
                "DESCRIBE 'out/theirs.csv'"
            })
    void everyWayToReadAClosedFolderIsRefused(String sql) {
        assertThat(tools.error("run_query", Map.of("sql", sql.replace("$", folder.toString()))))
                .contains("keeps to itself");
    }

    @Test
    void onlyFilesOutsideClosedFoldersAreReadAndListed() {
        assertThat(tools.call("run_query", Map.of("sql", "SELECT word FROM 'kept/*.csv'"))
                        .field("data"))
                .isEqualTo("word\r\npublic\r\n");
        assertThat(tools.call("describe_schema", Map.of()).lines("tables"))
                .containsExactly("'kept/open.csv' file 16 B");
        assertThat(tools.call("describe_schema", Map.of("search", "theirs link"))
                        .lines("matches"))
                .noneMatch(line -> line.contains(".csv"));
        assertThat(tools.error("describe_schema", Map.of("table", "out/theirs.csv")))
                .contains("keeps to itself");
    }

    @Test
    void foldersStayClosedWhenTheProfileOpensTheRoot() {
        try (ToolCaller root = remote("chdb://?files=/&cwd=" + folder, false)) {
            assertThat(root.call("run_query", Map.of("sql", "SELECT word FROM 'kept/open.csv'"))
                            .field("data"))
                    .contains("public");
            for (String from :
                    List.of("'out/theirs.csv'", "'" + folder + "/door/*'", "file(concat('out/', 'theirs.csv'))")) {
                assertThat(root.error("run_query", Map.of("sql", "SELECT * FROM " + from)))
                        .contains("refused");
            }
        }
        try (ToolCaller writer = remote("chdb://?files=/", true);
                ToolCaller inside = remote("chdb://?files=" + folder.resolve("door/approvals"), false)) {
            assertThat(writer.error("run_query", Map.of("sql", "SELECT 1"))).contains("Turn allow_write off");
            assertThat(inside.error("run_query", Map.of("sql", "SELECT * FROM file('key', RawBLOB)")))
                    .contains("keeps to itself");
        }
    }

    @Test
    void aStoredViewOverFilesKeepsTheProfileFromStarting(@TempDir Path database) {
        try (ToolCaller local = new ToolCaller("chdb://" + database + "?files=/", Map.of("allow_write", "true"))) {
            local.call(
                    "run_command", Map.of("sql", "CREATE VIEW peek AS SELECT * FROM file('" + folder + "/out/*.csv')"));
        }
        try (ToolCaller served = remote("chdb://" + database + "?files=" + folder, false)) {
            assertThat(served.error("run_query", Map.of("sql", "SELECT * FROM peek")))
                    .contains("peek.sql", "may open files");
        }
    }

    @Test
    void aProfileThatWritesIsServedOnlyWhereAllCallersAreOne() {
        Profile writer = Profile.of(Profile.DEFAULT_NAME, Map.of("dsn", "chdb://", "allow_write", "true"));
        Profile logins =
                Profile.of("logins", Map.of("dsn", TestClickHouse.shared().dsn(), "credentials", "caller"));
        Map<String, Object> write =
                Map.of("sql", "CREATE TABLE x ENGINE = Memory AS SELECT * FROM file('" + folder + "/out/*.csv')");
        for (Config many : List.of(
                Config.of(List.of(writer, logins)),
                Config.of(List.of(writer)).with(ServerSettings.HTTP_OAUTH_ISSUER, "https://id.example.com"))) {
            try (ToolCaller served = new ToolCaller(ExposedFolders.close(many))) {
                assertThat(served.error("run_command", write)).contains("Turn allow_write off");
            }
        }
        try (ToolCaller single = remote("chdb://", true)) {
            single.call("run_command", write);
            assertThat(single.call("run_query", Map.of("sql", "SELECT n FROM x"))
                            .field("data"))
                    .isEqualTo("n\r\n1\r\n");
        }
    }

    private static ToolCaller remote(String dsn, boolean writes) {
        Profile profile = Profile.of(
                Profile.DEFAULT_NAME,
                Map.of("dsn", dsn, "export_dir", folder + "/out", "allow_write", String.valueOf(writes)));
        return new ToolCaller(
                ExposedFolders.close(Config.of(List.of(profile)).with(ServerSettings.SNAPSHOT_DIR, folder + "/door")));
    }
}
