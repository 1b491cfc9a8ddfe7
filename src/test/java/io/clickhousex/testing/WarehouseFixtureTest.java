package io.clickhousex.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Other tests rely on these traps being set. */
class WarehouseFixtureTest {
    private final TestClickHouse clickHouse = Warehouse.load();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT sum(net_amt) FROM dw.orders FINAL WHERE status = 'paid' | 4663438.32
            SELECT sum(net_amt) FROM dw.orders WHERE status = 'paid' | 5656891.28
            SELECT uniqExact(_partition_id) FROM dw.api_calls | 372
            SELECT sum(hits) FROM dw.daily_traffic | 25000
            SELECT count() FROM dw.events WHERE user_id IN (SELECT user_id FROM dw.customers) | 25000
            SELECT count() FROM ops.logs WHERE length(message) > 40000 | 100
            SELECT count() FROM system.tables WHERE database = 'staging' AND total_rows = 20 | 200
            SELECT count() FROM system.columns WHERE database = 'staging' AND name = 'revenue_target' | 2
            """)
    void theWarehouseHasTheDataThatTestsRelyOn(String sql, String answer) {
        assertThat(clickHouse.query(sql)).isEqualTo(answer + "\n");
    }

    @OwnLogins
    @ParameterizedTest
    @EnumSource(names = {"SELECT_ONLY", "READONLY_1_SELECT_ONLY"})
    void aSelectOnlyLoginReadsDwAlone(Login login) {
        String dsn = clickHouse.dsn(login);
        assertThat(RawHttp.query(dsn, "SELECT count() FROM dw.orders FINAL", Map.of()))
                .isEqualTo("50000\n");
        assertThatThrownBy(() -> RawHttp.query(dsn, "SELECT count() FROM ops.logs", Map.of()))
                .hasMessageContaining("ACCESS_DENIED");
    }

    @Test
    void neverDropsADatabaseThatItDidNotMake() {
        clickHouse.execute("CREATE DATABASE warehouse_test_foreign");
        try {
            assertThatThrownBy(() -> Warehouse.recreate(clickHouse, "warehouse_test_foreign"))
                    .hasMessageContaining("Use another server");
        } finally {
            clickHouse.execute("DROP DATABASE warehouse_test_foreign");
        }
    }
}
