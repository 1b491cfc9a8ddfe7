package io.clickhousex.installed;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.jar.JarRun;
import io.clickhousex.testing.jar.RawHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** These forms have neither npm nor a cached engine to fall back on. They are built with {@code -Dengine}. */
@Tag("installed")
@Tag("full-form")
class FullFormIT {
    @TempDir
    private Path home;

    @ParameterizedTest
    @EnumSource(names = {"FULL_ARCHIVE", "FULL_BUNDLE"})
    void theDemoRunsWithoutADownload(InstalledForm form) throws IOException {
        JarRun run = JarRun.of(form.launch().arguments("demo"), home);

        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.out()).contains("Every reply was as expected");
        assertThat(home.resolve(".cache/mcp-clickhousex/engine")).doesNotExist();
    }

    @Test
    void aBundlesFolderStandsBesideTheConnectionThatSetupSaved() throws IOException {
        Path config =
                Files.createDirectories(home.resolve(".config/mcp-clickhousex")).resolve("config.json");
        Files.writeString(config, "{\"profiles\": {\"default\": {\"dsn\": \"none\"}}}");
        Path files = Files.createDirectory(home.resolve("data"));
        Files.writeString(files.resolve("a.csv"), "n\n40\n2\n");
        try (RawHost host = RawHost.start(InstalledForm.FULL_BUNDLE
                .launchWith(Map.of("files", files.toString()))
                .env("HOME", home.toString()))) {
            assertThat(InstalledServingIT.query(host, Map.of("sql", "SELECT sum(n) FROM 'a.csv'", "profile", "files")))
                    .contains("42");
        }
    }

    @Test
    void aBundleThatIsGivenOnlyAFolderQueriesItsFiles() throws IOException {
        Files.writeString(home.resolve("a.csv"), "n\n40\n2\n");
        try (RawHost host = RawHost.start(InstalledForm.FULL_BUNDLE.launchWith(Map.of("files", home.toString())))) {
            assertThat(InstalledServingIT.query(host, Map.of("sql", "SELECT sum(n) FROM 'a.csv'")))
                    .contains("42");
            assertThat(host.endInput()).isZero();
        }
    }
}
