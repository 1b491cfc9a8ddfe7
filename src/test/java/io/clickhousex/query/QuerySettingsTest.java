package io.clickhousex.query;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.catalog.Catalog;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.testing.CommonLogins;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@OwnLogins
class QuerySettingsTest {
    private static final String AGENT_CLAUSE = """

            SETTINGS max_execution_time = 30, max_rows_to_read = 1000000000, timeout_before_checking_execution_speed = 0,
              max_result_rows = 10, result_overflow_mode = 'break';""";
    private static final String UNMATCHED =
            "SELECT count() AS n FROM own_settings.a LEFT JOIN %s AS b ON a.id = b.id WHERE b.id IS NULL";

    @TempDir
    static Path folder;

    private static ToolCaller free;
    private static ToolCaller locked;

    @BeforeAll
    static void start() {
        TestClickHouse server = TestClickHouse.shared();
        server.execute("CREATE DATABASE own_settings");
        server.execute(
                "CREATE TABLE own_settings.a ENGINE = MergeTree ORDER BY id AS SELECT number AS id FROM numbers(20000)");
        server.execute(
                "CREATE TABLE own_settings.b ENGINE = MergeTree ORDER BY id AS SELECT number AS id FROM numbers(19990)");
        server.execute("CREATE TABLE own_settings.r (id UInt8) ENGINE = ReplacingMergeTree ORDER BY id");
        server.execute("INSERT INTO own_settings.r SETTINGS optimize_on_insert = 0 VALUES (1), (1)");
        free = caller(Login.ADMIN, Map.of());
        locked = caller(Login.READONLY_1, Map.of());
    }

    @AfterAll
    static void stop() {
        free.close();
        locked.close();
        TestClickHouse.shared().execute("DROP DATABASE own_settings SYNC");
    }

    @ParameterizedTest
    @CommonLogins
    void theClauseThatAgentsAreTaughtWorksOnEveryLogin(Login login) {
        try (ToolCaller tools = caller(login, Map.of())) {
            JsonNode cut = tools.query("SELECT number FROM numbers(1000)" + AGENT_CLAUSE);
            assertThat(cut.path("row_count").asInt()).isEqualTo(10);
            assertThat(cut.path("truncated").asBoolean()).isTrue();
            assertThat(cut.has("notes")).isFalse();
            assertThat(tools.query("SELECT number FROM numbers(10)" + AGENT_CLAUSE)
                            .has("truncated"))
                    .isFalse();
            assertThat(value(tools, "SELECT sum(number) FROM (SELECT number FROM numbers(1000))" + AGENT_CLAUSE))
                    .isEqualTo("499500");
        }
    }

    @Test
    void settingsReachTheEngineBesideReadonly() {
        assertThat(value(free, """
                SELECT getSetting('readonly'), getSetting('max_execution_time'), getSetting('max_memory_usage'), getSetting('join_algorithm')
                SETTINGS max_execution_time = 5, max_memory_usage = 1e9, join_algorithm = 'grace_hash'""")).isEqualTo("1,5,1000000000,grace_hash");
    }

    @Test
    void noLimitIsRaised() {
        String dsn = TestClickHouse.withOption(TestClickHouse.shared().dsn(), "max_memory_usage", "1G");
        String loose =
                " SETTINGS max_execution_time = 900, max_memory_usage = 2e9, max_rows_to_read = 1e9, max_result_rows = 900, timeout_before_checking_execution_speed = 0";
        try (ToolCaller capped = new ToolCaller(dsn, Map.of("max_scan_rows", "1000"));
                ToolCaller limited = caller(Login.CHANGEABLE_BREAK, Map.of())) {
            assertThat(value(
                            capped,
                            "SELECT getSetting('max_execution_time') <= 31, getSetting('max_memory_usage'), getSetting('timeout_before_checking_execution_speed')"
                                    + loose))
                    .isEqualTo("1,1000000000,10");
            assertThat(capped.query("SELECT * FROM numbers(800)" + loose)
                            .path("row_limit")
                            .asInt())
                    .isEqualTo(500);
            assertThat(capped.error("SELECT sum(number) FROM numbers(5000)" + loose))
                    .contains("max_scan_rows");
            assertThat(capped.error("SELECT sum(number) FROM numbers(500) SETTINGS max_rows_to_read = 100"))
                    .contains("max_rows_to_read");
            assertThat(limited.error("SELECT sum(number) FROM numbers(200000)" + loose))
                    .contains("TOO_MANY_ROWS");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT sum(id) FROM own_settings.a SETTINGS max_rows_to_read = 10000  | max_rows_to_read
            SELECT sum(number) FROM numbers(20000) SETTINGS max_rows_to_read = 99 | max_rows_to_read
            SELECT id FROM own_settings.a SETTINGS max_result_rows = 5            | max_result_rows of 5
            """)
    void rowLimitsHoldOnEitherLogin(String sql, String error) {
        assertThat(free.error(sql)).contains(error);
        assertThat(locked.error(sql)).contains(error);
    }

    @Test
    void theTimeLimitHoldsOnEitherLogin() {
        String endless = "SELECT count() FROM system.numbers SETTINGS max_execution_time = 0.2";
        assertThat(free.error(endless)).containsAnyOf("0.2 s (the query's max_execution_time)", "TIMEOUT_EXCEEDED");
        assertThat(locked.error(endless)).contains("0.2 s (the query's max_execution_time)");
    }

    @Test
    void aLockedLoginSaysWhatWasNotApplied() {
        String sql =
                "SELECT 1 SETTINGS max_memory_usage = 1e9, join_algorithm = 'hash', max_execution_time = 5, final = 0";
        String note = "Not applied, as the login or the server does not allow it: join_algorithm, max_memory_usage.";
        assertThat(locked.notes(sql)).containsExactly(note);
        assertThat(locked.findings(sql)).containsExactly(note);
        assertThat(free.notes(sql)).isEmpty();
    }

    static Stream<Arguments> rewrites() {
        return Stream.of(
                Arguments.of(
                        UNMATCHED.formatted("own_settings.b"),
                        "join_use_nulls = 1",
                        "toNullable(col)",
                        UNMATCHED.formatted("(SELECT toNullable(id) AS id FROM own_settings.b)")),
                Arguments.of(
                        UNMATCHED.formatted("own_settings.b"),
                        "join_use_nulls = 1",
                        "LEFT ANTI JOIN",
                        "SELECT count() FROM own_settings.a LEFT ANTI JOIN own_settings.b USING id"),
                Arguments.of(
                        "SELECT number AS k FROM numbers(2) GROUP BY ROLLUP(k) ORDER BY k",
                        "group_by_use_nulls = 1",
                        "toNullable(key)",
                        "SELECT toNullable(number) AS k FROM numbers(2) GROUP BY ROLLUP(k) ORDER BY k"),
                Arguments.of(
                        "SELECT sum(number) FROM numbers(0)",
                        "aggregate_functions_null_for_empty = 1",
                        "sumOrNull",
                        "SELECT sumOrNull(number) FROM numbers(0)"),
                Arguments.of(
                        "SELECT countIf(x IN (1, NULL)) FROM (SELECT arrayJoin([1, 2, NULL]) AS x)",
                        "transform_null_in = 1",
                        "OR x IS NULL",
                        "SELECT countIf(x IN (1) OR x IS NULL) FROM (SELECT arrayJoin([1, 2, NULL]) AS x)"),
                Arguments.of(
                        "SELECT sum(id) AS id FROM own_settings.a WHERE id < 4",
                        "prefer_column_name_to_alias = 1",
                        "each alias",
                        "SELECT sum(id) AS total FROM own_settings.a WHERE id < 4"),
                Arguments.of(
                        "SELECT count() FROM own_settings.r",
                        "final = 1",
                        "FINAL after",
                        "SELECT count() FROM own_settings.r FINAL"),
                Arguments.of(
                        "SELECT toDate(toDateTime(1767222000))",
                        "session_timezone = 'Asia/Tokyo'",
                        "toDate(ts, 'Asia/Tokyo')",
                        "SELECT toDate(toDateTime(1767222000), 'Asia/Tokyo')"),
                Arguments.of(
                        "SELECT 1 UNION SELECT 1",
                        "union_default_mode = 'DISTINCT'",
                        "UNION DISTINCT",
                        "SELECT 1 UNION DISTINCT SELECT 1"),
                Arguments.of(
                        "SELECT arrayJoin([1, 1]) EXCEPT SELECT 2",
                        "except_default_mode = 'DISTINCT'",
                        "EXCEPT DISTINCT",
                        "SELECT arrayJoin([1, 1]) EXCEPT DISTINCT SELECT 2"),
                Arguments.of(
                        "SELECT arrayJoin([1, 1]) INTERSECT SELECT 1",
                        "intersect_default_mode = 'DISTINCT'",
                        "INTERSECT DISTINCT",
                        "SELECT arrayJoin([1, 1]) INTERSECT DISTINCT SELECT 1"),
                Arguments.of(
                        "SELECT * FROM (SELECT 1 AS a), (SELECT 2 AS b)",
                        "joined_subquery_requires_alias = 0",
                        "an alias",
                        "SELECT * FROM (SELECT 1 AS a) AS s, (SELECT 2 AS b) AS t"));
    }

    @ParameterizedTest
    @MethodSource("rewrites")
    void aLockedLoginIsToldTheRewriteThatGivesTheSameResult(
            String sql, String setting, String advice, String rewritten) {
        String asked = sql + " SETTINGS " + setting;
        assertThat(locked.error(asked)).contains("was not run", advice);
        assertThat(value(locked, rewritten)).isEqualTo(value(free, asked));
    }

    @Test
    void snapshotsExportsAndPlansHaveTheSettings() throws IOException {
        String sql = UNMATCHED.formatted("own_settings.b") + " SETTINGS join_use_nulls = 1";
        String snapshot =
                free.call("run_query", Map.of("sql", sql, "snapshot", true)).field("snapshot_path");
        assertThat(Files.readAllLines(Path.of(snapshot))).containsExactly("n", "10");
        String export =
                free.call("export_query", Map.of("sql", sql, "file", "n.jsonl")).field("path");
        assertThat(Files.readString(Path.of(export))).contains("10");
        assertThat(free.call(
                                "analyze_query",
                                Map.of(
                                        "sql",
                                        "SELECT id FROM own_settings.a UNION SELECT 1 SETTINGS union_default_mode = 'DISTINCT', max_rows_to_read = 1, max_result_rows = 1"))
                        .field("plan"))
                .contains("Distinct", "own_settings.a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cut.csv", "cut.parquet"})
    void anExportThatTheQuerysLimitCutsLeavesNoFile(String file) {
        assertThat(free.error(
                        "export_query", Map.of("sql", "SELECT id FROM own_settings.a" + AGENT_CLAUSE, "file", file)))
                .contains("no file was written");
        assertThat(folder.resolve(file)).doesNotExist();
    }

    @Test
    void aQueryTreeIsRememberedWithItsSettings() {
        try (GatewayCall call = free.gateways()
                .of(Optional.empty())
                .begin(CallContext.detached(), ProfileSettings.QUERY_TIMEOUT, Optional.empty())) {
            Function<String, String> treeWith = mode -> {
                ReadStatement read = Guard.read(
                        "SELECT 1 UNION SELECT 2 SETTINGS union_default_mode = " + mode, Map.of(), new Catalog(call));
                return new CheckedQuery(call, read, Optional.empty())
                        .tree()
                        .root()
                        .toString();
            };
            assertThat(treeWith.apply("ALL")).isNotEqualTo(treeWith.apply("DISTINCT"));
        }
    }

    @Test
    void anEmbeddedProfileTakesThemBesideFormatOptions() throws IOException {
        Files.writeString(folder.resolve("piped.csv"), "k|n\na|1\nb|2\n");
        try (ToolCaller files = new ToolCaller("chdb://?files=" + folder)) {
            assertThat(
                            value(
                                    files,
                                    "SELECT sum(n), sum(n) FILTER (WHERE n > 2) FROM 'piped.csv' SETTINGS max_execution_time = 20, format_csv_delimiter = '|', aggregate_functions_null_for_empty = 1"))
                    .isEqualTo("3,\\N");
            assertThat(value(files, "SELECT timezone() SETTINGS session_timezone = 'Asia/Tokyo'"))
                    .isEqualTo("Asia/Tokyo");
            assertThat(files.error("SELECT (SELECT 1 SETTINGS final = 1)")).contains("at the end of the whole query");
        }
    }

    @Test
    void theProfileCanRefuseEveryClause() {
        try (ToolCaller strict = caller(Login.ADMIN, Map.of("query_settings", "false"))) {
            assertThat(strict.error("SELECT 1 SETTINGS max_execution_time = 5"))
                    .isEqualTo(
                            "A SETTINGS clause is refused: it could lift the read-only limits. Remove it; settings belong in the profile's DSN.");
        }
    }

    private static ToolCaller caller(Login login, Map<String, String> fields) {
        return new ToolCaller(TestClickHouse.shared().dsn(login), fields, folder);
    }

    /** The rows, without the header. */
    private static String value(ToolCaller tools, String sql) {
        return tools.query(sql).path("data").asText().lines().skip(1).collect(Collectors.joining("\n"));
    }
}
