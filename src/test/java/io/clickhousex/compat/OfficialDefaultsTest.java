package io.clickhousex.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.config.Config;
import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.config.input.Environment;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.config.setting.ServerSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the JAR could only show by using ports that are not the test's own, or by waiting. */
class OfficialDefaultsTest {
    @Test
    void threeVariablesAreEnough() {
        Config config = config("CLICKHOUSE_PORT", "");
        Dsn dsn = config.profile(null).dsn();

        assertThat(dsn).hasToString("https://db.test:8443");
        assertThat(dsn.options().verify()).isTrue();
        assertThat(dsn.options().connectTimeout()).contains(Duration.ofSeconds(30));
        assertThat(config.profile(null).get(ProfileSettings.MAX_CONCURRENT_QUERIES))
                .isEqualTo(10);
        assertThat(config.profile(null).get(ProfileSettings.ALLOW_WRITE)).isFalse();
        assertThat(config.get(ServerSettings.HTTP_HOST)).isEqualTo("127.0.0.1");
        assertThat(config.get(ServerSettings.HTTP_PORT)).isEqualTo(8000);
    }

    @ParameterizedTest
    @CsvSource({
        "CLICKHOUSE_SECURE, False, http://db.test:8123",
        "CLICKHOUSE_HOST, 2001:db8::1, https://[2001:db8::1]:8443",
        "CLICKHOUSE_HOST, [2001:db8::1], https://[2001:db8::1]:8443",
        "CLICKHOUSE_HOST, ' db_1.test ', https://db_1.test:8443"
    })
    void theAddressIsBuiltFromTheVariables(String name, String value, String address) {
        assertThat(config(name, value).profile(null).dsn()).hasToString(address);
    }

    @ParameterizedTest
    @ValueSource(strings = {"https://db.test", "db.test:8443", "db.test/path", "db.test?verify=false&", "me@db.test"})
    void aHostWithASchemePortPathOrUserIsRefused(String host) {
        assertThatThrownBy(() -> config("CLICKHOUSE_HOST", host))
                .hasMessageStartingWith("CLICKHOUSE_HOST must be a bare name");
    }

    @ParameterizedTest
    @CsvSource({"'', 35", "60, 65", "900, 300"})
    void theSocketTimeoutExceedsTheQueryTimeoutByFiveSeconds(String timeout, int seconds) {
        Dsn dsn = config("CLICKHOUSE_MCP_QUERY_TIMEOUT", timeout).profile(null).dsn();

        assertThat(dsn.options().sendReceiveTimeout()).contains(Duration.ofSeconds(seconds));
    }

    private static Config config(String name, String value) {
        Map<String, String> variables =
                new HashMap<>(Map.of("CLICKHOUSE_HOST", "db.test", "CLICKHOUSE_USER", "me", "CLICKHOUSE_PASSWORD", ""));
        variables.put(name, value);
        return new OfficialMode(new Environment(variables), Optional.empty()).config();
    }
}
