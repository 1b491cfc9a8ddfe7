package io.clickhousex.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import io.clickhousex.core.UserException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class EntryMergerTest {
    private static final InstalledJar INSTALLED = new InstalledJar(Path.of("/java"), Path.of("/a.jar"));
    private static final HostEntry PLAIN = new HostEntry(INSTALLED, List.of(), List.of(), List.of());
    private static final HostEntry WITH_VARIABLE = new HostEntry(INSTALLED, List.of(), List.of(), List.of("V"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CLAUDE_CODE | {"mcpServers":{"clickhouse":{"type":"stdio","command":"/java","args":["-jar","/a.jar"],"env":{"V":"${V:-}"}}}}
            CLAUDE_DESKTOP | {"mcpServers":{"clickhouse":{"command":"/java","args":["-jar","/a.jar"]}}}
            CURSOR | {"mcpServers":{"clickhouse":{"type":"stdio","command":"/java","args":["-jar","/a.jar"],"env":{"V":"${env:V}"}}}}
            VSCODE | {"servers":{"clickhouse":{"type":"stdio","command":"/java","args":["-jar","/a.jar"],"env":{"V":"${env:V}"}}}}
            GEMINI_CLI | {"mcpServers":{"clickhouse":{"command":"/java","args":["-jar","/a.jar"],"env":{"V":"${V:-}"}}}}
            CODEX | {"mcp_servers":{"clickhouse":{"command":"/java","args":["-jar","/a.jar"],"env_vars":["V"]}}}
            OPENCODE | {"mcp":{"clickhouse":{"type":"local","command":["/java","-jar","/a.jar"],"environment":{"V":"{env:V}"}}}}
            """)
    void eachHostGetsItsOwnForm(KnownHost host, String expected) {
        assertThat(merged("", host, WITH_VARIABLE)).isEqualTo(Json.tree(expected));
    }

    @ParameterizedTest
    @EnumSource
    void aSecondMergeChangesNothing(KnownHost host) {
        String once = EntryMerger.into("", host, WITH_VARIABLE);
        assertThat(EntryMerger.into(once, host, WITH_VARIABLE)).isEqualTo(once);
    }

    @ParameterizedTest
    @EnumSource
    void anOddPathStaysText(KnownHost host) {
        String jar = "/a \"b\"/c\\d/é表😀#$1]\n.jar";
        HostEntry odd = new HostEntry(INSTALLED, List.of(), List.of(jar), List.of());
        assertThat(merged(EntryMerger.into("", host, PLAIN), host, odd).toString())
                .contains(Json.write(jar));
    }

    @Test
    void commentsLayoutByteOrderMarkAndLineEndsAreKept() {
        String before = """
                \uFEFF// mine
                {
                \t"servers": {
                \t\t"other": {"command": "é"} // the last, with no comma
                \t},
                \t"inputs": [1.10, 1e400,],
                }
                """;
        String after = """
                \uFEFF// mine
                {
                \t"servers": {
                \t\t"other": {"command": "é"}, // the last, with no comma
                \t\t"clickhouse": {
                \t\t\t"type": "stdio",
                \t\t\t"command": "/java",
                \t\t\t"args": [
                \t\t\t\t"-jar",
                \t\t\t\t"/a.jar"
                \t\t\t]
                \t\t}
                \t},
                \t"inputs": [1.10, 1e400,],
                }
                """;
        assertThat(EntryMerger.into(before.replace("\n", "\r\n"), KnownHost.VSCODE, PLAIN))
                .isEqualTo(after.replace("\n", "\r\n"));
    }

    @ParameterizedTest
    @ValueSource(strings = {" \r\n", "\uFEFF", "// only this", "{}", "{/* , */}", "{\"servers\":null}", "{\"a\":1,}"})
    void aFileWithNoServersGetsOne(String text) {
        assertThat(merged(text, KnownHost.VSCODE, PLAIN)
                        .at("/servers/clickhouse/command")
                        .asText())
                .isEqualTo("/java");
    }

    @Test
    void addingAnEntryOnlyInsertsWhateverTheLayout() {
        List<String> tokens = List.of(("{ \"a\" : { \"servers\" : { } } , \"servers\" : { \"b\" : [ \"}//\" ] , "
                        + "\"c\" : -1.50 ? } , \"d\" : true ? }")
                .split(" "));
        List<String> gaps = List.of("", " ", "\n", "\r\n", "\t", "/* ,} */", "// , \"x\"\n", "/** 😀 **/");
        Random random = new Random(7);
        for (int round = 0; round < 500; round++) {
            StringBuilder text = new StringBuilder();
            for (String token : tokens) {
                text.append(token.equals("?") ? ",".repeat(random.nextInt(2)) : token);
                text.append(gaps.get(random.nextInt(gaps.size())));
            }
            assertThat(EntryMerger.into(text.toString(), KnownHost.VSCODE, PLAIN)
                            .chars()
                            .toArray())
                    .as(text.toString())
                    .containsSubsequence(text.chars().toArray());
        }
    }

    @Test
    void anEarlierEntryKeepsAllButItsCommand() {
        String before = """
                {"mcpServers": {"clickhouse": {"command": "uv", "args": ["run"], "timeout": 5, "env": {"V": "set"}}}}""";
        assertThat(merged(before, KnownHost.CLAUDE_CODE, WITH_VARIABLE).at("/mcpServers/clickhouse"))
                .isEqualTo(Json.tree("""
                        {"command": "/java", "args": ["-jar", "/a.jar"], "timeout": 5, "env": {"V": "set"},
                         "type": "stdio"}"""));
    }

    @Test
    void anUpgradeKeepsTheUsersPropertiesAndArguments() {
        String before = """
                {"mcp": {"clickhouse": {"command":
                  ["java", "-Xss1m", "-Da=b", "-jar", "/old/mcp-clickhousex-0.0.9.jar", "--config", "/c.json"]}}}""";
        assertThat(merged(before, KnownHost.OPENCODE, PLAIN).at("/mcp/clickhouse/command"))
                .map(JsonNode::asText)
                .containsExactly("/java", "-Da=b", "-jar", "/a.jar", "--config", "/c.json");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"--config\", \"/old.json\"", "\"--config=/old.json\""})
    void aNewOptionReplacesOnlyTheOptionOfTheSameName(String earlier) {
        String before = """
                {"mcp": {"clickhouse": {"command": ["java", "-jar", "/a.jar", %s, "--plugin", "/p.jar"]}}}""".formatted(earlier);
        HostEntry configured = new HostEntry(INSTALLED, List.of(), List.of("--config", "/new.json"), List.of());
        assertThat(merged(before, KnownHost.OPENCODE, configured).at("/mcp/clickhouse/command"))
                .map(JsonNode::asText)
                .containsExactly("/java", "-jar", "/a.jar", "--config", "/new.json", "--plugin", "/p.jar");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"mcp": {"servers": {}}}                                  | /mcp/servers/clickhouse
            {"mcp": {"servers": {"type": "local"}}}                   | /mcp/clickhouse
            {"mcp": {"servers": {}, "clickhouse": {}}}                | /mcp/clickhouse
            {"mcp": {"servers": {"clickhouse": {}}, "clickhouse": {}}} | /mcp/servers/clickhouse
            """)
    void openCodeKeepsTheFormThatItsFileHas(String before, String place) {
        assertThat(merged(before, KnownHost.OPENCODE, PLAIN)
                        .at(place + "/command/0")
                        .asText())
                .isEqualTo("/java");
    }

    @Test
    void tomlIsAppendedTo() {
        String before = "# mine\r\n[mcp_servers.other]\r\nwhen = 2026-01-01 # no line end";
        assertThat(EntryMerger.into(before, KnownHost.CODEX, PLAIN)).isEqualTo(before + """


                [mcp_servers.clickhouse]
                command = "/java"
                args = [
                  "-jar",
                  "/a.jar",
                ]
                """.replace("\n", "\r\n"));
    }

    @Test
    void aTomlEntryIsEditedInPlace() {
        String before = """
                [ mcp_servers."clickhouse" ] # ours
                args = [
                  "run", "]"
                ] # how
                'command'='uv' # what
                env_vars = ["W"]

                [mcp_servers.clickhouse.env]
                command = "kept"
                """;
        assertThat(EntryMerger.into(before, KnownHost.CODEX, WITH_VARIABLE)).isEqualTo("""
                [ mcp_servers."clickhouse" ] # ours
                args = [
                  "-jar",
                  "/a.jar",
                ] # how
                'command'="/java" # what
                env_vars = [
                  "W",
                  "V",
                ]

                [mcp_servers.clickhouse.env]
                command = "kept"
                """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            CLAUDE_CODE    | {"a": secret}                                   | not plain JSON
            CLAUDE_DESKTOP | {"a": "secret",}                                | trailing commas) at line 1
            CURSOR         | {"a": "secret"                                  | not JSON at line 1
            CURSOR         | {} "secret"                                     | not JSON
            CURSOR         | {"secret": 1, "secret": 2}                      | repeats a key
            CURSOR         | ["secret"]                                      | not a JSON object
            CURSOR         | {"mcpServers": ["secret"]}                      | 'mcpServers' is not an object
            CURSOR         | {"mcpServers": {"clickhouse": {"url": "secret"}}} | remote server
            CURSOR         | {"mcpServers": {"clickhouse": {"env": {"CLICKHOUSE_HOST": "secret"}}}} | --compat official
            GEMINI_CLI     | {/* fine */ "a": "secret",}                     | no trailing commas) at line 1
            GEMINI_CLI     | {"mcpServers": {"clickhouse": {"httpUrl": "secret"}}} | remote server
            CODEX          | a = secret                                      | not TOML 1.0 at line 1
            CODEX          | mcp_servers = {a = {command = "secret"}}        | cannot be edited safely
            CODEX          | mcp_servers.clickhouse.command = "secret"       | cannot be edited safely
            """)
    void aFileThatCannotBeKeptWholeIsRefusedWithoutQuotingIt(KnownHost host, String text, String cause) {
        assertThatThrownBy(() -> EntryMerger.into(text, host, PLAIN))
                .isInstanceOf(UserException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("secret");
    }

    @Test
    void aHeaderInsideAStringIsNotEdited() {
        String text = """
                note = '''
                [mcp_servers.clickhouse]
                command = "example"
                '''
                [mcp_servers.clickhouse]
                command = "uv"
                """;
        assertThatThrownBy(() -> EntryMerger.into(text, KnownHost.CODEX, PLAIN))
                .hasMessageContaining("cannot be edited safely");
    }

    private static JsonNode merged(String text, KnownHost host, HostEntry entry) {
        return host.syntax().parse(EntryMerger.into(text, host, entry).replace("\uFEFF", ""));
    }
}
