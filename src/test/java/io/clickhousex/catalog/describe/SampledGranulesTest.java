package io.clickhousex.catalog.describe;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.ToolCaller.Result;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SampledGranulesTest {
    private static final TestClickHouse SERVER = TestClickHouse.shared();
    private static final String ROWS = " AS SELECT intDiv(number, 200000) AS site, number AS n FROM numbers(1000000)";

    @BeforeAll
    static void create() {
        SERVER.execute("CREATE DATABASE spread");
        SERVER.execute("CREATE TABLE spread.one_part ENGINE = ReplacingMergeTree ORDER BY (site, n)" + ROWS);
        SERVER.execute(
                "CREATE TABLE spread.many_parts ENGINE = MergeTree PARTITION BY intDiv(n, 20000) ORDER BY n" + ROWS);
        SERVER.execute(
                "CREATE TABLE spread.uneven ENGINE = MergeTree ORDER BY n SETTINGS index_granularity_bytes = 70000, min_bytes_for_wide_part = 0"
                        + ROWS.replace(" FROM", ", repeat('x', site * 5) AS padding FROM"));
        SERVER.execute("CREATE TABLE spread.unsorted ENGINE = Memory" + ROWS);
    }

    @AfterAll
    static void drop() {
        SERVER.execute("DROP DATABASE spread SYNC");
    }

    @ParameterizedTest
    @ValueSource(strings = {"one_part", "many_parts", "uneven"})
    void aSampleSeesEverySiteWithinItsBudget(String table) {
        Result result = sample(table, Map.of());

        assertThat(result.field("sample")).contains("places across the table");
        assertThat(result.lines("columns").get(0)).matches("site \\w+ \\| ([0-4] \\d+%(, )?){5}");
        assertThat(rowsRead(table)).isBetween(100_000L, 250_000L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"one_part", "many_parts", "uneven"})
    void aSampleKeepsToALowerScanBudget(String table) {
        Result result = sample(table, Map.of("max_scan_rows", "60000"));

        assertThat(result.field("sample")).contains("places across the table");
        assertThat(rowsRead(table)).isBetween(20_000L, 60_000L);
    }

    @Test
    void aBudgetBelowOneGranuleGivesNoSample() {
        assertThat(sample("one_part", Map.of("max_scan_rows", "1000")).text())
                .contains("No sample: ", "budget of 1000 rows", "ORDER BY site, n");
    }

    @Test
    void firstRowsAreCalledBiased() {
        assertThat(sample("unsorted", Map.of()).field("sample")).contains("250000 rows, the first only, so biased");
    }

    private static Result sample(String table, Map<String, String> profile) {
        try (ToolCaller caller = new ToolCaller(Login.ADMIN, profile)) {
            return caller.call("describe_schema", Map.of("table", "spread." + table, "values", true));
        }
    }

    private static long rowsRead(String table) {
        SERVER.execute("SYSTEM FLUSH LOGS");
        return Long.parseLong(SERVER.query("SELECT argMax(read_rows, event_time_microseconds) FROM system.query_log"
                        + " WHERE type = 'QueryFinish' AND query LIKE '%topKArray%' AND has(tables, 'spread." + table
                        + "')")
                .strip());
    }
}
