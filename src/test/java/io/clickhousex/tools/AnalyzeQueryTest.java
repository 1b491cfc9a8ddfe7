package io.clickhousex.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.clickhouse.login.ServerVersion;
import io.clickhousex.testing.CommonLogins;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.NewerServer;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.RunSize;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.Warehouse;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@OwnLogins
@NewerServer
class AnalyzeQueryTest {
    private static final String TOOL = "analyze_query";
    private static final String SESSION = "SELECT max(url) FROM dw.events WHERE session_id = 5";

    private static TestClickHouse server;
    private static ToolCaller tools;

    @BeforeAll
    static void start() {
        server = Warehouse.load();
        tools = new ToolCaller(Login.READONLY_1);
    }

    @AfterAll
    static void stop() {
        tools.close();
    }

    @Test
    void estimatesAndAnalyzes() {
        JsonNode result =
                tools.result(TOOL, Map.of("sql", "SELECT max(name) FROM dw.customers", "types", "estimate,analyze"));
        assertThat(result.path("estimate").asText())
                .startsWith("database\ttable\tparts\trows\tmarks\ndw\tcustomers\t1\t5000\t");
        assertThat(result.path("analyze").asText()).contains("5.00 thousand rows");
    }

    @Test
    void analyzeRunsUnderTheDeadline() {
        try (ToolCaller hasty = new ToolCaller(Login.READONLY_1, Map.of("query_command_timeout_seconds", "1"))) {
            assertThat(hasty.error(TOOL, Map.of("sql", "SELECT count() FROM system.numbers", "types", "analyze")))
                    .contains("Timed out after 1 s");
        }
    }

    @ParameterizedTest
    @CommonLogins
    @EnumSource(names = "LIMIT_20")
    void aRestrictedLoginMeasuresAnIndexWithoutBuildingIt(Login login) {
        try (ToolCaller own = new ToolCaller(login)) {
            JsonNode result = own.result(
                    TOOL,
                    Map.of(
                            "sql", "SELECT max(url) FROM events WHERE session_id = {id:UInt64}",
                            "parameters", Map.of("id", 5),
                            "database", "dw",
                            "try_index", "session_id TYPE minmax"));
            assertThat(result.path("what_if").asText())
                    .matches("The index would skip [1-9]\\d\\.\\d% of .* dw.events, leaving \\d+ of \\d+ granules\\.");
        }
        assertThat(server.query("SHOW CREATE dw.events")).doesNotContain("candidate");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            session_id type bloom_filter(0.01) granularity 2; -- why not | % of the data that
            (session_id, ip) TYPE minmax                                 | % of the data that
            `session_id` /* TYPE x */ TYPE minmax                        | % of the data that
            lower(url) TYPE set(100)                                     | skip 0% of the data: Index cannot filter
            """)
    void takesAnIndexAsPeopleWriteIt(String index, String said) {
        assertThat(tools.result(TOOL, Map.of("sql", SESSION, "try_index", index))
                        .path("what_if")
                        .asText())
                .contains(said);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            session_id                                        | expression TYPE name
            TYPE minmax                                       | expression TYPE name
            session_id TYPE minmax SETTINGS readonly = 0      | expression TYPE name
            session_id TYPE minmax; DROP TABLE dw.events      | more than one statement
            session_id) TYPE minmax PARALLEL WITH (x TYPE set | no partner
            session_id PARALLEL WITH DROP TABLE t TYPE minmax | PARALLEL WITH
            file('notes.txt') TYPE minmax                     | refused
            session_id TYPE set(length(file('notes.txt')))    | refused
            (SELECT 1 SETTINGS max_threads = 1) TYPE minmax   | SETTINGS clause is refused
            sesion TYPE minmax                                | sesion
            session_id TYPE maxmin                            | maxmin
            """)
    void refusesTextThatIsNotAnIndexDefinition(String index, String said) {
        assertThat(tools.error(TOOL, Map.of("sql", SESSION, "try_index", index)))
                .contains(said);
    }

    @Test
    void aLoginKeptFromTheCatalogueIsToldSo() {
        try (ToolCaller cached = new ToolCaller(Login.READONLY_1_QUERY_CACHE)) {
            assertThat(cached.findings(SESSION))
                    .singleElement()
                    .asString()
                    .startsWith("Not seen: the keys of dw.events");
            assertThat(cached.error(TOOL, Map.of("sql", SESSION, "try_index", "session_id TYPE minmax")))
                    .contains("system.tables");
        }
    }

    @Test
    void anIndexNeedsOneTable() {
        assertThat(tools.error(
                        TOOL, Map.of("sql", SESSION + " UNION ALL " + SESSION, "try_index", "session_id TYPE minmax")))
                .contains("one MergeTree table");
    }

    @Test
    void anOldServerIsToldTheVersionNeeded() {
        assertThatThrownBy(() -> new ServerVersion("24.8.14.39").require(26, 6, "try_index"))
                .hasMessageStartingWith("try_index needs ClickHouse 26.6, and this server is 24.8.14.39.");
    }

    @Test
    void aMergeOfManyTablesGivesAShortReply() {
        server.execute("DROP DATABASE IF EXISTS many_plans SYNC");
        server.execute("CREATE DATABASE many_plans ENGINE = Memory");
        try (ToolCaller budgeted = new ToolCaller(Login.READONLY_1, Map.of("max_scan_rows", "150000"))) {
            int tables = RunSize.isLarge() ? 2_000 : 250;
            IntStream.range(0, tables).parallel().forEach(i -> {
                server.execute("CREATE TABLE many_plans.t" + i + " (id UInt64) ENGINE = MergeTree ORDER BY tuple()");
                server.execute(
                        "INSERT INTO many_plans.t" + i + " SELECT number FROM numbers(" + 200_000 / tables + ")");
            });
            String all = "SELECT sum(id) FROM merge('many_plans', '.*')";
            JsonNode result = tools.result(TOOL, Map.of("sql", all));
            assertThat(result.path("findings").toString())
                    .contains(String.format(Locale.ROOT, "%,d smaller reads", tables - 5))
                    .hasSizeLessThan(500);
            assertThat(result.path("plan").asText() + result.path("pipeline").asText())
                    .hasSizeLessThan(40_000);
            assertThat(budgeted.error("run_query", Map.of("sql", all)))
                    .contains("200,000 rows")
                    .hasSizeLessThan(500);
            assertThat(tools.findings("SELECT sum(id) FROM many_plans.t7")).isEmpty();
        } finally {
            server.execute("DROP DATABASE many_plans SYNC");
        }
    }
}
