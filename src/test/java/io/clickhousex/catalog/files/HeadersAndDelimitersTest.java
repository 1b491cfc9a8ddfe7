package io.clickhousex.catalog.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.ToolCaller;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The header and the delimiter are found where a person would find them, and a doubt is told with its mend. */
@Embedded
class HeadersAndDelimitersTest {
    private static final String TABLE = "area,n\nN,10\nS,20\n";

    @RegisterExtension
    static final FileProfile FILES = new FileProfile();

    static Stream<Arguments> rowsAndCountsAreThoseOfTheCleanFile() {
        String rows = "id,v\n" + "1,x\n".repeat(100);
        String inches = "item,qty\n5\" pipe,1\n6\" pipe,2\n7\" pipe,3\n8\" pipe,3\n";
        String latin = "Name,Gr\uFFFD\uFFFDe\nA,1\nB,2\n";
        String names = "\"Meier, Anna\",10\n\"Kurz, Bob\",20\n";
        return Stream.of(
                arguments(rows.replace("\n", "\r\n"), rows, ""),
                arguments(inches, inches.replaceAll("(\\d)\" pipe", "\"$1\"\" pipe\""), ""),
                arguments("Name;Größe\r\nA;1\r\nB;2\r\n\r\n", latin, "not UTF-8"),
                arguments("Name,Größe\r\nA,1\r\nB,2\r\n\r\n", latin, "not UTF-8"),
                arguments("Titel\nName;Größe\nA;1\n\nB;2\n", latin, "not UTF-8"),
                arguments(
                        "Artikel;Preis, EUR\r\nA;2,50\r\nB;3,75\r\n",
                        "Artikel,\"Preis, EUR\"\nA,\"2,50\"\nB,\"3,75\"\n",
                        "semicolons"),
                arguments(
                        "Name, Vorname;Betrag\nMeier, Anna;10\nKurz, Bob;20\n",
                        "\"Name, Vorname\",Betrag\n" + names,
                        "semicolons"),
                arguments("Name;Betrag\nMeier, Anna;10\nKurz, Bob;20\n", "Name,Betrag\n" + names, "semicolons"),
                arguments("1,a;b\n2,c;d\n", "c1,c2\n1,a;b\n2,c;d\n", "read as data"),
                arguments("x,\"a;b\"\ny,\"c;d\"\n", "c1,c2\nx,a;b\ny,c;d\n", "read as data"),
                arguments(
                        "Sales report, January 2026\n\n" + TABLE + "E,1\nW,2\nX,3\n",
                        TABLE + "E,1\nW,2\nX,3\n",
                        "2 lines above"),
                arguments(
                        "Sales report, January 2026\n" + TABLE + "E,1\n".repeat(30),
                        TABLE + "E,1\n".repeat(30),
                        "1 line above"),
                arguments("Customer ids\nid\n1\n2\n", "id\n1\n2\n", "1 line above"),
                arguments(
                        "Account,12345\nCurrency,EUR\n\ndate,amount\n2026-01-02,10\n",
                        "date,amount\n2026-01-02,10\n",
                        "3 lines above"),
                arguments(
                        "# ------\n# All Web Site Data\n# 20260101-20260131\n# ------\n\n" + TABLE + "\n",
                        TABLE,
                        "5 lines above"),
                arguments("Area, total\nN,n/a\nS,20\n", "Area,total\nN,n/a\nS,20\n", "is a header"),
                arguments("a;b;;\r\n1;5;;\r\n2;7;;\r\n", "a,b\n1,5\n2,7\n", "without a name are left out"),
                arguments(
                        "Sales,,,\r\na,b,,\r\n1,5,,\r\n2,7,,\r\n\r\n",
                        "a,b\n1,5\n2,7\n",
                        "without a name are left out"),
                arguments("a;;\n1;5;6\n", "a,c2,c3\n1,5,6\n", "numbered"),
                arguments("id;val;val\n1;2;3\n", "id,val,val_2\n1,2,3\n", "numbered"),
                arguments("val,val,val_2\n1,2,3\n\n", "val,val_3,val_2\n1,2,3\n", "numbered"),
                arguments("zip,n,n\n08001,2,3\n", "zip,n,n_2\n8001,2,3\n", "loses its zero"),
                arguments(",a,b\n0,1,5\n1,2,7\n\n", "a,b\n1,5\n2,7\n", "column 1 has no name"));
    }

    @ParameterizedTest
    @MethodSource
    void rowsAndCountsAreThoseOfTheCleanFile(String text, String clean, String note) throws IOException {
        String file = save(text);
        ToolCaller.Result all = run("SELECT * FROM " + file);
        assertThat(all.field("data")).isEqualToNormalizingNewlines(clean);
        assertThat(String.join(" ", all.lines("notes"))).contains(note);
        long count = clean.lines().count() - 1;
        assertThat(FILES.data("SELECT count() AS n FROM " + file)).isEqualTo("n\r\n" + count + "\r\n");
        assertThat(FILES.data("SELECT _file, count() FROM " + file + " GROUP BY 1"))
                .endsWith(".csv," + count + "\r\n");
        assertThat(FILES.data("SELECT * FROM " + file + " LIMIT 1").lines())
                .containsExactlyElementsOf(clean.lines().limit(2).toList());
    }

    static Stream<Arguments> theMendForADoubtfulHeaderWorks() {
        return Stream.of(
                arguments("Anna,n/a\nBob,2\nCarl,3\n", "c1,c2\nAnna,n/a\nBob,2\nCarl,3\n"),
                arguments("AB;Alberta\nB1;Other\nC2;Third\n", "c1,c2\nAB,Alberta\nB1,Other\nC2,Third\n"),
                arguments("Account,12345\nCurrency,EUR\n\n" + TABLE, TABLE),
                arguments("Sales,January\n" + TABLE, TABLE),
                arguments("Weights of parcels\nkg\n1\n2\n", "kg\n1\n2\n"));
    }

    @ParameterizedTest
    @MethodSource
    void theMendForADoubtfulHeaderWorks(String text, String meant) throws IOException {
        String select = "SELECT * FROM " + save(text) + " ";
        String notes = String.join(" ", run(select).lines("notes"));
        assertThat(notes).contains("SETTINGS");
        ToolCaller.Result mended = run(select + notes.replaceFirst(".*?(SETTINGS \\w+ = \\d+).*", "$1"));
        assertThat(mended.field("data")).isEqualToNormalizingNewlines(meant);
        assertThat(mended.lines("notes")).noneMatch(note -> note.matches(".*(header|empty row).*"));
    }

    @Test
    void aSmallLimitDoesNotUndoTheCallersOwnSkip() throws IOException {
        assertThat(FILES.data("SELECT * FROM " + save("a\nb\nc\nd\n" + TABLE)
                        + " LIMIT 1 SETTINGS input_format_csv_skip_first_lines = 4"))
                .isEqualTo("area,n\r\nN,10\r\n");
    }

    @Test
    void numberedNamesAreDescribedAndSuggested() throws IOException {
        String file = save("val;val\n1;2\n");
        assertThat(FILES.tools().call("describe_schema", Map.of("table", file)).lines("columns"))
                .containsExactly("val Nullable(Int64)", "val_2 Nullable(Int64)");
        assertThat(FILES.tools().error("run_query", Map.of("sql", "SELECT other FROM " + file)))
                .contains("has val, val_2");
    }

    @Test
    void onlyWhatIsTrueOfTheFileIsNoted() throws IOException {
        assertThat(run("SELECT * FROM " + save("a,b\n1,2,\n3,4,\n")).lines("notes"))
                .singleElement()
                .asString()
                .endsWith("form: its rows end in a delimiter.");
        assertThat(run("SELECT * FROM " + save("id;note\n1;\"line1\n\nline3\"\n2;ok\n\n"))
                        .lines("notes"))
                .singleElement()
                .asString()
                .endsWith("it ends in a blank line.");
    }

    private static ToolCaller.Result run(String sql) {
        return FILES.tools().call("run_query", Map.of("sql", sql));
    }

    /** As Excel on Windows saves it. */
    private static String save(String text) throws IOException {
        return "'"
                + Files.writeString(
                                Files.createTempFile(FILES.folder(), "saved", ".csv"),
                                text,
                                Charset.forName("windows-1252"))
                        .getFileName()
                + "'";
    }
}
