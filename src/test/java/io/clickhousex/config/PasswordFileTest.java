package io.clickhousex.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.core.UserException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PasswordFileTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(strings = {" pä%41 ", " pä%41 \n", "\uFEFF pä%41 \r\n\r\n"})
    void replacesTheDsnsPasswordWithoutWhatEditorsAdd(String saved) throws IOException {
        Files.writeString(home.resolve("secret"), saved);

        assertThat(profile().dsn()).returns("u", Dsn::user).returns(" pä%41 ", Dsn::password);
    }

    @Test
    void aFileThatCannotBeUsedNeverFallsBackToTheDsnsPassword() throws IOException {
        Profile profile = profile();
        assertThatThrownBy(profile::dsn)
                .isInstanceOf(UserException.class)
                .hasMessageContainingAll("MCP_CLICKHOUSE_PASSWORD_FILE", "does not exist");

        Files.writeString(home.resolve("secret"), "new", UTF_16);
        assertThatThrownBy(profile::dsn).hasMessageContaining("Save it as UTF-8");

        Files.writeString(home.resolve("secret"), "new");
        assertThat(profile.dsn().password()).isEqualTo("new");
    }

    private Profile profile() {
        return ConfigLoader.load(
                        home,
                        Map.of(
                                "MCP_CLICKHOUSE_DSN",
                                "http://u:old@db.test",
                                "MCP_CLICKHOUSE_PASSWORD_FILE",
                                "~/secret"))
                .profile(null);
    }
}
