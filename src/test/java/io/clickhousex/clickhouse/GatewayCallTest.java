package io.clickhousex.clickhouse;

import static io.clickhousex.testing.TestClickHouse.withOption;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.catalog.Catalog;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.sql.Guard;
import io.clickhousex.testing.TestClickHouse;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GatewayCallTest {
    private final TestClickHouse server = TestClickHouse.shared();

    @Test
    void readsAndWrites() {
        try (GatewayCaller caller = new GatewayCaller(server.dsn())) {
            assertThat(caller.text("SELECT 1")).isEqualTo("1");
            caller.write("CREATE OR REPLACE TABLE gateway_rows (n UInt64) ENGINE = MergeTree ORDER BY n");
            WriteOutcome outcome = caller.write("INSERT INTO gateway_rows SELECT * FROM numbers(7)");
            assertThat(outcome.rows()).isEqualTo(7);
            assertThat(outcome.bytes()).isEqualTo(56);
            assertThat(caller.write("INSERT INTO gateway_rows VALUES (100), (200)")
                            .rows())
                    .isEqualTo(2);
            assertThat(caller.text("SELECT sum(n) FROM gateway_rows")).isEqualTo("321");
            caller.write("DROP TABLE gateway_rows");
        }
    }

    @Test
    void aProfileWithoutAllowWriteSendsNoWrite() {
        try (GatewayCaller caller = new GatewayCaller(server.dsn(), "allow_write", "false")) {
            assertThatThrownBy(() -> caller.write("CREATE DATABASE gateway_never"))
                    .hasMessageContaining("read-only");
        }
        assertThat(server.query("EXISTS DATABASE gateway_never")).isEqualTo("0\n");
    }

    @Test
    void theQueryLogShowsOurIdAndName() {
        try (GatewayCaller caller = new GatewayCaller(withOption(server.dsn(), "client_name", "team é"))) {
            String id = caller.text("SELECT queryID()");
            assertThat(id).startsWith("mcp-clickhousex-");
            server.execute("SYSTEM FLUSH LOGS");
            assertThat(server.query(
                            "SELECT http_user_agent FROM system.query_log WHERE query_id = {id:String} LIMIT 1",
                            Map.of("param_id", id)))
                    .startsWith("team ")
                    .contains("mcp-clickhousex/");
        }
    }

    @Test
    void aDatabaseMayHaveAnyName() {
        server.execute("CREATE DATABASE IF NOT EXISTS `gateway é+表&`");
        String dsn = server.dsn().replaceFirst("(@[^/?]*)/?[^?]*", "$1/gateway%20%C3%A9+%E8%A1%A8%26");
        try (GatewayCaller caller = new GatewayCaller(dsn);
                GatewayCall other = caller.gateway()
                        .begin(CallContext.detached(), ProfileSettings.QUERY_TIMEOUT, Optional.of("system"))) {
            assertThat(caller.text("SELECT currentDatabase()")).isEqualTo("gateway é+表&");
            assertThat(other.text(Guard.internal("SELECT currentDatabase()", Map.of())))
                    .isEqualTo("system");
            server.execute("DROP DATABASE `gateway é+表&`");
            assertThat(caller.error("SELECT 1")).contains("gateway é+表&", "UNKNOWN_DATABASE");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"false", "true"})
    void anErrorAfterRowsIsTheServersError(String compress) {
        String dsn = withOption(withOption(server.dsn(), "max_block_size", "100"), "compress", compress);
        try (GatewayCaller caller = new GatewayCaller(dsn)) {
            assertThatThrownBy(() -> caller.read(
                            "SELECT hex(randomString(500)), throwIf(number = 9000, 'late') FROM numbers(9500)", 10_000))
                    .isInstanceOfSatisfying(
                            QueryFailure.class,
                            failure -> assertThat(failure.code()).isEqualTo(395))
                    .hasMessageStartingWith("late")
                    .hasMessageNotContaining("__exception__");
            assertThat(caller.error("SELECT nothing")).contains("UNKNOWN_IDENTIFIER");
            assertThat(caller.read("SELECT * FROM numbers(9500)", 10_000).rows())
                    .isEqualTo(9500);
        }
    }

    @Test
    void aDsnMayChangeSettingsButNotTheResultLimits() {
        try (GatewayCaller caller =
                new GatewayCaller(withOption(server.dsn(), "max_threads", "3") + "&readonly=0&limit=1")) {
            assertThat(caller.text("SELECT getSetting('max_threads'), toUInt8(getSetting('readonly')) FROM numbers(2)"))
                    .isEqualTo("3\t1\n3\t1");
        }
    }

    @Test
    void inputPastClickHousesLimitsIsRefusedByName() {
        try (GatewayCaller caller = new GatewayCaller(server.dsn());
                GatewayCall call = caller.begin(CallContext.detached())) {
            String padded = "SELECT length('" + "x".repeat((256 << 10) - 17) + "')";
            assertThat(caller.text(padded)).isEqualTo("262127");
            assertThat(caller.error(padded.replace("')", "x')"))).contains("max_query_size of 262144");
            String sql = "SELECT length({v:String})";
            assertThat(call.text(Guard.read(sql, Map.of("v", "~".repeat(131_072)), new Catalog(call))))
                    .isEqualTo("131072");
            assertThat(call.text(Guard.read(sql, Map.of("v", "é".repeat(21_845)), new Catalog(call))))
                    .isEqualTo("43690");
            assertThatThrownBy(() -> call.text(Guard.read(sql, Map.of("v", "é".repeat(21_846)), new Catalog(call))))
                    .hasMessageContainingAll("'v'", "131072");
        }
    }
}
