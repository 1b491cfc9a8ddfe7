package io.clickhousex.advice.tuning;

import static io.clickhousex.advice.tuning.AdviceReplay.each;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.clickhousex.catalog.OwnQueries;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.NewerServer;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.ToolCaller.Result;
import io.clickhousex.testing.Warehouse;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@OwnLogins
@NewerServer
class TableReviewTest {
    private static final TestClickHouse SERVER = TestClickHouse.shared();
    private static final String SMALL_GRANULES = " SETTINGS index_granularity = 1024, min_bytes_for_wide_part = 0";

    @BeforeAll
    static void create() {
        SERVER.execute("CREATE DATABASE tuned");
    }

    @AfterAll
    static void drop() {
        SERVER.execute("DROP DATABASE tuned SYNC");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            by_session | session = %s                              | session TYPE minmax
            by_hash    | hash = cityHash64(%s)                     | hash TYPE bloom_filter
            by_tag     | has(tags, toString(%s))                   | tags TYPE bloom_filter
            by_word    | hasToken(lower(line), 'id%s')             | lower(line) TYPE tokenbf_v1
            by_text    | line LIKE '%ID%s end%'                    | line TYPE ngrambf_v1
            by_entry   | attrs['k'] = '%s'                         | mapValues(attrs) TYPE bloom_filter
            """)
    void aSkipIndexSparesTheRowsThatItPromises(String name, String filter, String index) {
        String table = table(name, "MergeTree ORDER BY n", """
                number AS n, intDiv(number, 7) AS session, cityHash64(number) AS hash, [toString(session)] AS tags,
                concat('call ID', toString(session), ' end') AS line, map('k', toString(session)) AS attrs FROM numbers(60000)""");
        AdviceReplay replay = new AdviceReplay(
                SERVER, table, each("SELECT sum(n) FROM " + table + " WHERE " + filter, 1111, 2345, 4321, 6789, 8012));
        double before = replay.run();

        String advice = first(replay, "Add a skip index");
        replay.apply(advice);

        assertThat(advice).contains(index);
        assertThat(before - replay.run()).isCloseTo(before - AdviceReplay.promisedRows(advice), withinPercentage(10));
    }

    @ParameterizedTest
    @ValueSource(strings = {"MergeTree", "ReplacingMergeTree"})
    void aProjectionServesAScatteredFilterBehindAView(String engine) {
        String table = table(
                "scattered" + engine,
                engine + " ORDER BY n",
                "number AS n, toUInt8(cityHash64(n) % 50) AS `the shop`, toUInt8(n % 7) AS kind FROM numbers(100000)");
        SERVER.execute("CREATE VIEW " + table + "_view AS SELECT `the shop` AS shop, kind FROM " + table);
        new AdviceReplay(SERVER, table, each("SELECT kind FROM " + table + " WHERE n = %s", 5, 6)).run();
        AdviceReplay replay = new AdviceReplay(
                SERVER,
                table,
                each(
                        "SELECT kind, count() FROM " + table + "_view WHERE shop = %s GROUP BY kind ORDER BY kind",
                        11,
                        22,
                        33,
                        44));
        replay.run();
        List<String> answers = replay.answers();

        Result review = replay.review(Login.READONLY_1);
        String advice = review.lines("advice").get(0);
        replay.apply(advice);

        assertThat(review.lines("shapes").get(0))
                .contains("filters by `the shop` (misses the key); groups by kind")
                .doesNotContain("= 11");
        assertThat(review.lines("shapes").get(1)).contains("filters by n (uses the key)");
        assertThat(advice).startsWith("Add a projection sorted by `the shop`");
        assertThat(replay.run()).isCloseTo(AdviceReplay.promisedRows(advice), withinPercentage(30));
        assertThat(replay.answers()).isEqualTo(answers);
        assertThat(replay.review(Login.ADMIN).text())
                .contains("(uses a projection)")
                .doesNotContain("Add a");
    }

    @Test
    void aKeyThatNothingUsesIsReplacedAlongWithTinyPartitions() {
        SERVER.execute("""
                CREATE TABLE tuned.calls (id UInt64, day Date, tenant Nullable(UInt8), stamp UInt8 MATERIALIZED rand())
                ENGINE = MergeTree PARTITION BY day ORDER BY id TTL day + INTERVAL 50 YEAR""" + SMALL_GRANULES);
        SERVER.execute(
                "INSERT INTO tuned.calls SELECT cityHash64(number), toDate('2026-01-01') + number % 59, cityHash64(number, 1) % 100 FROM numbers(60000)");
        AdviceReplay replay = new AdviceReplay(
                SERVER,
                "tuned.calls",
                each("SELECT sum(stamp), max(day) FROM tuned.calls WHERE tenant = %s", 11, 22, 33, 44, 55));
        replay.run();
        List<String> answers = replay.answers();

        String advice = first(replay, "Rebuild it sorted by tenant");
        replay.apply(advice);

        assertThat(replay.run()).isCloseTo(AdviceReplay.promisedRows(advice), withinPercentage(30));
        assertThat(replay.answers()).isEqualTo(answers);
        assertThat(SERVER.query("SHOW CREATE tuned.calls")).contains("PARTITION BY toYYYYMM(day)", "TTL day");
    }

    @Test
    void aWellDesignedTableGetsNoAdviceHoweverOftenItIsReviewed() {
        String table = table("good", "MergeTree PARTITION BY toYYYYMM(ts) ORDER BY (site, ts)", """
                toUInt8(number % 3) AS site, toDateTime(1767225600 + number * 9) AS ts,
                toLowCardinality(toString(cityHash64(number) % 4)) AS kind, toUInt16(cityHash64(number, 1) % 5000) AS ms FROM numbers(200000)""");
        AdviceReplay replay = new AdviceReplay(
                SERVER,
                table,
                Stream.of(
                                each("SELECT kind, avg(ms) FROM tuned.good WHERE site = %s GROUP BY kind", 0, 1, 2),
                                each("SELECT count() FROM tuned.good WHERE site = 1 AND kind = '%s'", 0, 1, 2),
                                each("SELECT site, max(ms) + %s FROM tuned.good GROUP BY site", 0, 1))
                        .flatMap(List::stream)
                        .toList());
        replay.run();
        replay.review(Login.ADMIN);
        SERVER.execute("SYSTEM FLUSH LOGS query_log");

        Result review = replay.review(Login.READONLY_1);

        assertThat(review.lines("advice")).isEmpty();
        assertThat(review.field("workload")).startsWith("8 queries").endsWith("3 shapes");
        assertThat(review.lines("notes")).containsExactly("No change is worth making for this workload.");
    }

    @Test
    void aHiddenLogIsNamedAndTypesAreStillJudged() {
        Warehouse.load();
        Result review = new AdviceReplay(SERVER, "api_calls", List.of()).review(Login.READONLY_1_SELECT_ONLY);

        assertThat(review.lines("not_seen")).containsExactly("the workload (system.query_log): no grant");
        assertThat(review.lines("advice")).isNotEmpty().allMatch(advice -> advice.contains("MODIFY COLUMN"));
    }

    @Test
    void loggedTextPassesTheGuardAndTheScanBudgetAndShowsNoConstants() {
        String table = table("guarded", "MergeTree ORDER BY n", "number AS n, intDiv(n, 9) AS m FROM numbers(400000)");
        new AdviceReplay(
                        SERVER,
                        table,
                        Stream.of(
                                        each(
                                                "SELECT count() FROM tuned.guarded WHERE m = %s AND 'secret' != toString(n)",
                                                7001, 17002, 27003),
                                        each(
                                                "SELECT count() FROM tuned.guarded WHERE m = (SELECT max(m) - %s FROM tuned.guarded)",
                                                1, 2))
                                .flatMap(List::stream)
                                .toList())
                .run();
        SERVER.execute("""
                INSERT INTO system.query_log (type, event_date, event_time, is_initial_query, query_kind, current_database, tables, normalized_query_hash, query)
                VALUES ('QueryFinish', today(), now(), 1, 'Select', 'default', ['tuned.guarded'], 1, 'SELECT file(\\'secret\\') FROM tuned.guarded'),
                    ('QueryFinish', today(), now(), 1, 'Select', 'default', ['tuned.guarded'], 2, 'DROP TABLE tuned.guarded')""");

        try (ToolCaller tools = new ToolCaller(Login.ADMIN, Map.of("max_scan_rows", "150000"))) {
            Result review = tools.call("review_table", Map.of("table", table));

            assertThat(review.text()).doesNotContain("secret");
            assertThat(review.lines("not_seen"))
                    .as(review.text())
                    .anyMatch(line -> line.contains("#3, #4: the read guard refuses"))
                    .anyMatch(line -> line.matches("the filters of #.: over the scan budget"));
            assertThat(review.lines("advice").get(0)).contains("m TYPE minmax");
        }
        SERVER.execute("SYSTEM FLUSH LOGS query_log");
        assertThat(SERVER.query(
                        "SELECT max(read_rows) <= 150000 FROM system.query_log WHERE has(tables, 'tuned.guarded') AND "
                                + OwnQueries.SENT_BY_US))
                .isEqualTo("1\n");
    }

    @Test
    void manyLongShapesStayWithinTheSizeLimit() {
        String columns = IntStream.range(0, 14)
                .mapToObj(i -> "intDiv(n, " + (i + 2) + ") AS `a \"long\" name of a column " + i + "`")
                .collect(joining(", "));
        String table = table("`ma.ny`", "MergeTree ORDER BY n", "number AS n, " + columns + " FROM numbers(50000)");
        AdviceReplay replay = new AdviceReplay(
                SERVER,
                table,
                IntStream.range(0, 28)
                        .mapToObj(i -> "SELECT n" + " + n".repeat(50) + " FROM " + table
                                + " WHERE `a \"long\" name of a column " + i / 2 + "` = 77")
                        .toList());
        replay.run();

        Result review = replay.review(Login.READONLY_1);

        assertThat(review.text()).hasSizeLessThan(5_000);
        assertThat(review.lines("advice")).as(review.text()).hasSize(5);
        assertThat(review.field("workload")).endsWith("14 shapes; the 12 costliest were examined");
    }

    @Test
    void badArgumentsAreRefusedWithTheirMend() {
        SERVER.execute("CREATE TABLE tuned.memory (n UInt8) ENGINE = Memory");
        try (ToolCaller tools = new ToolCaller(Login.ADMIN)) {
            assertThat(tools.error("review_table", Map.of("table", "tuned.memory")))
                    .contains("Only a MergeTree table");
            assertThat(tools.error("review_table", Map.of("table", "tuned.memroy")))
                    .contains("Nearest: tuned.memory");
            assertThat(tools.error("review_table", Map.of("table", "tuned.memory", "days", 0)))
                    .contains("from 1 to 365");
        }
    }

    private static String table(String name, String engine, String select) {
        SERVER.execute("CREATE TABLE tuned." + name + " ENGINE = " + engine + SMALL_GRANULES + " AS SELECT " + select);
        return "tuned." + name;
    }

    private static String first(AdviceReplay replay, String opening) {
        Result review = replay.review(Login.READONLY_1);
        assertThat(review.lines("advice")).as(review.text()).first().asString().startsWith(opening);
        return review.lines("advice").get(0);
    }
}
