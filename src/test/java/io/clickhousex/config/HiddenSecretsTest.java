package io.clickhousex.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.config.setting.Setting;
import io.clickhousex.core.UserException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Wherever a password is typed, no warning, error or {@code toString} repeats it. */
class HiddenSecretsTest {
    private static final String SECRET = "hunter2";

    @TempDir
    Path home;

    @Test
    void aSecretInAnyFieldIsNeverShown() {
        for (Setting<?> setting : ProfileSettings.ALL) {
            for (String text : List.of(SECRET, "http://u:" + SECRET + "@db.test")) {
                assertHidden(ConfigLoader.load(home, Map.of(setting.variable(), text, setting.variable() + "X", text)));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'profiles': {'a': {'dsn': hunter2}}}",
                "{'profiles': {'a': {'dsn': 'http://u:hunter2@h}}}",
                "{'profiles': {'a': {'password': 'hunter2'}}}",
                "{'profiles': {'a': {'http://u:hunter2@h': 1}}}",
                "{'profiles': {'a': 'http://u:hunter2@h'}}",
                "{'profiles': {'http://u:hunter2@h': {}}}",
                "{'profiles': {}, 'http://u:hunter2@h': 1}",
                "hunter2"
            })
    void aSecretInAMistypedFileIsNeverShown(String json) throws IOException {
        Config config = ConfigLoader.load(home, json);

        assertThat(config.warnings()).isNotEmpty();
        assertHidden(config);
    }

    @ParameterizedTest
    @ValueSource(strings = {"password=", "access_token=", "proxy_path=", "x=", "http_proxy=http://p.test:", "verify="})
    void aSecretInADsnOptionIsNeverShown(String option) {
        assertHidden(ConfigLoader.load(home, Map.of("MCP_CLICKHOUSE_DSN", "http://db.test?" + option + SECRET)));
    }

    /**
     * A piece of the password that was taken for the host would also be sent to a name server. Options' names are not
     * among the pieces: {@code http://u:1?role=a@b} is a well-formed DSN of the host {@code u}.
     */
    @Test
    void aPasswordThatWasNotEncodedIsNeverShown() {
        Random random = new Random(1);
        List<String> pieces =
                List.of(SECRET, SECRET, "1", "@", "@", ":", "/", "?", "?", "#", "&", "=", "%", "a=", "://");
        for (int round = 0; round < 3_000; round++) {
            StringBuilder password = new StringBuilder();
            random.ints(1 + random.nextInt(6), 0, pieces.size()).forEach(index -> password.append(pieces.get(index)));
            String text = "http://u:" + password + "@db.test/db";
            try {
                assertThat(Dsn.parse(text)).as(text).hasToString("http://db.test:8123/db");
            } catch (UserException refused) {
                assertThat(refused).hasMessageNotContaining(SECRET);
            }
        }
    }

    private static void assertHidden(Config config) {
        assertThat(config.warnings().toString()).doesNotContain(SECRET);
        for (Profile profile : config.profiles()) {
            try {
                Dsn dsn = profile.dsn();
                assertThat(profile + " " + dsn + " " + dsn.options()).doesNotContain(SECRET);
            } catch (UserException refused) {
                assertThat(refused).hasMessageNotContaining(SECRET).hasNoCause();
            }
        }
    }
}
