package io.clickhousex.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.core.Json;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.ToolCaller.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Row;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportQueryTest {
    private static final String AWKWARD = """
            SELECT toUInt64('18446744073709551615') AS big, toDecimal128('98765432109876543210.0123', 4) AS exact,
                   0/0 AS f, CAST(NULL AS Nullable(String)) AS nothing, 'a\\tb\\n"é\\\\' AS text, ['x\\'\\n', NULL] AS list,
                   map(7, [1.5, -1/0]) AS m, CAST((1, 'b'), 'Tuple(a Int8, `b c` String)') AS t, true AS yes""";

    private static final TestClickHouse ENGINE = TestClickHouse.shared();

    @TempDir
    static Path home;

    private static Path exports;
    private static ToolCaller tools;

    @BeforeAll
    static void start() {
        exports = home.resolve("exports");
        tools = new ToolCaller(ENGINE.dsn(), Map.of(), exports);
    }

    @AfterAll
    static void stop() {
        tools.close();
    }

    @Test
    void csvIsWhatRunQueryGives() throws IOException {
        Result reply = export(AWKWARD, "reports/a b.CSV");
        Path file = exports.resolve("reports/a b.CSV");
        assertThat(Json.MAPPER.readValue(reply.text(), Object.class))
                .isEqualTo(Map.of(
                        "path",
                        file.toString(),
                        "row_count",
                        1,
                        "bytes",
                        (int) Files.size(file),
                        "notes",
                        List.of("Tuple fields are in this order: t (a, `b c`).")));
        assertThat(Files.readString(file))
                .isEqualTo(tools.call("run_query", Map.of("sql", AWKWARD)).field("data"));
    }

    @Test
    void tsvIsWhatTheEngineGives() throws IOException {
        assertThat(Files.readString(path(export(AWKWARD, "a.tsv"))))
                .isEqualTo(ENGINE.query(AWKWARD + " FORMAT TSVWithNames"));
    }

    @Test
    void jsonLinesLoseNothing() throws IOException {
        assertThat(Files.readString(path(export(AWKWARD, "a.jsonl")))).isEqualTo("""
                {"big":18446744073709551615,"exact":98765432109876543210.0123,"f":"nan","nothing":null,\
                "text":"a\\tb\\n\\"é\\\\","list":["x'\\n",null],"m":{"7":[1.5,"-inf"]},"t":{"a":1,"b c":"b"},"yes":true}
                """);
    }

    @Test
    @Embedded
    void theEngineReadsParquetBack() {
        Result reply = export("SELECT number AS n, toString(n) AS s FROM numbers(30000)", "a.parquet");
        assertThat(reply.field("row_count")).isEqualTo("30000");
        assertThat(ENGINE.query("SELECT count(), sum(n), max(s) FROM file('" + path(reply) + "')"))
                .isEqualTo("30000\t449985000\t9999\n");
    }

    @Test
    void textAndLongNumbersStayTextInASpreadsheet() throws IOException {
        Result reply = export("""
                SELECT '=1+1' AS `=h`, '007', 1234567890123456, 123456789012345, toDecimal64('0.10', 2), 1/0, ' a ',
                       'a\\x01_x0041_', toDateTime('2026-01-02 03:04:05', 'UTC'), NULL, true""", "a.xlsx");
        assertThat(reply.lines("notes")).isEmpty();
        try (ReadableWorkbook workbook = new ReadableWorkbook(path(reply).toFile())) {
            List<Row> rows = workbook.getFirstSheet().read();
            assertThat(rows.get(0).getCell(0).asString()).isEqualTo("=h");
            Row row = rows.get(1);
            assertThat(row.getCells(0, 8).stream().map(cell -> cell.getType() + " " + cell.getRawValue()))
                    .containsExactly(
                            "STRING =1+1",
                            "STRING 007",
                            "STRING 1234567890123456",
                            "NUMBER 123456789012345",
                            "NUMBER 0.1",
                            "STRING inf",
                            "STRING  a ",
                            "STRING a_x0001__x005F_x0041_");
            assertThat(row.getCell(8).asDate()).isEqualTo(LocalDateTime.of(2026, 1, 2, 3, 4, 5));
            assertThat(row.getOptionalCell(9).map(Cell::getType).orElse(CellType.EMPTY))
                    .isEqualTo(CellType.EMPTY);
            assertThat(row.getCell(10).asBoolean()).isTrue();
        }
    }

    @Test
    void recommendsASpreadsheetOnlyForTextThatWouldRun() throws IOException {
        Result risky = export("SELECT -1 AS n, '@SUM(1)' AS s", "risky.csv");
        assertThat(risky.lines("notes").toString()).contains("text in s", ".xlsx");
        assertThat(Files.readString(path(risky))).isEqualTo("n,s\r\n-1,@SUM(1)\r\n");
        assertThat(export("SELECT -1/0 AS n, '-2.5' AS s, '-' AS t, 'a=b' AS u", "safe.csv")
                        .lines("notes"))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "b", "c"})
    void findsOneFormulaAmongPlainAndQuotedCells(String column) {
        String sql = """
                SELECT if(risky = 'a', ' =A1', 'x') AS a, -1 AS n, if(risky = 'b', '+A1', if(number % 3 = 0, 'y,', 'y')) AS b,
                       if(risky = 'c', '@A1', 'z') AS c
                FROM (SELECT number, if(number = 999, 'COLUMN', '') AS risky FROM numbers(2000))""";
        assertThat(export(sql.replace("COLUMN", column), column + "-risky.csv")
                        .lines("notes")
                        .toString())
                .contains("text in " + column + " as");
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "tsv", "jsonl", "parquet", "xlsx"})
    void totalsAreReportedAndNotWrittenAsARow(String extension) {
        Result reply =
                export("SELECT number % 2 AS k, count() FROM numbers(10) GROUP BY k WITH TOTALS", "t." + extension);
        assertThat(reply.field("row_count")).isEqualTo("2");
        assertThat(reply.text()).contains(extension.equals("parquet") ? "no totals row" : "\"totals\":\"0,10\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "tsv", "jsonl", "parquet", "xlsx"})
    void aFailedExportLeavesNothing(String extension) {
        Map<String, String> causes = Map.of(
                "SELECT generateUUIDv4()::String AS id FROM numbers(3000000)", "export_max_bytes",
                "SELECT number, throwIf(number = 9000) FROM numbers(9500) WHERE number % 10 = 0", "throwIf");
        String dsn = TestClickHouse.withOption(ENGINE.dsn(), "max_block_size", "100");
        Path folder = home.resolve("small");
        try (ToolCaller small = new ToolCaller(dsn, Map.of("export_max_bytes", "200000"), folder)) {
            causes.forEach((sql, cause) -> {
                assertThat(small.error("export_query", Map.of("sql", sql, "file", "x/f." + extension)))
                        .contains(cause);
                assertThat(folder).isEmptyDirectory();
            });
        }
    }

    @Test
    void aCellTooLongForASheetIsAnError() {
        assertThat(refusal("SELECT repeat('x', 32768) AS story", "long.xlsx")).contains("32767", "story");
        assertThat(exports.resolve("long.xlsx")).doesNotExist();
    }

    @Test
    void refusesANameThatLeavesTheFolder() throws IOException {
        Path outside = Files.createDirectory(home.resolve("outside"));
        Files.createDirectories(exports);
        Files.createSymbolicLink(exports.resolve("door"), outside);
        Files.createSymbolicLink(exports.resolve("gone"), outside.resolve("folder"));
        Files.createSymbolicLink(exports.resolve("link.csv"), outside.resolve("link.csv"));
        Stream.of(
                        "../a.csv",
                        "x/../../a.csv",
                        outside + "/a.csv",
                        "~/a.csv",
                        "..\\a.csv",
                        "door/a.csv",
                        "door/x/a.csv",
                        "gone/a.csv")
                .forEach(name -> assertThat(refusal("SELECT 1", name)).as(name).contains("inside the export folder"));
        assertThat(refusal("SELECT 1", "link.csv")).contains("never replaces");
        assertThat(refusal("SELECT 1", "a.txt")).contains("must end in");
        assertThat(refusal("SELECT 1", "a\nb.csv")).contains("printable");
        assertThat(outside).isEmptyDirectory();
    }

    @Test
    void neverReplacesAFile() {
        Path first = path(export("SELECT 1 AS a", "once.csv"));
        assertThat(refusal("SELECT 2 AS a", "once.csv")).contains("never replaces");
        assertThat(first).hasBinaryContent("a\r\n1\r\n".getBytes(UTF_8));
    }

    @Test
    @OwnLogins
    void anExportCutByTheLoginsRowLimitIsAnError() {
        try (ToolCaller capped =
                new ToolCaller(ENGINE.dsn(Login.CONSTRAINED_BREAK), Map.of(), home.resolve("capped"))) {
            for (String file : List.of("a.csv", "a.jsonl", "a.parquet")) {
                var many = Map.of("sql", "SELECT number FROM numbers(200000)", "file", file);
                assertThat(capped.error("export_query", many)).contains("row limit");
                var few = Map.of("sql", "SELECT number FROM numbers(5)", "file", file);
                assertThat(capped.call("export_query", few).field("row_count")).isEqualTo("5");
            }
        }
    }

    private static Result export(String sql, String file) {
        return tools.call("export_query", Map.of("sql", sql, "file", file));
    }

    private static String refusal(String sql, String file) {
        return tools.error("export_query", Map.of("sql", sql, "file", file));
    }

    private static Path path(Result reply) {
        return Path.of(reply.field("path"));
    }
}
