package io.clickhousex.results.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.mcp.DemoClient.Reply;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.JarServer;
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

/** With a 64 MB heap throughout. */
class ExportMemoryIT {
    private static final String AWKWARD = """
            SELECT toUInt64('18446744073709551615') AS big, toDecimal128('98765432109876543210.0123', 4) AS exact,
                   0/0 AS f, CAST(NULL AS Nullable(String)) AS nothing, 'a\\tb\\n"é\\\\' AS text, ['x\\'\\n', NULL] AS list,
                   map(7, [1.5, -1/0]) AS m, CAST((1, 'b'), 'Tuple(a Int8, `b c` String)') AS t, true AS yes""";

    @TempDir
    static Path home;

    private static final TestClickHouse ENGINE = TestClickHouse.shared();
    private static JarServer server;
    private static Path exports;

    @BeforeAll
    static void start() {
        exports = home.resolve(".cache/mcp-clickhousex/exports");
        server = jar().home(home)
                .env("MCP_CLICKHOUSE_DSN", ENGINE.dsn())
                .env(
                        "MCP_CLICKHOUSE_PROFILES_SMALL_DSN",
                        TestClickHouse.withOption(ENGINE.dsn(), "max_block_size", "100"))
                .env("MCP_CLICKHOUSE_PROFILES_SMALL_EXPORT_DIR", "~/small")
                .env("MCP_CLICKHOUSE_PROFILES_SMALL_EXPORT_MAX_BYTES", "200000")
                .start();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void csvIsWhatRunQueryGives() throws IOException {
        Reply reply = export(AWKWARD, "reports/a b.CSV");
        Path file = exports.resolve("reports/a b.CSV");
        assertThat(reply.fields())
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
                .isEqualTo(server.reply("run_query", Map.of("sql", AWKWARD)).field("data"));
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
        Reply reply = export("SELECT number AS n, toString(n) AS s FROM numbers(30000)", "a.parquet");
        assertThat(reply.field("row_count")).isEqualTo("30000");
        assertThat(ENGINE.query("SELECT count(), sum(n), max(s) FROM file('" + path(reply) + "')"))
                .isEqualTo("30000\t449985000\t9999\n");
    }

    @Test
    void textAndLongNumbersStayTextInASpreadsheet() throws IOException {
        Reply reply = export("""
                SELECT '=1+1' AS `=h`, '007', 1234567890123456, 123456789012345, toDecimal64('0.10', 2), 1/0, ' a ',
                       'a\\x01_x0041_', toDateTime('2026-01-02 03:04:05', 'UTC'), NULL, true""", "a.xlsx");
        assertThat(reply.field("notes")).isEmpty();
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
        Reply risky = export("SELECT -1 AS n, '@SUM(1)' AS s", "risky.csv");
        assertThat(risky.field("notes")).contains("text in s", ".xlsx");
        assertThat(Files.readString(path(risky))).isEqualTo("n,s\r\n-1,@SUM(1)\r\n");
        assertThat(export("SELECT -1/0 AS n, '-2.5' AS s, '-' AS t, 'a=b' AS u", "safe.csv")
                        .field("notes"))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "b", "c"})
    void findsOneFormulaAmongPlainAndQuotedCells(String column) {
        String sql = """
                SELECT if(risky = 'a', ' =A1', 'x') AS a, -1 AS n, if(risky = 'b', '+A1', if(number % 3 = 0, 'y,', 'y')) AS b,
                       if(risky = 'c', '@A1', 'z') AS c
                FROM (SELECT number, if(number = 999, 'COLUMN', '') AS risky FROM numbers(2000))""";
        assertThat(export(sql.replace("COLUMN", column), column + "-risky.csv").field("notes"))
                .contains("text in " + column + " as");
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "tsv", "jsonl", "parquet", "xlsx"})
    void exportsAMillionRowsAndAnEmptyResult(String extension) {
        String sql = "SELECT number, toString(number) AS s, toDate('2026-01-01') AS d FROM numbers(%d)";
        for (int rows : List.of(1_000_000, 0)) {
            Reply reply = export(sql.formatted(rows), rows + "." + extension);
            assertThat(reply.field("row_count")).as(reply.text()).isEqualTo(String.valueOf(rows));
            assertThat(path(reply)).hasSize(Long.parseLong(reply.field("bytes")));
            assertThat(reply.text()).hasSizeLessThan(1_000);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "tsv", "jsonl", "parquet", "xlsx"})
    void totalsAreReportedAndNotWrittenAsARow(String extension) {
        Reply reply =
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
        causes.forEach((sql, cause) -> {
            Reply reply =
                    server.reply("export_query", Map.of("sql", sql, "file", "x/f." + extension, "profile", "small"));
            assertThat(reply.isError()).isTrue();
            assertThat(reply.text()).contains(cause);
            assertThat(home.resolve("small")).isEmptyDirectory();
        });
    }

    @Test
    void aCellTooLongForASheetIsAnError() {
        assertThat(export("SELECT repeat('x', 32768) AS story", "long.xlsx").text())
                .contains("32767", "story");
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
                .forEach(name ->
                        assertThat(export("SELECT 1", name).text()).as(name).contains("inside the export folder"));
        assertThat(export("SELECT 1", "link.csv").text()).contains("never replaces");
        assertThat(export("SELECT 1", "a.txt").text()).contains("must end in");
        assertThat(export("SELECT 1", "a\nb.csv").text()).contains("printable");
        assertThat(outside).isEmptyDirectory();
    }

    @Test
    void neverReplacesAFile() {
        Path first = path(export("SELECT 1 AS a", "once.csv"));
        assertThat(export("SELECT 2 AS a", "once.csv").text()).contains("never replaces");
        assertThat(first).hasBinaryContent("a\r\n1\r\n".getBytes(UTF_8));
    }

    @Test
    @OwnLogins
    void anExportCutByTheLoginsRowLimitIsAnError() {
        try (JarServer capped = jar().env("MCP_CLICKHOUSE_DSN", ENGINE.dsn(Login.CONSTRAINED_BREAK))
                .start()) {
            for (String file : List.of("a.csv", "a.jsonl", "a.parquet")) {
                var many = Map.of("sql", "SELECT number FROM numbers(200000)", "file", file);
                assertThat(capped.reply("export_query", many).text()).contains("row limit");
                var few = Map.of("sql", "SELECT number FROM numbers(5)", "file", file);
                assertThat(capped.reply("export_query", few).field("row_count")).isEqualTo("5");
            }
        }
    }

    private static JarServer.Builder jar() {
        return JarServer.builder().jvmFlags("-Xmx64m").env("MCP_CLICKHOUSE_TOOLSETS", "export");
    }

    private static Reply export(String sql, String file) {
        return server.reply("export_query", Map.of("sql", sql, "file", file));
    }

    private static Path path(Reply reply) {
        assertThat(reply.isError()).as(reply.text()).isFalse();
        return Path.of(reply.field("path"));
    }
}
