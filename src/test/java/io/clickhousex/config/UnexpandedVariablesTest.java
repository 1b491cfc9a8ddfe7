package io.clickhousex.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UnexpandedVariablesTest {
    private static final String CAUSE = "the host did not expand";

    @OwnLogins
    @ParameterizedTest
    @ValueSource(
            strings = {
                "${MY_KEY}",
                "${env:MY_KEY}",
                "${MY_KEY:-}",
                "${input:MY_KEY}",
                "{env:MY_KEY}",
                "$MY_KEY",
                "%MY_KEY%",
                "{{ MY_KEY }}",
                "x${MY_KEY}y"
            })
    void aCallNamesTheCauseAndQuotesNothing(String password) {
        assertThat(errorWith(password)).contains(CAUSE).doesNotContain("MY_KEY");
    }

    @OwnLogins
    @ParameterizedTest
    @ValueSource(strings = {"pa$$WORD", "$ecret", "a{b}", "%C3%A9"})
    void anOrdinaryWrongPasswordIsOnlyRejected(String password) {
        assertThat(errorWith(password)).contains("rejected the login").doesNotContain(CAUSE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"${MY_DSN}", "$MY_DSN", "https://${MY_HOST}/db", "https://h:${MY_PORT}", "http://%MY_HOST%/db"})
    void aDsnThatCannotBeReadNamesTheCause(String dsn) {
        assertThatThrownBy(profile(dsn)::dsn).hasMessageContaining(CAUSE).hasMessageNotContaining("MY_");
        assertThat(profile(dsn).warnings()).singleElement().asString().contains(CAUSE);
    }

    @Test
    void aPasswordThatLooksLikeAVariableIsStillUsed() {
        assertThat(profile("http://u:${real}@h").dsn().password()).isEqualTo("${real}");
        assertThat(profile("http://u:$%7Breal}@h").warnings()).isEmpty();
    }

    @Test
    void anUnexpandedVariableOutsideThePasswordGetsAWarning() {
        assertThat(profile("http://h/${MY_DATABASE}").warnings())
                .singleElement()
                .asString()
                .contains(CAUSE);
    }

    private static Profile profile(String dsn) {
        return Profile.of("default", Map.of("dsn", dsn));
    }

    private static String errorWith(String password) {
        String dsn = TestClickHouse.shared().dsn(Login.READONLY_1).replace(Login.PASSWORD, password);
        try (ToolCaller caller = new ToolCaller(dsn, Map.of())) {
            return caller.error("run_query", Map.of("sql", "SELECT 1"));
        }
    }
}
