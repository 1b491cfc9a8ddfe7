package io.clickhousex.tools.chart;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Json;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.Warehouse;
import io.clickhousex.tools.api.ToolReply;
import io.clickhousex.tools.api.Toolbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChartQueryTest {
    @TempDir
    static Path folder;

    @AutoClose
    private static ToolCaller tools;

    @BeforeAll
    static void start() {
        tools = new ToolCaller(Warehouse.load().dsn(Login.READONLY_1), Map.of("max_scan_rows", "20000"), folder);
    }

    private static ToolCaller.Result chart(String sql) {
        return tools.call("chart_query", Map.of("sql", sql));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            today() + number AS x, number AS y FROM numbers(9)                                      | line    | y by x
            toString(number % 2) AS s, today() + intDiv(number, 2) AS x, 1 AS y FROM numbers(8)     | line    | y by x and s, 2 series
            today() + intDiv(number, 2) AS x, 200 + number % 2 AS s, number AS y FROM numbers(8)    | line    | y by x and s, 2 series
            number AS x, number * 2 AS y, 1 AS z FROM numbers(50)                                   | line    | y, z by x, 2 series
            toDateTime('2026-10-25', 'Europe/Berlin') + number * 3600 AS x, 1 AS y FROM numbers(6)  | line    | y by x
            toString(number) AS x, number AS y FROM numbers(9)                                      | bar     | y by x
            number AS y, toString(number) AS x FROM numbers(9)                                      | bar     | y by x
            200 + number * 100 AS x, number AS y FROM numbers(4)                                    | bar     | y by x
            toYYYYMM(toDate(0) + number) AS x, count() AS y FROM numbers(900) GROUP BY x            | bar     | y by x
            number * 7 % 30 AS x, number AS y FROM numbers(30)                                      | line    | y by x
            sin(number) AS x, cos(number) AS y FROM numbers(50)                                     | scatter | y by x
            sin(number) AS x, cos(number) AS y, toString(number) AS name FROM numbers(50)           | scatter | y by x
            number % 24 AS x, intDiv(number, 24) AS s, number AS y FROM numbers(168)                | heatmap | y by x and s, 7 rows of cells
            hex(number % 9) AS x, hex(intDiv(number, 9)) AS s, number AS y FROM numbers(81)         | heatmap | y by x and s, 9 rows of cells
            """)
    void picksAKindFromTheColumns(String select, String kind, String subject) {
        ToolCaller.Result result = chart("SELECT " + select);
        assertThat(result.field("kind")).isEqualTo(kind);
        assertThat(result.lines("shows")).startsWith(subject);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        ['2026-01', '2025-12'] |                 | 2025-12
        [10, 9]                |                 | 9
        [9, 10]                | ORDER BY x DESC | 10
        ['tea', 'milk']        |                 | tea
        """)
    void barsOfNumbersAndPeriodsRiseUnlessTheQueryOrdersThem(String values, @Nullable String order, String first)
            throws IOException {
        String sql = "SELECT arrayJoin(" + values + ") AS x, 1 AS y " + Objects.toString(order, "");
        assertThat(Files.readString(Path.of(chart(sql).field("path")))).contains("\"rows\":[[\"" + first + "\",");
    }

    @Test
    void theModelGetsAFewLinesAndTheViewGetsTheRows() {
        Toolbox toolbox = tools.toolbox();
        ToolReply reply = toolbox.call(
                toolbox.find("chart_query").orElseThrow(),
                Map.of(
                        "sql",
                        "SELECT toDate('2026-01-01') + number AS day, if(number = 40, 900, number + 5) AS orders FROM numbers(365) ORDER BY day DESC",
                        "kind",
                        "Area"),
                CallContext.detached().showingApps(true));
        assertThat(reply.texts()).containsExactly("""
                {"kind":"area","row_count":365,"shows":["orders by day",\
                "orders: highest 900 at 2026-02-10, lowest 5 at 2026-01-01; starts 5 at 2026-01-01, ends 369 at 2026-12-31"]}""");
        assertThat(Json.MAPPER
                        .valueToTree(reply.meta())
                        .path("io.clickhousex/chart")
                        .path("rows"))
                .hasSize(365);
    }

    @Test
    void theFileHoldsTheLibraryTheNotesAndEveryValueAsText() throws IOException {
        String markup = "</script><!--<img src=x>/*view*/";
        ToolCaller.Result result = tools.call(
                "chart_query",
                Map.of(
                        "title",
                        "../" + markup,
                        "parameters",
                        Map.of("name", markup),
                        "sql",
                        "SELECT {name:String} || toString(number) AS x, if(number = 0, NULL, toDecimal64(number, 2) / 3) AS y FROM numbers(3)"));
        Path file = Path.of(result.field("path"));
        String page = Files.readString(file);
        JsonNode saved = Json.tree(StringUtils.substringBetween(page, "type=\"application/json\">", "</script>"));

        assertThat(file).hasParent(folder).hasExtension("html");
        assertThat(page)
                .contains("Apache Software Foundation", "default-src 'none'")
                .doesNotContain("<img src=x>", "<script src");
        assertThat(saved.path("rows").get(1)).map(JsonNode::asText).containsExactly(markup + "1", "0.33");
        assertThat(result.lines("notes"))
                .anyMatch(note -> note.contains("is a Decimal"))
                .contains("Not drawn: 1 point with a NULL, NaN or infinite value.");
        assertThat(saved.path("notes")).map(JsonNode::asText).isEqualTo(result.lines("notes"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT number, 1 FROM numbers(10001)                          | line    | more than 10000 rows
            SELECT number, 1, 2 FROM numbers(6000)                        | line    | 12000 points
            SELECT today(), toString(number), 1 FROM numbers(21)          | line    | 21 series
            SELECT toString(number), 1 FROM numbers(501)                  | bar     | 501 categories
            SELECT repeat('x', 600000), number FROM numbers(2)            | bar     | Select fewer or shorter columns
            SELECT 'a' AS x, number FROM numbers(2)                       | bar     | have x = 'a'
            SELECT 'a', 1                                                 | heatmap | needs three columns
            SELECT 'a' AS x, '1' AS y                                     | bar     | has x String, y String
            SELECT 'a', nan                                               | bar     | nothing to draw
            SELECT 'a', 1 WHERE 0                                         | bar     | gave no rows
            SELECT 'a', 1                                                 | pie     | one of: line, area, bar, scatter, heatmap
            SELECT 'a', sum(latency_ms) FROM dw.api_calls                   | bar     | max_scan_rows
            SELECT 'a', nmber FROM numbers(1)                             | bar     | numbers has number
            DROP TABLE t                                                  | bar     | refused
            """)
    void refusesWhatItCannotDrawInFull(String sql, String kind, String message) {
        assertThat(tools.error("chart_query", Map.of("sql", sql, "kind", kind))).contains(message);
    }

    @Test
    void refusesAResultThatTheLoginCut() {
        try (ToolCaller capped = new ToolCaller(Login.LIMIT_20)) {
            assertThat(capped.error("chart_query", Map.of("sql", "SELECT number, 1 FROM numbers(30)")))
                    .contains("cut the result at 20 rows");
        }
    }

    @Test
    void isRefusedWithoutFreeSql() {
        try (ToolCaller closed = new ToolCaller(Login.READONLY_1, Map.of("free_sql", "false"))) {
            assertThat(closed.error("chart_query", Map.of("sql", "SELECT 'a', 1")))
                    .contains("free_sql=false");
        }
    }
}
