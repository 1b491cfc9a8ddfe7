package io.clickhousex.catalog.files;

import static io.clickhousex.catalog.files.FileProfile.BOM;
import static io.clickhousex.catalog.files.FileProfile.CSV;
import static io.clickhousex.catalog.files.FileProfile.JSON;
import static io.clickhousex.catalog.files.FileProfile.TSV;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.clickhousex.testing.Embedded;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** When the engine would misread a file, the reply names the cause and the mend. */
@Embedded
class MisreadFilesTest {
    @RegisterExtension
    static final FileProfile FILES = new FileProfile();

    static Stream<Arguments> aFileThatWouldBeMisreadGetsItsCauseNamed() {
        return Stream.of(
                arguments("wide.csv", CSV.getBytes(UTF_16), "is UTF-16, which the engine misreads. Save it as UTF-8"),
                arguments("wide.tsv", (BOM + TSV).getBytes(UTF_16LE), "is UTF-16"),
                arguments("wide.jsonl.gz", JSON.getBytes(UTF_16LE), "is UTF-16"),
                arguments("latin.csv", CSV.getBytes(ISO_8859_1), "is not UTF-8 (line 2)"),
                named("empty.csv", "", "is empty"),
                named("book.xls", "PK", "Save it as .xlsx"),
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
        FILES.save(name, content);
        assertThat(FILES.said("SELECT * FROM '" + name + "' ORDER BY ALL LIMIT 5"))
                .contains(words);
    }

    @Test
    void soundFilesAndMendedOrUnusedColumnsGetNoNote() throws IOException {
        FILES.save("codes.csv", "zip,n\n08001,1\n");
        FILES.save("prose.csv", "n,text\n1,\"a; b; c\n\nd; e\"\n2,\"f; g\"\n");
        FILES.save("tags.csv", "tags\na|b\nc|d\n");
        FILES.save("headless.csv", BOM + "1,a\n2,b\n");
        assertThat(FILES.data("SELECT count() AS n FROM 'headless.csv'")).isEqualTo("n\r\n2\r\n");
        assertThat(FILES.said("SELECT sum(n) FROM 'codes.csv'")).isEmpty();
        assertThat(FILES.said("SELECT * FROM file('codes.csv', 'CSVWithNames', 'zip String, n Int8')"))
                .isEmpty();
        assertThat(FILES.said("SELECT * FROM 'prose.csv'")).isEmpty();
        assertThat(FILES.said("SELECT * FROM file('tags.csv', 'CSVWithNames')")).isEmpty();
    }

    @Test
    void oneOddFileOfAGlobIsNamed() throws IOException {
        FILES.save("months/1.csv", CSV);
        FILES.save("months/2.csv", CSV.replace(',', ';'));
        assertThat(FILES.said("SELECT sum(amount) FROM file('months/*.csv', 'CSVWithNames')"))
                .contains("'months/2.csv' is misread");
    }

    @Test
    void aLateValueThatWouldBeClampedIsNamed() throws IOException {
        FILES.save("born.csv", "day,n\n" + "2026-01-02,1\n".repeat(25_001) + "1950-03-04,2\n");
        String select = "SELECT day FROM 'born.csv' WHERE n = 2 ";
        String said = FILES.said(select);
        assertThat(said).contains("do not fit day");
        String mended = select + said.substring(said.indexOf("SETTINGS"));
        assertThat(FILES.data(mended)).contains("1950-03-04");
        assertThat(FILES.said(mended)).doesNotContain("do not fit");
    }

    @Test
    void lateValuesAndAnOpenQuoteInALargerFileAreNamed() throws IOException {
        String rows = "2026-01-01,1,2026-01-01 10:00:00,0.5,a\n".repeat(120_000);
        String late = "1950-01-01,99999999999999999999,1950-01-01 10:00:00,0.25,a\n";
        FILES.save("larger.csv", "day,n,at,sound,text\n" + rows + late);
        assertThat(FILES.said("SELECT min(day), max(n), min(at) FROM 'larger.csv'"))
                .contains(
                        "day is read as Date, which changes '1950-01-01'",
                        "n is read as Int64, which changes '99999999999999999999'",
                        "at is read as DateTime, which changes '1950-01-01 10:00:00'");
        assertThat(FILES.said("SELECT sum(sound) FROM 'larger.csv'")).isEmpty();

        FILES.save("larger quote.csv", rows + late.replace(",a", ",\"a") + late);
        assertThat(FILES.said("SELECT max(c5) FROM 'larger quote.csv'")).contains("a quote at line 120001");
    }

    @Test
    void aValueThatDoesNotFitTheGuessFromAnotherFileIsNamed() throws IOException {
        for (int i = 10; i < 22; i++) {
            FILES.save("days/" + i + ".csv", "day,n\n" + (i < 21 ? "2026" : "2200") + "-01-01,1\n");
        }
        assertThat(FILES.said("SELECT max(day) FROM 'days/{10..21}.csv'")).contains("changes '2200-01-01'");
    }

    @Test
    void aFileTooLargeToCheckSaysSoWhereGuessedTypesCount() throws IOException {
        String row = "2026-01-01,1," + "a".repeat(200) + "\n";
        FILES.save("huge.csv", "day,n,text\n" + row.repeat(80_000) + "1950-01-01,2,b\n");
        assertThat(FILES.said("SELECT min(day), sum(n) FROM 'huge.csv'"))
                .startsWith("'huge.csv' is too large to check")
                .hasLineCount(1);
        assertThat(FILES.said("SELECT count(*), max(text) FROM 'huge.csv'")).isEmpty();
        String typed = "SELECT min(day) AS d FROM file('huge.csv', 'CSVWithNames', 'day Date32, n Int128')";
        assertThat(FILES.said(typed)).isEmpty();
        assertThat(FILES.data(typed)).isEqualTo("d\r\n1950-01-01\r\n");
    }

    @Test
    void oddColumnNamesAreChecked() throws IOException {
        FILES.save("odd names.csv", "index,null,default,a.b,50%s,it's `x`,{p:Int8}\n1,2,3,4,5,6,7\n");
        assertThat(FILES.said("SELECT * FROM 'odd names.csv'")).isEmpty();
    }

    @Test
    void aFolderThatHidesAColumnIsNamed() throws IOException {
        FILES.save("hive/n=5/month=01/a.csv", "n,m\n1,2\n");
        String select = "SELECT n FROM 'hive/*/*/a.csv' ";
        String said = FILES.said(select);
        assertThat(said).contains("n comes from the folder's name");
        String mended = select + said.substring(said.indexOf("SETTINGS"));
        assertThat(FILES.data(mended)).isEqualTo("n\r\n1\r\n");
        assertThat(FILES.said(mended)).isEmpty();
        assertThat(FILES.said("SELECT n FROM file('hive/n=5/month=01/a.csv', 'CSVWithNames', 'n Int8, m Int8')"))
                .contains("n comes from the folder's name");
        assertThat(FILES.said("SELECT m, month FROM 'hive/*/*/a.csv'")).isEmpty();
    }

    @Test
    void aColumnThatOnlySomeFilesOfAGlobHaveIsNamed() throws IOException {
        FILES.save("years/1.csv", "city,amount\nRome,1\n");
        FILES.save("years/2.csv", "city,total\nParis,2\n");
        assertThat(FILES.said("SELECT sum(amount) FROM file('years/*.csv', 'CSVWithNames')"))
                .contains("'years/1.csv' has amount, which 'years/2.csv' lacks");
        assertThat(FILES.said("SELECT city FROM file('years/*.csv', 'CSVWithNames')"))
                .isEmpty();
    }

    @Test
    void aColumnMissingFromTheHeaderIsReported() throws IOException {
        FILES.save("indexed.csv", ",city,amount\n0,Rome,1\n1,Paris,2\n");
        assertThat(FILES.said("SELECT * FROM file('indexed.csv', 'CSVWithNames')"))
                .contains("column 1 has no name")
                .doesNotContain("holds numbers");
        String renamed = "SELECT sum(n) AS total FROM file('indexed.csv', 'CSVWithNames', 'i Int8, c String, n Int8') ";
        String said = FILES.said(renamed);
        assertThat(said).contains("has no n,");
        String mended = renamed + said.substring(said.indexOf("SETTINGS"));
        assertThat(FILES.data(mended)).isEqualTo("total\r\n3\r\n");
        assertThat(FILES.said(mended)).isEmpty();
    }

    private static Arguments named(String name, String text, String words) {
        return arguments(name, text.getBytes(UTF_8), words);
    }
}
