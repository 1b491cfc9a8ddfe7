package io.clickhousex.setup;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.embedded.EngineLibrary;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.TestClickHouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Embedded
class FirstFolderTest {
    @TempDir
    Path home;

    @Test
    void aFolderIsSavedOnceTheEngineHasStartedOnIt() throws Exception {
        SetupSession session = sessionWithACache();
        session.variables =
                Map.of(EngineLibrary.PATH_VARIABLE, TestClickHouse.library().toString());
        Files.createDirectory(home.resolve("my data"));
        session.answering("~/absent", "~/my data").write();

        assertThat(session.screen()).containsSubsequence("absent is not a folder", "connected to ClickHouse");
        assertThat(session.saved().profile(null).dsn().embedded().orElseThrow().files())
                .contains(home.resolve("my data"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"chdb://?files=~", "chdb://~/tables"})
    void aConfiguredProfileWithNeitherEngineNorNpmIsPointedToTheFullForm(String dsn) throws Exception {
        SetupSession session = sessionWithACache();
        session.variables = Map.of("MCP_CLICKHOUSE_DSN", dsn);
        session.answering().write();

        assertThat(session.screen()).containsSubsequence("Wrote", "does not work yet", "-full archive");
        assertThat(home.resolve("tables")).doesNotExist();
    }

    /** The engine needs the cache, so only the place of the class archive is blocked. */
    private SetupSession sessionWithACache() throws Exception {
        SetupSession session = new SetupSession(home);
        Files.delete(home.resolve(".cache"));
        SetupSession.write(home.resolve(".cache/mcp-clickhousex/classes"), "");
        return session;
    }
}
