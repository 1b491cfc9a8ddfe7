package io.clickhousex.config;

import static io.clickhousex.config.setting.ProfileSettings.DESCRIPTION;
import static io.clickhousex.config.setting.ProfileSettings.QUERY_MAX_ROWS;
import static io.clickhousex.config.setting.ProfileSettings.QUERY_TIMEOUT;
import static io.clickhousex.config.setting.ProfileSettings.SNAPSHOT_MAX_ROWS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.UserException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigSourcesTest {
    @TempDir
    Path home;

    @Test
    void withNoSourceThereIsOnlyTheDefaultProfile() {
        Config config = ConfigLoader.load(home, Map.of("CLICKHOUSE_HOST", "other.test"));

        assertThat(config.warnings()).isEmpty();
        assertThat(config.profiles()).extracting(Profile::name).containsExactly("default");
        assertThat(config.profile(null).isConfigured()).isFalse();
        assertThat(config.profile(null).dsn()).isEqualTo(Dsn.parse("http://default:@localhost:8123/default"));
    }

    @Test
    void sourcesMergeFieldByFieldAndTheLaterWins() throws IOException {
        String json = """
                {"profiles": {
                  "Default": {"description": "file", "query_max_rows": 1, "snapshot_max_rows": 1},
                  "Other": {"dsn": "http://other.test", "query_max_rows": 4}}}
                """;
        Config config = ConfigLoader.load(
                home,
                json.getBytes(UTF_8),
                Map.of(
                        "MCP_CLICKHOUSE_DESCRIPTION", "",
                        "MCP_CLICKHOUSE_PROFILES_DEFAULT_SNAPSHOT_MAX_ROWS", "2",
                        "MCP_CLICKHOUSE_PROFILES_DEFAULT_QUERY_MAX_ROWS", "2",
                        "MCP_CLICKHOUSE_QUERY_MAX_ROWS", "3",
                        "MCP_CLICKHOUSE_PROFILES_OTHER_DESCRIPTION", "variable"));

        Profile merged = config.profile(null);
        assertThat(config.warnings()).isEmpty();
        assertThat(merged.get(DESCRIPTION)).contains("file");
        assertThat(merged.get(SNAPSHOT_MAX_ROWS)).isEqualTo(2);
        assertThat(merged.get(QUERY_MAX_ROWS)).isEqualTo(3);
        assertThat(merged.source(DESCRIPTION)).isEqualTo(ConfigLoader.file(home).toString());
        assertThat(merged.source(QUERY_MAX_ROWS)).isEqualTo("MCP_CLICKHOUSE_QUERY_MAX_ROWS");
        assertThat(merged.source(QUERY_TIMEOUT)).isEqualTo("default");
        assertThat(config.profile("other").get(QUERY_MAX_ROWS)).isEqualTo(4);
        assertThat(config.profile("other").get(DESCRIPTION)).contains("variable");
    }

    @Test
    void namesAreTypedInAnyCaseAndListedInLowerCase() {
        Config config = ConfigLoader.load(
                home,
                Map.of(
                        "MCP_CLICKHOUSE_PROFILES_Write_DSN", "http://write.test",
                        "MCP_CLICKHOUSE_PROFILES_WRITE_ALLOW_WRITE", "1",
                        "mcp_clickhouse_profiles_a1_dsn", "http://a1.test"));

        assertThat(config.warnings()).isEmpty();
        assertThat(config.profile(" WRITE ").get(ProfileSettings.ALLOW_WRITE)).isTrue();
        assertThat(config.profile("").name()).isEqualTo("default");
        assertThat(config.profiles()).extracting(Profile::name).containsExactly("default", "a1", "write");
        assertThatThrownBy(() -> config.profile("prod"))
                .isInstanceOf(UserException.class)
                .hasMessage("Unknown profile 'prod'. Use one of: default, a1, write.");
    }

    @ParameterizedTest
    @CsvSource({
        "MCP_CLICKHOUSE_PROFILES_MY_DB_DSN, letters and digits",
        "MCP_CLICKHOUSE_PROFILES_MY-DB_DSN, letters and digits",
        "MCP_CLICKHOUSE_PROFILES__DSN, letters and digits",
        "MCP_CLICKHOUSE_PROFILES_DSN, nearest is MCP_CLICKHOUSE_PROFILES_<NAME>_DSN",
        "MCP_CLICKHOUSE_PROFILES_ALLOW_WRITE, nearest is MCP_CLICKHOUSE_PROFILES_<NAME>_ALLOW_WRITE",
        "MCP_CLICKHOUSE_PROFILE_PROD_DSN, nearest is MCP_CLICKHOUSE_PROFILES_<NAME>_DSN",
        "MCP_CLICKHOUSE_PROFILES_PROD_DNS, nearest is MCP_CLICKHOUSE_PROFILES_PROD_DSN",
        "MCP_CLICKHOUSE_ALLOW_WRITES, nearest is MCP_CLICKHOUSE_ALLOW_WRITE",
        "MCP_CLICKHOUSE_TIMEOUT, nearest is MCP_CLICKHOUSE_QUERY_COMMAND_TIMEOUT_SECONDS",
    })
    void aMisnamedVariableIsSkippedWithOneWarning(String variable, String cause) {
        Config config = ConfigLoader.load(home, Map.of(variable, "http://db.test"));

        assertThat(config.warnings()).singleElement().asString().contains(variable, cause);
        assertThat(config.profiles()).singleElement().returns(false, Profile::isConfigured);
    }

    @Test
    void aProfileWithoutAUsableDsnFailsAlone() throws IOException {
        Config config = ConfigLoader.load(home, """
                {"profiles": {"default": {"dsn": ["x"]}, "bare": {}, "broken": {"dsn": "db.test:8123"},
                  "good": {"dsn": "http://db.test"}}}
                """);

        assertThatThrownBy(config.profile("default")::dsn).hasMessageContainingAll("'default'", "not text");
        assertThatThrownBy(config.profile("bare")::dsn)
                .hasMessageContainingAll("'bare' has no dsn", "MCP_CLICKHOUSE_PROFILES_BARE_DSN");
        assertThatThrownBy(config.profile("broken")::dsn)
                .hasMessageContainingAll("'broken'", "config.json", "must start with http://");
        assertThat(config.profile("good").dsn().host()).isEqualTo("db.test");
        assertThat(config.profiles()).extracting(Profile::isConfigured).containsExactly(true, false, true, true);
        assertThat(config.warnings()).hasSize(3);
    }

    @Test
    void profilesMadeInCodeFollowTheSameRules() {
        Profile profile = Profile.of("Demo", Map.of("query_max_rows", "5000", "dsn", "http://db.test"));
        Config config = Config.of(List.of(profile));

        assertThat(config.profiles()).extracting(Profile::name).containsExactly("default", "demo");
        assertThat(profile.get(QUERY_MAX_ROWS)).isEqualTo(1_000);
        assertThat(profile.isConfigured()).isTrue();
        assertThatThrownBy(() -> Profile.of("demo", Map.of("rows", "1"))).hasMessageContaining("rows");
    }
}
