package io.clickhousex.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.UserException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigFileTest {
    private static final String CLEAN = """
            {"profiles": {"prod": {
              "dsn": "http://db.test/a", "description": "Café", "query_max_rows": 7, "allow_write": true
            }}}
            """;
    private static final Map<String, String> VARIABLES = Map.of("MCP_CLICKHOUSE_DSN", "http://variable.test");

    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsAFileAsEditorsSaveIt(Charset charset) throws IOException {
        for (String text : new String[] {CLEAN, "\uFEFF" + CLEAN.replace("\n", "\r\n")}) {
            assertSameAsClean(ConfigLoader.load(home, text.getBytes(charset), Map.of()));
        }
    }

    @Test
    void readsAWholeNumberWithAPoint() throws IOException {
        assertSameAsClean(ConfigLoader.load(home, CLEAN.replace("7", "7.0")));
    }

    @Test
    void readsAFileAsPeopleTypeIt() throws IOException {
        assertSameAsClean(ConfigLoader.load(home, """
                // Connections
                {"Profiles": {"PROD": { /* live */
                  "DSN": "http://db.test/a", # primary
                  description: 'Café', "Query_Max_Rows": "7", "allow_write": "Yes", "password_file": null,
                },},}
                """));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                   | holds no JSON object
            []                                   | holds no JSON object
            {"dsn": "http://db.test"}            | no key "profiles"
            {"profiles": []}                     | "profiles" is not an object at line 1, column 14
            {"profiles": {"a": {}}} {}           | Text follows the closing brace at line 1, column 25
            {"profiles": {"a": {}                | Invalid JSON at line 1
            {"profiles": {"a": {} "b": {}}}      | Invalid JSON at line 1, column 23
            {"profiles": {"a": {"dsn": “x”}}}    | straight quotes
            {"profiles": {"a": {"dsn": "C:\\x"}}} | doubled backslashes
            """)
    void anUnusableFileIsSkippedWhole(String json, String cause) throws IOException {
        assertSkipped(ConfigLoader.load(home, json.getBytes(UTF_8), VARIABLES), cause);
    }

    @Test
    void aLegacyEncodingIsReportedAndNotMisread() throws IOException {
        assertSkipped(ConfigLoader.load(home, CLEAN.getBytes(ISO_8859_1), VARIABLES), "at line 2");
    }

    @Test
    void anUnreadableOrHugeFileIsSkipped() throws IOException {
        assertSkipped(ConfigLoader.load(home, (CLEAN + " ".repeat(1 << 20)).getBytes(UTF_8), VARIABLES), "over 1 MiB");
        Files.delete(ConfigLoader.file(home));
        Files.createDirectory(ConfigLoader.file(home));
        assertSkipped(ConfigLoader.load(home, VARIABLES), "folder");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "query_max_rows": 7 | "query_max_rows": 7, "query_max_row": {"a": 1} | 'query_max_row' of profile 'prod', ignored. The nearest is query_max_rows
            "query_max_rows": 7 | "query_max_rows": 1, "QUERY_MAX_ROWS": 7       | query_max_rows of profile 'prod' is given twice
            "query_max_rows": 7 | "query_max_rows": 7, "query_max_chars": [1]    | query_max_chars of profile 'prod' is not a positive integer
            "prod":             | "my_db": {"dsn": "http://x.test"}, "prod":     | profile 'my_db' is skipped, because a name is letters and digits
            "prod":             | "test": "http://x.test", "prod":               | profile 'test' is skipped, because it is not an object
            "prod":             | "Prod": {}, "prod":                            | profile 'prod' is given twice
            "profiles":         | "version": [1], "profiles":                    | unknown key 'version'
            """, quoteCharacter = '`')
    void oneBadEntryGetsOneWarningAndTheRestIsUsed(String from, String to, String cause) throws IOException {
        Config config = ConfigLoader.load(home, CLEAN.replace(from, to));

        assertThat(config.warnings()).singleElement().asString().contains("config.json", cause);
        assertValues(config);
    }

    @Test
    void aNamedFileReplacesTheUsualOne() throws IOException {
        ConfigLoader.load(home, "{\"profiles\": {\"usual\": {}}}");
        Path file = Files.writeString(home.resolve("named.json"), CLEAN);

        assertSameAsClean(loadNamed(file));
        assertSameAsClean(loadNamed(Path.of("~/named.json")));
    }

    @Test
    void aNamedFileThatCannotBeUsedIsAnError() throws IOException {
        Path file = home.resolve("named.json");
        assertThatThrownBy(() -> loadNamed(file))
                .isInstanceOf(UserException.class)
                .hasMessageContainingAll("named.json", "does not exist");
        Files.writeString(file, "{");
        assertThatThrownBy(() -> loadNamed(file))
                .isInstanceOf(UserException.class)
                .hasMessageContaining("Invalid JSON");
    }

    private Config loadNamed(Path file) {
        return Config.load(ConfigLoader.environment(home, Map.of()), Optional.of(file));
    }

    private static void assertSkipped(Config config, String cause) {
        assertThat(config.warnings()).singleElement().asString().contains("config.json: skipped", cause);
        assertThat(config.profiles())
                .extracting(profile -> profile.dsn().host())
                .containsExactly("variable.test");
    }

    private static void assertSameAsClean(Config config) {
        assertThat(config.warnings()).isEmpty();
        assertValues(config);
    }

    private static void assertValues(Config config) {
        Profile prod = config.profile("prod");
        assertThat(config.profiles()).extracting(Profile::name).containsExactly("default", "prod");
        assertThat(prod.dsn()).hasToString("http://db.test:8123/a");
        assertThat(prod.get(ProfileSettings.DESCRIPTION)).contains("Café");
        assertThat(prod.get(ProfileSettings.QUERY_MAX_ROWS)).isEqualTo(7);
        assertThat(prod.get(ProfileSettings.ALLOW_WRITE)).isTrue();
    }
}
