package io.clickhousex.catalog.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.tools.api.ToolReply;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A file as people save it reads like a clean one, or the reply names the cause and the mend. */
@Embedded
class SavedFilesTest {
    private static final String CSV =
            "id,day,city,amount\n1,2026-01-02,Zürich,1234.5\n2,2026-02-13,Paris,20.25\n3,2026-03-04,Rome,7.75\n";
    private static final String TSV = CSV.replace(',', '\t');
    private static final String JSON = """
            {"id": 1, "day": "2026-01-02", "city": "Zürich", "amount": 1234.5}
            {"id": 2, "day": "2026-02-13", "city": "Paris", "amount": 20.25}
            {"id": 3, "day": "2026-03-04", "city": "Rome", "amount": 7.75}
            """;
    private static final String BOM = Character.toString(0xFEFF);

    @TempDir
    static Path folder;

    private static ToolCaller tools;

    @BeforeAll
    static void start() {
        tools = new ToolCaller("chdb://?files=" + folder, Map.of());
    }

    @AfterAll
    static void stop() {
        tools.close();
    }

    static Stream<Arguments> commonSavedFormsReadLikeTheCleanFile() {
        return Stream.of(
                arguments("clean.csv", CSV),
                arguments("packed.csv.gz", CSV),
                arguments("SHOUTED.CSV", CSV),
                arguments("excel.csv", BOM + CSV.replace("\n", "\r\n")),
                arguments("mac.csv", CSV.replace('\n', '\r')),
                arguments("spaced.csv", CSV.replace(",", ", ")),
                arguments("no end.csv", CSV.strip()),
                arguments("clean.tsv", TSV),
                arguments("windows.tsv", BOM + TSV.replace("\n", "\r\n")),
                arguments("tabs.txt", TSV),
                arguments("clean.jsonl", JSON),
                arguments("windows.ndjson.gz", BOM + JSON.replace("\n", "\r\n\r\n")));
    }

    @ParameterizedTest
    @MethodSource
    void commonSavedFormsReadLikeTheCleanFile(String name, String text) throws IOException {
        save(name, text.getBytes(UTF_8));
        assertReadRightly("'" + name + "'");
    }

    static Stream<Arguments> anUnambiguousFormIsReadAsIntendedWithANote() {
        return Stream.of(
                arguments("semicolons.csv", CSV.replace(',', ';'), "separated by semicolons"),
                arguments("semicolons.csv.gz", CSV.replace(',', ';'), "separated by semicolons"),
                arguments("bars.csv", CSV.replace(',', '|'), "separated by bars"),
                arguments("tabs.csv", TSV, "separated by tabs"),
                arguments("commas.tsv", CSV, "separated by commas"),
                arguments("title.csv", "Sales report\n\n" + CSV, "2 lines above its header"),
                arguments("padded title.csv", "Sales report,,,\n,,,\n" + CSV, "2 lines above its header"),
                arguments("both.csv", "sep=;\n" + CSV.replace(',', ';'), "semicolons; it has 1 line above"),
                arguments("blank end.csv", CSV + "\n", "ends in a blank line"),
                arguments("excel.csv.gz", BOM + CSV, "byte order mark"),
                arguments("german excel.csv", BOM + CSV.replace(',', ';').replace("\n", "\r\n"), "semicolons"),
                arguments("blank lines.csv", CSV + "\n\n\n", "ends in a blank line"),
                arguments("blank end.tsv", TSV + "\n", "ends in a blank line"),
                arguments("all quoted.csv", CSV.replaceAll("[^,\n]+", "\"$0\""), "numbers are in quotes"),
                arguments("exponent.csv", CSV.replace("1234.5", "1.2345E+03"), "exponents"),
                arguments("open end.csv", CSV.replace("\n", ",\n"), "first line is a header"),
                arguments("title.tsv", "Sales\n" + TSV, "1 line above"),
                arguments("gaps.csv", CSV.replace("\n", "\n\n"), "has blank lines"),
                arguments(
                        "all.csv",
                        BOM + ("Sales\n\n" + CSV + "\n").replace(',', ';').replace("\n", "\r\n"),
                        "semicolons; it has 2 lines above"),
                arguments("quoted.tsv", TSV.replace("Rome", "\"Rome\""), "quoted as in CSV"),
                arguments("mac.tsv", TSV.replace('\n', '\r'), "end in CR"));
    }

    @ParameterizedTest
    @MethodSource
    void anUnambiguousFormIsReadAsIntendedWithANote(String name, String text, String cause) throws IOException {
        save(name, text.getBytes(UTF_8));
        String said = said("SELECT * FROM '" + name + "'");
        assertThat(said)
                .contains("'" + name + "' was read to suit its form", cause)
                .hasLineCount(1);
        assertThat(data("SELECT * FROM '" + name + "'")).isEqualToNormalizingNewlines(CSV);
        assertThat(data("SELECT count() AS n, sum(amount) AS s FROM '" + name + "' UNION ALL SELECT 1, 1 WHERE 0"))
                .isEqualTo("n,s\r\n3,1262.5\r\n");
    }

    static Stream<Arguments> aFileThatWouldBeMisreadGetsItsCauseNamed() {
        return Stream.of(
                arguments("wide.csv", CSV.getBytes(UTF_16), "is UTF-16, which the engine misreads. Save it as UTF-8"),
                arguments("wide.tsv", (BOM + TSV).getBytes(UTF_16LE), "is UTF-16"),
                arguments("wide.jsonl.gz", JSON.getBytes(UTF_16LE), "is UTF-16"),
                arguments("latin.csv", CSV.getBytes(ISO_8859_1), "is not UTF-8 (line 2)"),
                named("empty.csv", "", "is empty"),
                named("book.xlsx", "PK", "Save the sheet as CSV"),
                named("names.csv", "Who,Where\nAnn,Rome\n", "use file('names.csv', 'CSVWithNames')"),
                named(
                        "total.csv",
                        CSV + "4,2026-03-04,Rome,1.5\n".repeat(300) + "Total,,,1712.5\n",
                        "a total at line 305"),
                named("commas only.csv", CSV + ",,,\n", "an empty row at line 5"),
                named("long row.csv", CSV.replace("Paris", "Paris, France"), "row 3 has 5 fields, not 4"),
                named("zip.csv", "zip,n\n08001,1\n75001,2\n", "'08001' loses its zero"),
                named("late zip.csv", "zip,n\n" + "75001,1\n".repeat(300) + "08001,2\n", "'08001' loses its zero"),
                named("late zip.csv.gz", "75001,1\n".repeat(300) + "08001,2\n", "'08001' loses its zero"),
                named(
                        "late digits.csv",
                        "n,m\n" + "1.5,1\n".repeat(300) + "1.234567890123456789,2\n",
                        "rounds '1.234567890123456789'"),
                named("digits.csv", "n,m\n98765432109876543210.0123,1\n", "rounds '98765432109876543210.0123'"),
                named("us.csv", "day,n\n1/2/2026,1\n2/13/2026,2\n", "day and month were guessed"),
                named("us.jsonl", "{\"day\": \"1/2/2026\"}\n", "day and month were guessed"),
                named("dots.csv", "day,n\n02.01.2026,1\n", "dates like '02.01.2026' sort wrongly"),
                named(
                        "grouped.csv",
                        CSV.replace("1234.5", "\"1,234.5\""),
                        "amount is read as text because of '1,234.5'"),
                named("quoted codes.csv", "\"zip\",\"n\"\n\"08001\",\"1\"\n", "n holds numbers but is read as text"),
                named("dashes.csv", "day,n\n01-02-26,1\n", "day and month were guessed"),
                named("array.json", "[\n{\n\"day\": \"1/2/2026\"\n}\n]", "day and month were guessed"),
                named("nested.jsonl", "{\"o\": {\"day\": \"1/2/2026\"}}\n", "day and month were guessed"),
                named("phones.csv", "phone,n\n+4915112345678,1\n", "loses its plus"),
                named("ids.csv", "id,n\n12345678901234567,1\n1.5,2\n", "rounds '12345678901234567'"),
                named("narrow.csv", "Report\nname;amount\nAnn;1,5\nBob;2,5\n", "semicolons; it has 1 line above"),
                named("decimals.csv", "amount\n1,5\n2,5\n", "1 field in its first line and 2 in its rows"),
                named(
                        "open quote.csv",
                        "n,text\n" + "1,a\n".repeat(300) + "2,\"b\n3,c\n",
                        "a quote at line 302 that is never closed"),
                named("late key.jsonl", "{\"a\": 1}\n".repeat(25_001) + "{\"b\": 2}\n", "'late key.jsonl' add b"),
                named("paths.tsv", "n\tpath\n1\tC:\\new\n", "backslashes are read as escapes"),
                named("comment.jsonl", "// exported\n" + JSON, "line 1, '// exported', is not one valid object"),
                named(
                        "late.csv",
                        "n,m\n" + "1,1\n".repeat(30_000) + "x,1\n",
                        "Types are guessed from the first 25,000 rows"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource
    void aFileThatWouldBeMisreadGetsItsCauseNamed(String name, byte[] content, String words) throws IOException {
        save(name, content);
        assertThat(said("SELECT * FROM '" + name + "' ORDER BY ALL LIMIT 5")).contains(words);
    }

    @Test
    void soundFilesAndMendedOrUnusedColumnsGetNoNote() throws IOException {
        save("codes.csv", "zip,n\n08001,1\n".getBytes(UTF_8));
        save("prose.csv", "n,text\n1,\"a; b; c\n\nd; e\"\n2,\"f; g\"\n".getBytes(UTF_8));
        save("tags.csv", "tags\na|b\nc|d\n".getBytes(UTF_8));
        save("headless.csv", (BOM + "1,a\n2,b\n").getBytes(UTF_8));
        assertThat(data("SELECT count() AS n FROM 'headless.csv'")).isEqualTo("n\r\n2\r\n");
        assertThat(said("SELECT sum(n) FROM 'codes.csv'")).isEmpty();
        assertThat(said("SELECT * FROM file('codes.csv', 'CSVWithNames', 'zip String, n Int8')"))
                .isEmpty();
        assertThat(said("SELECT * FROM 'prose.csv'")).isEmpty();
        assertThat(said("SELECT * FROM file('tags.csv', 'CSVWithNames')")).isEmpty();
    }

    @Test
    void oneOddFileOfAGlobIsNamed() throws IOException {
        save("months/1.csv", CSV.getBytes(UTF_8));
        save("months/2.csv", CSV.replace(',', ';').getBytes(UTF_8));
        assertThat(said("SELECT sum(amount) FROM file('months/*.csv', 'CSVWithNames')"))
                .contains("'months/2.csv' is misread");
    }

    @Test
    void aLateValueThatWouldBeClampedIsNamed() throws IOException {
        save("born.csv", ("day,n\n" + "2026-01-02,1\n".repeat(25_001) + "1950-03-04,2\n").getBytes(UTF_8));
        String select = "SELECT day FROM 'born.csv' WHERE n = 2 ";
        String said = said(select);
        assertThat(said).contains("do not fit day");
        String mended = select + said.substring(said.indexOf("SETTINGS"));
        assertThat(data(mended)).contains("1950-03-04");
        assertThat(said(mended)).doesNotContain("do not fit");
    }

    @Test
    void lateValuesAndAnOpenQuoteInALargerFileAreNamed() throws IOException {
        String rows = "2026-01-01,1,2026-01-01 10:00:00,0.5,a\n".repeat(120_000);
        String late = "1950-01-01,99999999999999999999,1950-01-01 10:00:00,0.25,a\n";
        save("larger.csv", ("day,n,at,sound,text\n" + rows + late).getBytes(UTF_8));
        assertThat(said("SELECT min(day), max(n), min(at) FROM 'larger.csv'"))
                .contains(
                        "day is read as Date, which changes '1950-01-01'",
                        "n is read as Int64, which changes '99999999999999999999'",
                        "at is read as DateTime, which changes '1950-01-01 10:00:00'");
        assertThat(said("SELECT sum(sound) FROM 'larger.csv'")).isEmpty();

        save("larger quote.csv", (rows + late.replace(",a", ",\"a") + late).getBytes(UTF_8));
        assertThat(said("SELECT max(c5) FROM 'larger quote.csv'")).contains("a quote at line 120001");
    }

    @Test
    void aValueThatDoesNotFitTheGuessFromAnotherFileIsNamed() throws IOException {
        for (int i = 10; i < 22; i++) {
            save("days/" + i + ".csv", ("day,n\n" + (i < 21 ? "2026" : "2200") + "-01-01,1\n").getBytes(UTF_8));
        }
        assertThat(said("SELECT max(day) FROM 'days/{10..21}.csv'")).contains("changes '2200-01-01'");
    }

    @Test
    void aFileTooLargeToCheckSaysSoWhereGuessedTypesCount() throws IOException {
        String row = "2026-01-01,1," + "a".repeat(200) + "\n";
        save("huge.csv", ("day,n,text\n" + row.repeat(80_000) + "1950-01-01,2,b\n").getBytes(UTF_8));
        assertThat(said("SELECT min(day), sum(n) FROM 'huge.csv'"))
                .startsWith("'huge.csv' is too large to check")
                .hasLineCount(1);
        assertThat(said("SELECT count(*), max(text) FROM 'huge.csv'")).isEmpty();
        String typed = "SELECT min(day) AS d FROM file('huge.csv', 'CSVWithNames', 'day Date32, n Int128')";
        assertThat(said(typed)).isEmpty();
        assertThat(data(typed)).isEqualTo("d\r\n1950-01-01\r\n");
    }

    @Test
    void oddColumnNamesAreChecked() throws IOException {
        save("odd names.csv", "index,null,default,a.b,50%s,it's `x`,{p:Int8}\n1,2,3,4,5,6,7\n".getBytes(UTF_8));
        assertThat(said("SELECT * FROM 'odd names.csv'")).isEmpty();
    }

    @Test
    void aFolderThatHidesAColumnIsNamed() throws IOException {
        save("hive/n=5/month=01/a.csv", "n,m\n1,2\n".getBytes(UTF_8));
        String select = "SELECT n FROM 'hive/*/*/a.csv' ";
        String said = said(select);
        assertThat(said).contains("n comes from the folder's name");
        String mended = select + said.substring(said.indexOf("SETTINGS"));
        assertThat(data(mended)).isEqualTo("n\r\n1\r\n");
        assertThat(said(mended)).isEmpty();
        assertThat(said("SELECT n FROM file('hive/n=5/month=01/a.csv', 'CSVWithNames', 'n Int8, m Int8')"))
                .contains("n comes from the folder's name");
        assertThat(said("SELECT m, month FROM 'hive/*/*/a.csv'")).isEmpty();
    }

    @Test
    void aColumnThatOnlySomeFilesOfAGlobHaveIsNamed() throws IOException {
        save("years/1.csv", "city,amount\nRome,1\n".getBytes(UTF_8));
        save("years/2.csv", "city,total\nParis,2\n".getBytes(UTF_8));
        assertThat(said("SELECT sum(amount) FROM file('years/*.csv', 'CSVWithNames')"))
                .contains("'years/1.csv' has amount, which 'years/2.csv' lacks");
        assertThat(said("SELECT city FROM file('years/*.csv', 'CSVWithNames')")).isEmpty();
    }

    @Test
    void aColumnMissingFromTheHeaderIsReported() throws IOException {
        save("indexed.csv", ",city,amount\n0,Rome,1\n1,Paris,2\n".getBytes(UTF_8));
        assertThat(said("SELECT * FROM file('indexed.csv', 'CSVWithNames')"))
                .contains("column 1 has no name")
                .doesNotContain("holds numbers");
        String renamed = "SELECT sum(n) AS total FROM file('indexed.csv', 'CSVWithNames', 'i Int8, c String, n Int8') ";
        String said = said(renamed);
        assertThat(said).contains("has no n,");
        String mended = renamed + said.substring(said.indexOf("SETTINGS"));
        assertThat(data(mended)).isEqualTo("total\r\n3\r\n");
        assertThat(said(mended)).isEmpty();
    }

    @Test
    void aFileIsCheckedAgainAfterItChanges() throws IOException {
        save("again.csv", ("Title\n" + CSV).getBytes(UTF_8));
        assertThat(said("SELECT * FROM 'again.csv'")).contains("1 line above");
        save("again.csv", CSV.getBytes(UTF_8));
        assertReadRightly("'again.csv'");
    }

    @Test
    void describeSchemaListsAndDescribesFiles() throws IOException {
        Path own = Files.createDirectory(folder.resolve("own"));
        Files.writeString(own.resolve("sales.csv"), CSV);
        Files.writeString(own.resolve("odd.csv"), CSV.replace(',', ';'));
        Files.writeString(own.resolve("notes.doc"), "no data");
        Files.writeString(Files.createDirectory(own.resolve(".git")).resolve("hidden.csv"), CSV);
        Files.createSymbolicLink(own.resolve("leak.csv"), Files.writeString(folder.resolve("elsewhere.csv"), CSV));
        for (int day = 1; day <= 20; day++) {
            Files.writeString(Files.createDirectories(own.resolve("logs")).resolve(day + ".jsonl"), JSON);
        }
        try (ToolCaller schema = new ToolCaller("chdb://?files=" + own, Map.of())) {
            assertThat(schema.call("describe_schema", Map.of()).lines("tables"))
                    .containsExactly("'logs/*.jsonl' 20 files 3.8 KiB", "'odd.csv' file 95 B", "'sales.csv' file 95 B");
            assertThat(schema.call("describe_schema", Map.of("search", "sale")).lines("matches"))
                    .containsExactly("'sales.csv' file 95 B");
            assertThat(schema.call("describe_schema", Map.of("table", "sales.csv", "values", true))
                            .lines("columns"))
                    .contains("city Nullable(String) | 'Zürich', 'Paris', 'Rome'");
            assertThat(schema.call("describe_schema", Map.of("table", "'logs/*.jsonl'"))
                            .lines("columns"))
                    .containsExactly(
                            "id Nullable(Int64)",
                            "day Nullable(Date)",
                            "city Nullable(String)",
                            "amount Nullable(Float64)");
            assertThat(schema.call("describe_schema", Map.of("table", "odd.csv"))
                            .lines("notes"))
                    .singleElement()
                    .asString()
                    .contains("semicolons");
            assertThat(schema.call("describe_schema", Map.of("table", "system.one"))
                            .lines("columns"))
                    .hasSize(1);
            assertThat(schema.error("describe_schema", Map.of("table", "leak.csv")))
                    .contains("is refused");
        }
    }

    private static void assertReadRightly(String table) {
        assertThat(said("SELECT * FROM " + table)).isEmpty();
        assertThat(data("SELECT * FROM " + table)).isEqualToNormalizingNewlines(CSV);
    }

    private static String data(String sql) {
        return tools.call("run_query", Map.of("sql", sql)).field("data");
    }

    /** The error, or the notes. */
    private static String said(String sql) {
        ToolReply reply = tools.reply("run_query", Map.of("sql", sql));
        String text = reply.texts().get(0);
        return reply.isError()
                ? text
                : Json.tree(text)
                        .path("notes")
                        .valueStream()
                        .map(JsonNode::asText)
                        .collect(Collectors.joining("\n"));
    }

    private static Arguments named(String name, String text, String words) {
        return arguments(name, text.getBytes(UTF_8), words);
    }

    private static void save(String name, byte[] content) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        try (OutputStream out = name.endsWith(".gz")
                ? new GZIPOutputStream(Files.newOutputStream(file))
                : Files.newOutputStream(file)) {
            out.write(content);
        }
    }
}
