package io.clickhousex.setup;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostObstacleTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            GEMINI_CLI | {"mcp": {"allowed": ["other"]}}                    | mcp.allowed does not name it
            GEMINI_CLI | {"mcp": {"excluded": ["clickhouse"]}}              | mcp.excluded names it
            OPENCODE   | {"mcp": {"clickhouse": {"enabled": false}}}        | its 'enabled' is false
            CODEX      | [mcp_servers.clickhouse]\\nenabled = false          | its 'enabled' is false
            CURSOR     | {"mcpServers": {"clickhouse": {"disabled": true}}} | its 'disabled' is true
            """)
    void aSettingThatSwitchesTheEntryOffIsNamed(KnownHost host, String file, String cause) throws Exception {
        assertThat(screenAfterWriting(host, file)).contains("may not start 'clickhouse', because " + cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GEMINI_CLI | {"mcp": {"allowed": ["clickhouse"], "excluded": ["other"]}}
            GEMINI_CLI | {"mcp": {"allowed": []}}
            OPENCODE   | {"mcp": {"clickhouse": {"enabled": true}, "other": {"enabled": false}}}
            """)
    void aSettingThatLeavesItOnIsNot(KnownHost host, String file) throws Exception {
        assertThat(screenAfterWriting(host, file)).contains("Wrote").doesNotContain("may not start");
    }

    private String screenAfterWriting(KnownHost host, String file) throws Exception {
        SetupSession session = new SetupSession(home);
        session.host = host;
        session.mayConnect = false;
        SetupSession.write(session.hostFile(), file.translateEscapes());
        session.answering().write();
        return session.screen();
    }
}
