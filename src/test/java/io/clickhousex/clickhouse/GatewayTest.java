package io.clickhousex.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.TestClickHouse;
import org.junit.jupiter.api.Test;

class GatewayTest {
    private final TestClickHouse server = TestClickHouse.shared();

    @Test
    void readsAndWrites() {
        try (Caller caller = new Caller(server.dsn())) {
            assertThat(caller.text("SELECT 1")).isEqualTo("1");
            caller.write("CREATE OR REPLACE TABLE gateway_rows (n UInt64) ENGINE = Memory");
            WriteOutcome outcome = caller.write("INSERT INTO gateway_rows SELECT * FROM numbers(7)");
            assertThat(outcome.rows()).isEqualTo(7);
            assertThat(outcome.bytes()).isEqualTo(56);
            assertThat(caller.text("SELECT sum(n) FROM gateway_rows")).isEqualTo("21");
            caller.write("DROP TABLE gateway_rows");
        }
    }
}
