package io.clickhousex.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.config.input.Environment;
import io.clickhousex.config.setting.DestructiveMode;
import io.clickhousex.config.setting.LoginMode;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.config.setting.ServerSettings;
import io.clickhousex.config.setting.Toolset;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.JarServer;
import io.modelcontextprotocol.spec.McpSchema.ReadResourceRequest;
import io.modelcontextprotocol.spec.McpSchema.TextResourceContents;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Release 0.1.0 ran with this configuration, and wrote the snapshot and the database. Never make them anew. */
class ReleasedDataIT {
    private static final Path DATA = Path.of("src/test/resources/release-0.1.0");
    private static final String SNAPSHOT = "a07a3e2ec2aa17718ff797f7e937b42a";
    private static final String ORDERS = """
            id,day,price,note,tags\r
            1,2025-01-02,13.25,"Café, ""two""
            lines","['a','b']"\r
            2,2025-01-03,0.1,\\N,[]\r
            18446744073709551615,2025-02-01,-7,,['日本']\r
            """;

    @TempDir
    private Path home;

    @BeforeEach
    void restoreTheHomeFolder() throws IOException {
        restore("config.json", ".config/mcp-clickhousex");
        restore(SNAPSHOT + ".csv", "snapshots");
        Files.writeString(home.resolve("staging.password"), "from a file\n");
        try (var tar =
                new TarArchiveInputStream(new GZIPInputStream(Files.newInputStream(DATA.resolve("database.tar.gz"))))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                Path target = home.resolve(entry.getName());
                if (entry.isDirectory()) {
                    Files.createDirectories(target);
                } else if (entry.isSymbolicLink()) {
                    Files.createSymbolicLink(target, Path.of(entry.getLinkName()));
                } else {
                    Files.copy(tar, target);
                }
            }
        }
    }

    @Test
    void everyValueOfTheConfigurationIsRead() {
        Config config = Config.load(new Environment(Map.of("HOME", home.toString())), Optional.empty());

        assertThat(config.warnings()).isEmpty();
        assertThat(config.profiles()).extracting(Profile::name).containsExactly("default", "staging");
        Profile usual = config.profile("default");
        assertThat(usual.dsn().embedded().orElseThrow().maxMemory()).contains(1L << 30);
        assertThat(usual.get(ProfileSettings.DESCRIPTION)).contains("Café orders");
        assertThat(usual.get(ProfileSettings.QUERY_MAX_ROWS)).isEqualTo(200);
        assertThat(usual.get(ProfileSettings.QUERY_TIMEOUT)).isEqualTo(45);
        assertThat(usual.get(ProfileSettings.QUERY_MAX_CHARS)).isEqualTo(30_000);
        assertThat(usual.get(ProfileSettings.SNAPSHOT_MAX_ROWS)).isEqualTo(20_000);
        assertThat(usual.get(ProfileSettings.SNAPSHOT_TIMEOUT)).isEqualTo(200);
        assertThat(usual.get(ProfileSettings.ALLOW_WRITE)).isTrue();
        assertThat(usual.get(ProfileSettings.WRITE_TIMEOUT)).isEqualTo(90);
        assertThat(usual.get(ProfileSettings.MAX_CONCURRENT_QUERIES)).isEqualTo(4);
        assertThat(usual.get(ProfileSettings.MAX_SCAN_ROWS)).contains(5_000_000L);
        assertThat(usual.get(ProfileSettings.DESTRUCTIVE)).isEqualTo(DestructiveMode.REFUSE);
        assertThat(usual.get(ProfileSettings.EXPORT_DIR)).contains(home.resolve("reports"));
        assertThat(usual.get(ProfileSettings.EXPORT_MAX_BYTES)).isEqualTo(1_000_000);
        assertThat(usual.get(ProfileSettings.EXPORT_KEEP_DAYS)).isEmpty();
        assertThat(config.profile("staging").get(ProfileSettings.CREDENTIALS)).isEqualTo(LoginMode.CALLER);
        Dsn staging = config.profile("staging").dsn();
        assertThat(staging).hasToString("https://staging.example.test:8443/sales");
        assertThat(staging.user()).isEqualTo("ann@org");
        assertThat(staging.password()).isEqualTo("from a file");
        assertThat(staging.options().roles()).containsExactly("reader");
        assertThat(staging.settings()).isEqualTo(Map.of("max_threads", "4"));
        assertThat(config.get(ServerSettings.TOOLSETS)).containsExactlyInAnyOrder(Toolset.SCHEMA, Toolset.EXPORT);
        assertThat(config.snapshotDir()).isEqualTo(home.resolve("snapshots"));
        assertThat(config.get(ServerSettings.HTTP_PORT)).isEqualTo(8111);
        assertThat(config.get(ServerSettings.HTTP_ALLOWED_HOSTS)).containsExactly("mcp.example.test", "localhost:*");
    }

    @Test
    @Embedded
    void theSnapshotAndTheDatabaseOpenWhole() {
        try (JarServer server = JarServer.builder()
                .home(home)
                .env("CHDB_LIBRARY_PATH", TestClickHouse.library().toString())
                .start()) {
            var snapshot = server.client()
                    .readResource(ReadResourceRequest.builder("chx://snapshots/" + SNAPSHOT)
                            .build());
            assertThat(((TextResourceContents) snapshot.contents().get(0)).text())
                    .isEqualTo(ORDERS);

            assertThat(data(server, "SELECT * FROM orders ORDER BY id")).isEqualTo(ORDERS);
            assertThat(data(server, "SELECT * FROM revenue")).isEqualTo("total\r\n6.35\r\n");
            assertThat(data(server, "SELECT * FROM default.notes")).isEqualTo("text\r\nkept\r\n");

            server.reply("run_command", Map.of("sql", "INSERT INTO orders (id, price) VALUES (3, 1)"));
            assertThat(data(server, "SELECT * FROM revenue")).isEqualTo("total\r\n7.35\r\n");
        }
    }

    private static String data(JarServer server, String sql) {
        return server.reply("run_query", Map.of("sql", sql)).field("data");
    }

    private void restore(String name, String folder) throws IOException {
        Files.write(
                Files.createDirectories(home.resolve(folder)).resolve(name), Files.readAllBytes(DATA.resolve(name)));
    }
}
