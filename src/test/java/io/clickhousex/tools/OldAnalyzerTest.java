package io.clickhousex.tools;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every tool gives a login with {@code enable_analyzer=0} what it gives any other. */
@OwnLogins
class OldAnalyzerTest {
    private static final TestClickHouse SERVER = Warehouse.load();
    private static final Map<String, String> FIELDS = Map.of("allow_write", "true", "max_scan_rows", "100000000");
    private static final ToolCaller OLD = onOneThread(Login.OLD_ANALYZER);
    private static final ToolCaller USUAL = onOneThread(Login.ADMIN);

    /** With more threads, the order of rows would choose a sample's examples. */
    private static ToolCaller onOneThread(Login login) {
        return new ToolCaller(TestClickHouse.withOption(SERVER.dsn(login), "max_threads", "1"), FIELDS);
    }

    @AfterAll
    static void close() {
        OLD.close();
        USUAL.close();
    }

    @Test
    void theSchemaIsDescribedAlike() {
        for (Map<String, ?> arguments : List.<Map<String, ?>>of(
                Map.of("database", "dw"),
                Map.of("database", "dw", "search", "order revenue"),
                Map.of("table", "dw.orders", "search", "status"),
                Map.of("table", "dw.orders", "values", true),
                Map.of("table", "dw.events", "values", true),
                Map.of("table", "dw.daily_traffic_mv", "values", true))) {
            assertThat(OLD.call("describe_schema", arguments)).isEqualTo(USUAL.call("describe_schema", arguments));
        }
        assertThat(OLD.call("describe_schema", Map.of("search", "revenue")).text())
                .contains("dw.orders.net_amt");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT revenue FROM dw.orders | Nearest: net_amt
            SELECT 1 FROM dw.ordrs        | Nearest: dw.orders
            """)
    void anErrorGivesTheNearestNames(String sql, String mend) {
        assertThat(OLD.error("run_query", Map.of("sql", sql))).contains(mend);
    }

    @Test
    void rowsAndTotalsAreTheSame() {
        Map<String, ?> arguments = Map.of(
                "sql",
                "SELECT status, count() FROM dw.orders FINAL WHERE order_id > {n:UInt8} GROUP BY status WITH TOTALS ORDER BY status",
                "parameters",
                Map.of("n", 1));
        assertThat(OLD.call("run_query", arguments)).isEqualTo(USUAL.call("run_query", arguments));
    }

    @Test
    void theFindingsAreTheSame() {
        Map<String, ?> arguments = Map.of(
                "sql",
                "SELECT avg(latency_ms) FROM dw.api_calls WHERE tenant_id = 7",
                "types",
                "plan,pipeline,syntax,estimate");
        assertThat(OLD.call("analyze_query", arguments).lines("findings"))
                .isNotEmpty()
                .isEqualTo(USUAL.call("analyze_query", arguments).lines("findings"));
    }

    @Test
    void everyCheckOfTheServerIsMade() {
        SERVER.execute("SYSTEM FLUSH LOGS");
        assertThat(OLD.call("server_status", Map.of()).lines("not_seen"))
                .isEqualTo(USUAL.call("server_status", Map.of()).lines("not_seen"));
        assertThat(OLD.reply("list_profiles", Map.of()).texts())
                .isEqualTo(USUAL.reply("list_profiles", Map.of()).texts());
    }

    @Test
    void writesAndExportsWork(@TempDir Path folder) throws IOException {
        OLD.call("run_command", Map.of("sql", "CREATE TABLE old_analyzer ENGINE = Memory AS SELECT 7 AS n"));
        try (ToolCaller exporter = new ToolCaller(Login.OLD_ANALYZER, Map.of("export_dir", folder.toString()))) {
            for (String file : List.of("n.csv", "n.parquet")) {
                assertThat(exporter.call("export_query", Map.of("sql", "SELECT n FROM old_analyzer", "file", file))
                                .field("row_count"))
                        .isEqualTo("1");
            }
        }
        assertThat(Files.readString(folder.resolve("n.csv"))).isEqualTo("n\r\n7\r\n");
    }
}
