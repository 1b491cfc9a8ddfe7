package io.clickhousex.catalog.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.ToolCaller;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every tool reads a file as it is plainly meant, and a value that may be changed gets a note. */
@Embedded
class IntendedReadingTest {
    @RegisterExtension
    static final FileProfile FILES = new FileProfile();

    @BeforeAll
    static void start() throws IOException {

        FILES.save("semi.csv", "Report\nid;n\n1;5\n2;7\n\n");
        FILES.save("plain.csv", "id,city\n1,Rome\n2,Oslo\n");
        FILES.save("months/1.csv", "id;n\n1;5\n");
        FILES.save("months/2.csv", "id;n\n2;7\n\n");
        FILES.save("months/._2.csv", "junk");
        FILES.save("years.csv", "2024,2025\n1,5\n2,7\n");
        FILES.save("app.log", "10:00 INFO a, b\n10:01 WARN c\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT sum(n) FROM 'semi.csv' -- all                                      | 12
            SELECT n FROM 'plain.csv' p JOIN 'semi.csv' AS s ON p.id = s.id WHERE city = 'Oslo' | 7
            WITH t AS (SELECT * FROM 'semi.csv') SELECT sum(n) FROM t                 | 12
            SELECT * FROM (SELECT max(n) FROM `semi.csv`)                             | 7
            SELECT city FROM 'plain.csv' WHERE (id, 7) IN `semi.csv`                  | Oslo
            SELECT sum(n) FROM 'semi.csv' SETTINGS format_csv_delimiter = ';'         | 12
            SELECT max(n) FROM file('semi.csv', CSVWithNames, 'id Int8, n String')    | 7
            SELECT _file FROM 'months/*.csv' WHERE n = 7                              | 2.csv
            SELECT sum(n) FROM 'months'                                               | 12
            SELECT sum(`2025`) FROM 'years.csv'                                       | 12
            SELECT max(line) FROM 'app.log'                                           | 10:01 WARN c
            DESCRIBE 'semi.csv'                                                       | id,Nullable(Int64),,,,,
            """)
    void everyKindOfStatementReadsTheFileAsIntended(String sql, String row) {
        ToolCaller.Result result = run(sql);
        assertThat(result.field("data").lines().skip(1).findFirst()).contains(row);
        assertThat(result.lines("notes")).singleElement().asString().contains("was read to suit its form");
    }

    @Test
    void theOtherToolsReadTheFileAsIntended() throws IOException {
        String sql = "SELECT n FROM 'semi.csv'";
        assertThat(FILES.tools()
                        .call("export_query", Map.of("sql", sql, "file", "copy.csv"))
                        .text())
                .contains("semicolons");
        assertThat(Files.readAllLines(FILES.folder().resolve("copy.csv"))).containsExactly("n", "5", "7");
        assertThat(FILES.tools().call("analyze_query", Map.of("sql", sql)).text())
                .contains("semicolons", "ReadFromFile");
        assertThat(FILES.tools()
                        .call("describe_schema", Map.of("table", "semi.csv", "values", true))
                        .lines("columns"))
                .contains("n Nullable(Int64) | '5', '7'");
    }

    @Test
    void anUnevenRowIsReportedDespiteBlankLines() throws IOException {
        String rows = "id,n\n" + "1,5\n".repeat(300);
        FILES.save("long.csv", rows + "\n");
        assertThat(run("SELECT sum(n) FROM 'long.csv'").lines("notes"))
                .singleElement()
                .asString()
                .contains("ends in a blank line");
        for (String row : List.of("2,7,9", "2")) {
            FILES.save("uneven.csv", rows + row + "\n\n");
            assertThat(error("SELECT sum(n) FROM 'uneven.csv'")).contains("uneven.csv");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "03-Feb-68, 15-Jan-85, century was guessed",
        "1.10, 1.1, loses its last zero",
        "1.234, 987, marks thousands"
    })
    void aValueThatMayBeMeantOtherwiseGetsANote(String first, String second, String words) throws IOException {
        FILES.save("values.csv", "id,v\n1," + first + "\n2," + second + "\n");
        assertThat(run("SELECT v FROM 'values.csv'").lines("notes"))
                .singleElement()
                .asString()
                .contains(words);
        assertThat(run("SELECT id FROM 'values.csv'").lines("notes")).isEmpty();
    }

    @Test
    void aTimeThatTheChosenZoneSkipsGetsANote() throws IOException {
        FILES.save("clock.csv", "id,at\n1,2026-03-08 02:30:00\n");
        try (ToolCaller zoned =
                new ToolCaller("chdb://?session_timezone=America/New_York&files=" + FILES.folder(), Map.of())) {
            assertThat(zoned.call("run_query", Map.of("sql", "SELECT at FROM 'clock.csv'"))
                            .text())
                    .contains("changes '2026-03-08 02:30:00'");
        }
    }

    @Test
    void theAdviceForAFarDateWorks() throws IOException {
        parquet("far.parquet", "SELECT 1 AS id, toDate32('2299-12-31') + 2812367 AS `valid to`");
        String said = error("SELECT * FROM 'far.parquet'");
        assertThat(run("SELECT * FROM " + said.substring(said.indexOf("(SELECT")))
                        .field("data"))
                .isEqualTo("id,valid to\r\n1,9999-12-31\r\n");
    }

    @Test
    void aParquetFileIsCountedFromItsFooter() throws IOException {
        parquet("counted.parquet", "SELECT number FROM numbers(5)");
        ToolCaller.Result result =
                run("SELECT count() AS n, getSetting('optimize_count_from_files') AS quick FROM 'counted.parquet'");
        assertThat(result.field("data")).isEqualTo("n,quick\r\n5,true\r\n");
        assertThat(result.lines("notes")).isEmpty();
    }

    @Test
    void aFolderOfPartsIsOneTable() throws IOException {
        parquet("spark.parquet/year=2025/part-0.parquet", "SELECT 5 AS n, [1, NULL] AS list");
        parquet("spark.parquet/year=2026/part-0.parquet", "SELECT 7 AS n, [1, NULL] AS list");
        FILES.save("spark.parquet/_SUCCESS", "");
        FILES.save("spark.parquet/year=2026/.part-0.parquet.crc", "crc");
        ToolCaller.Result result = run("SELECT sum(n) AS s, max(year) AS y, any(list) AS l FROM 'spark.parquet'");
        assertThat(result.field("data")).contains("12,2026");
        assertThat(result.lines("notes")).hasSize(1);
    }

    @Test
    void parquetTypesThatTheEngineLacksGetANote() throws IOException {
        // Written by pyarrow: at is a time64[us], took a duration[ms], wait a duration[ns], and tags is ['a'], NULL.
        try (InputStream in = getClass().getResourceAsStream("/files/arrow-types.parquet")) {
            Files.copy(in, FILES.folder().resolve("arrow.parquet"));
        }
        assertThat(String.join(" ", run("SELECT * FROM 'arrow.parquet'").lines("notes")))
                .contains(
                        "at is a time of day",
                        "took is a duration, read as a number of milliseconds",
                        "wait is a duration, read as a number of nanoseconds",
                        "tags may hold NULLs");
        assertThat(run("SELECT id FROM 'arrow.parquet'").lines("notes")).isEmpty();
    }

    @Test
    void otherFilesAreListedRefusedByNameAndSuggested() throws IOException {
        FILES.save("old.zip", "PK");
        FILES.save("shop.sqlite", "SQLite format 3");
        assertThat(FILES.tools().call("describe_schema", Map.of()).text())
                .contains("old.zip", "shop.sqlite", "app.log");
        assertThat(error("SELECT * FROM 'old.zip'")).contains("Unpack it");
        assertThat(error("SELECT * FROM 'shop.sqlite'")).contains("Export its tables");
        assertThat(error("SELECT * FROM plain")).contains("write FROM 'plain.csv'");
        assertThat(error("SELECT * FROM plain.csv")).contains("write FROM 'plain.csv'");
    }

    @Test
    void aSearchThatFindsOnlyAFileDoesNotSayThatNothingMatches() {
        assertThat(FILES.tools()
                        .call("describe_schema", Map.of("search", "semi"))
                        .text())
                .contains("semi.csv")
                .doesNotContain("No name");
        assertThat(FILES.tools()
                        .call("describe_schema", Map.of("search", "zebra"))
                        .text())
                .contains("No name");
    }

    private static ToolCaller.Result run(String sql) {
        return FILES.tools().call("run_query", Map.of("sql", sql));
    }

    private static String error(String sql) {
        return FILES.tools().error("run_query", Map.of("sql", sql));
    }

    private static void parquet(String name, String sql) throws IOException {
        FILES.tools().call("export_query", Map.of("sql", sql, "file", "new.parquet"));
        Files.createDirectories(FILES.folder().resolve(name).getParent());
        Files.move(FILES.folder().resolve("new.parquet"), FILES.folder().resolve(name));
    }
}
