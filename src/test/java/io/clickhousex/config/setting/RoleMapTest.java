package io.clickhousex.config.setting;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.config.Config;
import io.clickhousex.config.ConfigLoader;
import io.clickhousex.core.Requester;
import io.clickhousex.core.VerifiedIdentity;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoleMapTest {
    private static final Requester ANN = new Requester(
            true,
            Optional.of(new VerifiedIdentity(
                    new Requester.Subject("https://issuer.test", "u-1"),
                    Optional.of("Ann@Example.com"),
                    Set.of("Data team", "acme/data", "boss@example.com", "CN=Sales,DC=acme"),
                    Set.of("Analyst"))),
            true,
            Map.of());

    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        Data team=b, Analyst = a, Analyst=b, other=c       | a b
        {"Analyst": ["b", "a"], "CN=Sales,DC=acme": "c"}   | a b c
        ANN@example.com=a, @EXAMPLE.com=b                  | a b
        group:Data team=a, role:Analyst=b, team:Acme/Data=c | a b c
        group:boss@example.com=a                           | a
        boss@example.com=a, @ample.com=b, nn@example.com=c | ''
        group:Analyst=a, role:Data team=b, analyst=c, u-1=d | ''
        {}                                                 | ''
        """)
    void givesTheRolesOfEveryEntryThatFits(String map, String roles) {
        Config config = ConfigLoader.load(home, Map.of("MCP_CLICKHOUSE_ROLE_MAP", map));
        assertThat(config.warnings()).isEmpty();
        assertThat(String.join(" ", config.profile(null).rolesOf(ANN))).isEqualTo(roles);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Analyst",
                "Analyst=",
                "Analyst=a,b",
                "{\"Analyst\": 1}",
                "{\"Analyst\": \"a\"",
                "{\"Analyst\": [[\"a\"]]}",
                "{\"Analyst\": \"a\"} {}"
            })
    void aMapThatCannotBeReadAdmitsNobodyAndStopsARemoteServer(String map) {
        Config config = ConfigLoader.load(home, Map.of("MCP_CLICKHOUSE_ROLE_MAP", map));
        assertThat(config.profile(null).mapsRoles()).isTrue();
        assertThat(config.profile(null).rolesOf(ANN)).isEmpty();
        assertThat(config.warnings()).singleElement().asString().contains("admits nobody");
        assertThat(config.httpFaults()).singleElement().asString().contains("role_map");
    }

    @Test
    void theFileHoldsItAsAnObject() throws IOException {
        Config config = ConfigLoader.load(
                home, "{profiles: {default: {role_map: {'Analyst': ['a', 'b',], /* none */}, query_max_rows: 7}}}");
        assertThat(config.profile(null).rolesOf(ANN)).containsExactly("a", "b");
        assertThat(config.profile(null).get(ProfileSettings.QUERY_MAX_ROWS)).isEqualTo(7);
    }
}
