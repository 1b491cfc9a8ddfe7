package io.clickhousex.catalog.files;

import static io.clickhousex.catalog.files.TypedWorkbook.fill;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.tools.api.Toolbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.dhatim.fastexcel.VisibilityState;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Embedded
class WorkbooksTest {
    @RegisterExtension
    static final FileProfile FILES = new FileProfile();

    private static final String TABLE = "id,city,amount/1,Paris,2.5/2,Rome,4";

    @Test
    void cellsArriveWithTheirTypes() throws IOException {
        save("typés.xlsx", book -> {
            Worksheet sheet = fill(book.newWorksheet("Data"), "zip,padded,day,at,time,ok,n,x,text");
            sheet.value(1, 0, "08001");
            put(sheet, 1, 8001, "00000");
            put(sheet, 2, 46024, "[$-409]d\\-mmm\\-yy;@");
            put(sheet, 3, 46024.75, "yyyy-mm-dd hh:mm");
            put(sheet, 4, 1.5, "[h]:mm");
            sheet.value(1, 5, true);
            put(sheet, 6, 12, "0 \\d\\a\\y\\s;[Red]0");
            sheet.value(1, 7, 0.1 + 0.2);
            sheet.value(1, 8, "é".repeat(100) + "_x0021_");
        });
        assertThat(rows("SELECT * FROM 'typés.xlsx'"))
                .endsWith("/08001,08001,2026-01-02,2026-01-02 18:00:00,36:00:00,true,12,0.30000000000000004,"
                        + "é".repeat(100) + "!");
        assertThat(rows("SELECT toTypeName(day), toTypeName(n) FROM 'typés.xlsx'"))
                .endsWith("/Nullable(Date32),Nullable(UInt32)");
        assertThat(FILES.said("SELECT * FROM 'typés.xlsx'")).isEmpty();
    }

    @Test
    void readsAndListsEachSheet() throws IOException {
        save("book.xlsx", book -> {
            fill(book.newWorksheet("Lookup"), "secret/1").setVisibilityState(VisibilityState.HIDDEN);
            fill(book.newWorksheet("Sales"), TABLE);
            fill(book.newWorksheet("Q1 targets"), "city,quota/Rome,9");
        });
        assertThat(rows("SELECT id, quota FROM 'book.xlsx' a JOIN 'book.xlsx :: q1 targets' b USING city"))
                .isEqualTo("id,quota/2,9");
        assertThat(FILES.said("SELECT * FROM 'book.xlsx'"))
                .contains("first sheet, 'Sales'", "'book.xlsx :: Q1 targets'");
        assertThat(FILES.said("SELECT * FROM 'book.xlsx :: Q2'")).contains("no sheet 'Q2'", "'Q1 targets'");
        assertThat(FILES.said("SELECT town FROM 'book.xlsx'")).contains("'book.xlsx' has id, city, amount.");
        assertThat(rows("SELECT count() AS n FROM `book.xlsx`")).isEqualTo("n/2");
        assertThat(rows("DESCRIBE 'book.xlsx'")).contains("amount,Nullable(Float64)");
        assertThat(describe(Map.of()).lines("tables"))
                .anySatisfy(line -> assertThat(line)
                        .startsWith("'book.xlsx'")
                        .endsWith("sheets 'Sales', 'Q1 targets', 'Lookup' (hidden)"));
        ToolCaller.Result sheet = describe(Map.of("table", "book.xlsx :: Q1 targets", "values", true));
        assertThat(sheet.lines("columns"))
                .containsExactly("city Nullable(String) | 'Rome'", "quota Nullable(UInt32) | '9'");
        assertThat(sheet.lines("tables")).contains("'book.xlsx :: Sales'");
    }

    @Test
    void searchFindsTheColumnsOfFiles() throws IOException {
        save("plan.xlsx", book -> fill(book.newWorksheet("Next"), "Plan for us/id,Net margin/1,2"));
        FILES.save("old.csv", "id;gross_margin\n1;2\n");
        assertThat(describe(Map.of("search", "margins")).lines("matches"))
                .containsExactlyInAnyOrder(
                        "'plan.xlsx :: Next' column `Net margin`", "'old.csv' column gross_margin Nullable(Int64)");
        for (int day = 0; day < 13; day++) {
            FILES.save("days/" + day + ".csv", day == 0 ? "rare\n1\n" : "daily_clicks\n1\n");
        }
        assertThat(describe(Map.of("search", "clicks rare")).lines("matches"))
                .containsExactlyInAnyOrder(
                        "'days/1.csv' column daily_clicks Nullable(Int64), also in 11 more of 'days/*.csv'",
                        "'days/0.csv' column rare Nullable(Int64)");
    }

    @Test
    void saysWhatCouldMislead() throws IOException {
        save(
                "odd.xlsx",
                book -> fill(book.newWorksheet("Data"), "city,amount,twice/Rome,1/Oslo,n.a./Total,1")
                        .formula(1, 2, "B2*2"));
        assertThat(FILES.said("SELECT * FROM 'odd.xlsx'"))
                .contains(
                        "amount is text",
                        "'n.a.' in row 3",
                        "ends in the row 'Total'",
                        "twice has formulas with no stored result");
        assertThat(FILES.said("SELECT city FROM 'odd.xlsx'")).doesNotContain("amount");
    }

    @ParameterizedTest
    @ValueSource(strings = {"$-4.5", "(1,234.50)", "4.5-", "−3", "31 Jan 2026", "Jan 31, 2026"})
    void notesNumbersAndDatesThatWereTypedAsText(String typed) throws IOException {
        String name = "typed/" + UUID.randomUUID() + ".xlsx";
        save(name, book -> fill(book.newWorksheet("Data"), "id,v/1").value(1, 1, typed));
        assertThat(FILES.said("SELECT v FROM '" + name + "'")).contains("typed as text, such as '" + typed + "'");
    }

    @Test
    void aSheetIsSummarisedAndDrawn() throws IOException {
        save("drawn.xlsx", book -> fill(book.newWorksheet("Data"), TABLE));
        Map<String, String> query = Map.of("sql", "SELECT city, amount FROM 'drawn.xlsx'");
        assertThat(FILES.tools().call("chart_query", query).lines("shows")).startsWith("amount by city");
        Toolbox usual = FILES.tools().toolbox();
        try {
            assertThat(FILES.tools()
                            .summarizing()
                            .call("summarize_query", query)
                            .text())
                    .contains("\"row_count\":2", "2.5 to 4");
        } finally {
            FILES.tools().use(usual);
        }
    }

    @Test
    void aGlobJoinsItsWorkbooksAndAChangedFileIsReadAgain() throws IOException {
        save("months/1.xlsx", book -> fill(book.newWorksheet("A"), "a,b/1,2"));
        save("months/2.xlsx", book -> fill(book.newWorksheet("B"), "b,a/3.5,4"));
        FILES.save("months/~$1.xlsx", "lock");
        assertThat(rows("SELECT _file, a, b FROM 'months/*.xlsx' ORDER BY a"))
                .isEqualTo("_file,a,b/1.xlsx,1,2/2.xlsx,4,3.5");
        save("months/2.xlsx", book -> fill(book.newWorksheet("B"), "other/1"));
        assertThat(FILES.said("SELECT _file FROM 'months/*.xlsx'")).contains("'months/2.xlsx' has other columns");
    }

    @Test
    void aSheetJoinsAFileAndIsChecked() throws IOException {
        save("cities.xlsx", book -> fill(book.newWorksheet("Data"), TABLE));
        FILES.save("visits.csv", "id;visits\n1;7\n");
        assertThat(rows("SELECT city, visits FROM 'cities.xlsx' a JOIN 'visits.csv' b USING id"))
                .isEqualTo("city,visits/Paris,7");
        assertThat(FILES.said("SELECT id FROM 'cities.xlsx' WHERE city = 'rome'"))
                .contains("'Rome'");
        assertThat(FILES.said("SELECT id FROM 'cities.xlsx' WHERE city = 'Roma'"))
                .contains("No row of 'cities.xlsx'");
    }

    @Test
    void wholeNumbersJoinToSignedAndUnsignedIds() throws IOException {
        save(
                "ids/all.xlsx",
                book -> fill(book.newWorksheet("Data"), "id,long,signed,typed/4000000000,9007199254740993,,31.01.2026")
                        .value(1, 2, -1));
        assertThat(
                        rows(
                                "SELECT long, signed FROM 'ids/all.xlsx' s JOIN numbers(4000000000, 1) n ON n.number = s.id JOIN (SELECT toInt64(4000000000) AS i) t ON t.i = s.id"))
                .endsWith("/9007199254740993,-1");
        assertThat(rows("SELECT (4000000000, 9007199254740993, -1, '31.01.2026') IN `ids/all.xlsx` AS found"))
                .isEqualTo("found/1");
        assertThat(FILES.said("SELECT typed FROM 'ids/all.xlsx'"))
                .contains("typed as text, such as '31.01.2026' in row 2");
    }

    @Test
    void aWorkbookOutsideTheFolderStaysOutOfReach(@TempDir Path outside) throws IOException {
        save("inside.xlsx", book -> fill(book.newWorksheet("Data"), TABLE));
        Path other = Files.copy(FILES.folder().resolve("inside.xlsx"), outside.resolve("other.xlsx"));
        Files.createSymbolicLink(FILES.folder().resolve("link.xlsx"), other);
        assertThat(FILES.said("SELECT * FROM '" + other + " :: Data'")).contains("outside the profile's folder");
        assertThat(FILES.said("SELECT * FROM 'link.xlsx :: Data'")).contains("refused");
        assertThat(FILES.said("SELECT * FROM 'absent.xlsx'")).contains("No such file: 'absent.xlsx'");
    }

    private static ToolCaller.Result describe(Map<String, ?> arguments) {
        return FILES.tools().call("describe_schema", arguments);
    }

    private static String rows(String sql) {
        return String.join("/", FILES.data(sql).lines().toList());
    }

    private static void save(String name, Consumer<Workbook> content) throws IOException {
        FILES.save(name, TypedWorkbook.of(content));
    }

    private static void put(Worksheet sheet, int column, Number value, String format) {
        sheet.value(1, column, value);
        sheet.style(1, column).format(format).set();
    }

    @Test
    void formulasGiveTheirStoredValuesAndErrorsAreNull() throws IOException {
        FILES.save("formulas.xlsx", RawWorkbook.of("""
                <row r="1"><c t="inlineStr"><is><t>n</t></is></c><c t="inlineStr"><is><t>s</t></is></c></row>
                <row r="2"><c><f>1+1</f><v>2</v></c><c t="str"><f>"0"&amp;1</f><v>01</v></c></row>
                <row r="3"><c t="e"><f>1/0</f><v>#DIV/0!</v></c><c t="str"><f>""</f><v></v></c></row>""", 0));
        assertThat(rows("SELECT * FROM 'formulas.xlsx'")).isEqualTo("n,s/2,01/\\N,\\N");
        assertThat(FILES.said("SELECT * FROM 'formulas.xlsx'"))
                .isEqualTo("In 'formulas.xlsx', n has 1 error, such as '#DIV/0!' in row 3, read as NULL.");
    }

    @Test
    void refusesByNameWhatItCannotOrMustNotUnpack() throws IOException {
        FILES.save("bad/locked.xlsx", HexFormat.of().parseHex("d0cf11e0a1b11ae1" + "00".repeat(504)));
        FILES.save("bad/text.xlsx", "a,b\n1,2\n");
        FILES.save("bad/broken.xlsx", RawWorkbook.of("<row><c>", 0));
        FILES.save("bad/huge.xlsx", RawWorkbook.of("", 300 << 20));
        FILES.save("bad/lying.xlsx", RawWorkbook.of("", 10));
        Map.of(
                        "locked",
                        "is encrypted",
                        "text",
                        "is not a workbook",
                        "broken",
                        "is damaged",
                        "huge",
                        "unpacks to over 256 MiB",
                        "lying",
                        "unpacks to more than it declares")
                .forEach((name, cause) -> assertThat(FILES.said("SELECT * FROM 'bad/" + name + ".xlsx'"))
                        .startsWith("'bad/" + name + ".xlsx' " + cause));
    }
}
