package io.clickhousex.tools.analysis;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.Warehouse;
import io.clickhousex.testing.network.RecordingProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SummarizeQueryTest {
    @AutoClose
    private static final ToolCaller TOOLS = new ToolCaller(Login.READONLY_1).summarizing();

    private static ToolCaller.Result summary(ToolCaller tools, String sql) {
        ToolCaller.Result result = tools.call("summarize_query", Map.of("sql", sql));
        assertThat(result.text()).hasSizeLessThanOrEqualTo(3_000);
        return result;
    }

    private static List<String> columns(String sql) {
        return summary(TOOLS, sql).lines("columns");
    }

    @Test
    void describesNumbersAndValuesWithExactCounts() {
        assertThat(columns("""
                SELECT if(number % 4 = 0, NULL, number) AS n, if(number < 700, 'it''s', 'b') AS `the key`,
                  if(number < 990, 200, 500) AS value, if(number = 0, nan, 1.5) AS f FROM numbers(1000)"""))
                .satisfiesExactly(
                        n -> assertThat(n)
                                .startsWith("n UInt64: 250 NULL, 750 distinct, 1 to 999, mean ~500,")
                                .contains("p50 ~500,"),
                        text -> assertThat(text)
                                .isEqualTo("`the key` String: 0 NULL, 2 distinct; 'it\\'s' 700×, 'b' 300×"),
                        code -> assertThat(code)
                                .isEqualTo("value UInt16: 0 NULL, 2 distinct, 200 to 500; 200 990×, 500 10×"),
                        real -> assertThat(real).contains("1 NaN or infinite, 1.5 to 1.5"));
    }

    /** Few distinct lines are masked after grouping, and many before it. */
    @ParameterizedTest
    @ValueSource(ints = {3_000, 105_000})
    void countsEveryPatternOfALogExactly(int rows) {
        assertThat(columns("""
                SELECT multiIf(number = 5, 'Disk /dev/sda1 is full',
                  number %% 3 = 0, concat('GET /orders/', toString(number), ' took ', toString(number / 8 - 9), 'ms id=', toString(generateUUIDv4(number))),
                  number %% 3 = 1, concat('Login by ', char(103 + number %% 19, 103 + number %% 17), ' from 10.0.', toString(number %% 255), '.', toString(number)),
                  concat('Cache miss for ', lower(hex(toUInt32(sipHash64(number)))), ' by u', toString(number), '@example.com')) AS line
                FROM numbers(%d)""".formatted(rows)))
                .hasSize(5)
                .anyMatch(line -> line.endsWith(" 4 patterns"))
                .anyMatch(line ->
                        line.startsWith("  " + rows / 3 + "× GET /orders/<*> took <*> id=<*> | e.g. GET /orders/"))
                .anyMatch(line -> line.startsWith("  " + rows / 3 + "× Login by <*> from <*> | e.g. Login by "))
                .anyMatch(line -> line.startsWith("  " + (rows / 3 - 1) + "× Cache miss for <*> by <*> | "))
                .endsWith("  1× Disk /dev/<*> is full | e.g. Disk /dev/sda1 is full");
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 4_100})
    void keepsTheRarestAmongManyPatterns(int patterns) {
        assertThat(columns("""
                WITH translate(toString(number %% %d), '0123456789', 'ghijklmnop') AS word
                SELECT if(number = 0, 'Kernel panic on cpu 3', concat('The step ', word, ' of stage ', word, ' has ended')) AS line
                FROM numbers(%1$d * 2 + 1)""".formatted(patterns)))
                .anyMatch(line -> line.endsWith((patterns + 1) + " patterns"))
                .anyMatch(line -> line.matches("  …\\d+ more in \\d+ rows; the rarest:"))
                .anyMatch(line -> line.startsWith("  1× Kernel panic on cpu <*>"));
    }

    @Test
    void thousandsOfRandomTokensDoNotHideARareLine() {
        assertThat(columns("""
        SELECT multiIf(number = 7, 'Out of memory in worker 3',
          number % 2 = 0, concat('GET /orders/', toString(number), '?token=', base64Encode(unhex(hex(sipHash64(number)))), ' 200'),
          concat('Charged (', translate(toString(number), '0123456789', 'gHiJkLmNoP'), ') in caf\\xE9 [1]')) AS line
        FROM numbers(10000)"""))
                .satisfiesExactly(
                        head -> assertThat(head).endsWith(" 3 patterns"),
                        get -> assertThat(get).startsWith("  5000× GET /orders/<*>?token=<*>= <*> | "),
                        charge -> assertThat(charge).startsWith("  4999× Charged (<*>) in caf\uFFFD [<*>] | "),
                        rare -> assertThat(rare).startsWith("  1× Out of memory in worker <*> | "));
    }

    @Test
    void findsPatternsWithoutSpacesAndAtTheEndOfLongLines() {
        assertThat(columns("""
        SELECT concat('用户', toString(number), '登录失败') AS zh, concat('level=info,id=', toString(number)) AS pairs,
          base64Encode(toString(10 + number)) AS token,
          concat('Failure ', toString(number), repeat('\\n at a.b.Shop.pay', 20), ' from ', if(number < 5, 'Disk', 'Socket')) AS trace
        FROM numbers(30)"""))
                .anyMatch(line -> line.startsWith("  30× 用户<*>登录失败 | "))
                .anyMatch(line -> line.startsWith("  30× level=info,id=<*> | "))
                .anyMatch(line -> line.startsWith("token String: 0 NULL, 30 distinct, e.g. "))
                .anyMatch(line -> line.startsWith("  5× Failure <*>") && line.contains(" from Disk | "));
    }

    @Test
    void findsAGapAndASpikeInTheColumnsZoneDespiteAStrayTime() {
        assertThat(columns("""
                SELECT if(number = 1, toDateTime(0, 'Asia/Kolkata'),
                  toDateTime('2026-03-01', 'Asia/Kolkata') + if(number % 50 = 0, 50400 + number % 60, sipHash64(number) % 86400)) AS ts
                FROM numbers(40000) WHERE toHour(ts) != 3"""))
                .anyMatch(line -> line.startsWith("  rows per hour from 2026-03-01 00:00")
                        && line.endsWith("; 1 more lie far outside"))
                .anyMatch(line -> line.matches("  1 gap: 2026-03-01 03:00(:00)? until 04:00(:00)?"))
                .anyMatch(line -> line.startsWith("  1 spike: 2026-03-01 14:00"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "toDateTime('2026-01-01') + sipHash64(number) % 900000 FROM numbers(300)",
                "toDateTime64('2026-01-01', 3) + sipHash64(number) % 90000 FROM numbers(15000)",
                "toDateTime('2026-01-01') + number * 7200 FROM numbers(500)",
                "toDateTime('2026-01-01') + number % 40 * 86400 FROM numbers(4000)",
                "toDate32('1950-01-01') + INTERVAL number MONTH FROM numbers(90)"
            })
    void seesNoGapOrSpikeInRandomOrRegularTimes(String times) {
        assertThat(columns("SELECT " + times)).hasSize(2).last().asString().startsWith("  rows per ");
    }

    @Test
    void namesOneMissingDayOfADailySeries() {
        assertThat(columns("SELECT toDate('2026-01-01') + number FROM numbers(60) WHERE number != 40"))
                .contains("  1 gap: 2026-02-10");
    }

    @Test
    void listsKeysAndThePatternsOfTheirValues() {
        assertThat(columns("""
                SELECT map('region', 'eu') AS m, concat('{"a":{"os":"ios"},"msg":"took ', toString(number), ' ms"}') AS j FROM numbers(50)"""))
                .contains(
                        "  m['region'] in 50 rows, 1 distinct; 'eu' 50×",
                        "  j.a.os in 50 rows, 1 distinct; 'ios' 50×",
                        "  50× took <*> ms | e.g. took 0 ms");
    }

    @Test
    void takesEveryKindOfColumn() {
        assertThat(columns("""
                SELECT 1, 1, NULL AS nothing, CAST(NULL AS Nullable(String)) AS unset, toDecimal64(number, 2) AS d, toBool(number % 2) AS b,
                  CAST(0 AS Enum8('a' = 0)) AS e, toIPv4(number) AS ip, [1, 1, 2] AS list, (1, 'x') AS pair, toLowCardinality(toNullable('x')) AS lc,
                  initializeAggregation('sumState', 1) AS state, unhex('ff') AS bytes, [] AS none FROM numbers(10)"""))
                .hasSize(13)
                .contains(
                        "unset String: all NULL",
                        "list Array: 0 NULL, 3 to 3 elements, 2 distinct; 1 10×, 2 10×",
                        "pair Tuple: 0 NULL, 1 distinct; (1,'x') 10×");
    }

    @Test
    void saysHowManyColumnsOfAWideResultDidNotFit() {
        ToolCaller.Result wide = summary(
                TOOLS,
                IntStream.range(0, 36)
                        .mapToObj(i -> "number + " + i + " AS a_measure_with_a_rather_long_name_" + i)
                        .collect(joining(", ", "SELECT ", " FROM numbers(20)")));
        assertThat(wide.lines("notes"))
                .singleElement()
                .asString()
                .contains("the last " + (36 - wide.lines("columns").size()) + " columns");
    }

    @ParameterizedTest
    @EnumSource(names = {"READONLY_1_FEW_ROWS", "LIMIT_20", "READONLY_1_AS_24_8", "OLD_ANALYZER"})
    void aLoginsRowCapCutsNothing(Login login) {
        try (ToolCaller capped = new ToolCaller(login).summarizing()) {
            assertThat(summary(capped, "SELECT number % 100 AS n, map('k', 'v') AS m FROM numbers(500)")
                            .text())
                    .contains("\"row_count\":500", "100 distinct", "'v' 500×");
        }
    }

    @Test
    void givesNoCountsThatALoginsLimitOnGroupsHasCut() {
        try (ToolCaller capped = new ToolCaller(Login.GROUP_BY_ANY).summarizing()) {
            assertThat(capped.error(
                            "summarize_query", Map.of("sql", "SELECT number % 80000 AS n FROM numbers(140000)")))
                    .contains("A limit of the login");
        }
    }

    @Test
    void readsTheResultThreeTimes() throws IOException {
        try (RecordingProxy proxy = new RecordingProxy(TestClickHouse.shared().dsn(Login.READONLY_1));
                ToolCaller recorded = new ToolCaller(proxy.dsn()).summarizing()) {
            recorded.call(
                    "summarize_query",
                    Map.of(
                            "sql",
                            "SELECT number AS n, now() + number AS t, map('k', n) AS m FROM numbers(51)",
                            "focus",
                            "n > 9"));
            assertThat(proxy.requests("numbers(51)"))
                    .filteredOn(request -> !request.contains("DESCRIBE") && !request.contains("EXPLAIN"))
                    .hasSize(3);
        }
    }

    @Test
    void givesTheChecksNotes() {
        assertThat(summary(TOOLS, "SELECT toDecimal64(number, 2) / 3 AS third FROM numbers(9)")
                        .lines("notes"))
                .singleElement()
                .asString()
                .contains("is a Decimal");
        assertThat(summary(TOOLS, "SELECT number FROM numbers(9) WHERE number > 9;")
                        .field("row_count"))
                .isEqualTo("0");
    }

    @Test
    void isHeldToTheGuardTheScanBudgetAndFreeSql() {
        assertThat(TOOLS.error("summarize_query", Map.of("sql", "DROP TABLE t")))
                .contains("refused");
        assertThat(TOOLS.error("summarize_query", Map.of("sql", "SHOW TABLES"))).contains("only a SELECT");
        assertThat(TOOLS.error("summarize_query", Map.of("sql", "SELECT nmber FROM numbers(1)")))
                .contains("numbers has number");
        Warehouse.load();
        try (ToolCaller frugal = new ToolCaller(Login.READONLY_1, Map.of("max_scan_rows", "100")).summarizing()) {
            assertThat(frugal.error("summarize_query", Map.of("sql", "SELECT latency_ms FROM dw.api_calls")))
                    .contains("max_scan_rows");
        }
        try (ToolCaller closed = new ToolCaller(Login.READONLY_1, Map.of("free_sql", "false")).summarizing()) {
            assertThat(closed.error("summarize_query", Map.of("sql", "SELECT 1")))
                    .contains("free_sql=false");
        }
    }

    @Test
    @Embedded
    void readsAFileAsRunQueryDoes(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("sales.csv"), "Report\n\nname;amount\n" + "tea;3\n".repeat(30));
        try (ToolCaller files = new ToolCaller("chdb://?files=" + folder).summarizing()) {
            assertThat(summary(files, "SELECT * FROM 'sales.csv'").lines("columns"))
                    .contains("name String: 0 NULL, 1 distinct; 'tea' 30×");
        }
    }

    @Test
    void aTruncatedResultPointsToTheToolOnlyWhenItIsOn() {
        String sql = "SELECT number FROM numbers(600)";
        assertThat(TOOLS.notes(sql)).singleElement().asString().contains("summarize_query");
        assertThat(TOOLS.notes(sql + " LIMIT 5")).isEmpty();
        try (ToolCaller plain = new ToolCaller(Login.READONLY_1)) {
            assertThat(plain.notes(sql)).isEmpty();
        }
    }

    @Test
    void aResultOfInputsIsNotSentToAToolThatTakesNone() {
        try (ToolCaller sharing = new ToolCaller(Login.READONLY_1, Map.of("share_with", "default")).summarizing()) {
            Map<String, String> input = Map.of("name", "t", "profile", "default", "sql", "SELECT * FROM numbers(600)");
            ToolCaller.Result result =
                    sharing.call("run_query", Map.of("sql", "SELECT * FROM t", "inputs", List.of(input)));
            assertThat(result.field("truncated")).isEqualTo("true");
            assertThat(result.lines("notes")).isEmpty();
        }
    }
}
