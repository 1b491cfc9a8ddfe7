package io.clickhousex.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Other tests prove nothing unless the logins are as restricted as their names say. */
class TestClickHouseTest {
    private final TestClickHouse clickHouse = TestClickHouse.shared();

    @Test
    void passesUrlParameters() {
        assertThat(clickHouse.query("SELECT {s:String}", Map.of("param_s", "é & +")))
                .isEqualTo("é & +\n");
    }

    @Test
    void throwsOnAnErrorThatFollowsRows() {
        String sql = "SELECT repeat('x', 1000), throwIf(number = 9000, 'late') FROM numbers(9500)";
        assertThatThrownBy(() -> clickHouse.query(sql, Map.of("max_block_size", "100")))
                .hasMessageContaining("late");
    }

    @OwnLogins
    @ParameterizedTest
    @CsvSource({
        "READONLY_1, readonly, 1",
        "READONLY_2, readonly, 2",
        "CONSTRAINED, max_result_rows, 50",
        "CONSTRAINED, max_execution_time, 10",
        "CONSTRAINED_BREAK, result_overflow_mode, break",
        "READONLY_1_SELECT_ONLY, readonly, 1"
    })
    void aLoginHasItsSettings(Login login, String setting, String value) {
        assertThat(as(login, "SELECT getSetting('" + setting + "')")).isEqualTo(value + "\n");
    }

    @OwnLogins
    @Test
    void constraintsHold() {
        assertThatThrownBy(() -> as(Login.CONSTRAINED, "SELECT 1 SETTINGS max_result_rows = 51"))
                .hasMessageContaining("SETTING_CONSTRAINT_VIOLATION");
    }

    @OwnLogins
    @Test
    void theQueryCacheIsOn() {
        assertThatThrownBy(() -> as(Login.QUERY_CACHE, "SELECT now()")).hasMessageContaining("QUERY_CACHE_USED_WITH");
    }

    @OwnLogins
    @ParameterizedTest
    @EnumSource(names = {"SELECT_ONLY", "READONLY_1_SELECT_ONLY"})
    void grantsHold(Login login) {
        assertThatThrownBy(() -> as(login, "SELECT * FROM system.parts")).hasMessageContaining("ACCESS_DENIED");
    }

    private String as(Login login, String sql) {
        return RawHttp.query(clickHouse.dsn(login), sql, Map.of());
    }
}
