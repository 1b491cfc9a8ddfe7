package io.clickhousex.catalog.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Embedded;
import java.io.IOException;
import java.util.UUID;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Embedded
class SheetLayoutsTest {
    @RegisterExtension
    static final FileProfile FILES = new FileProfile();

    private static final String TABLE = "id,city,amount/1,Paris,2.5/2,Rome,4";

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Sales report/id,city,amount/1,Paris,2.5/2,Rome,4 | " + TABLE,
                "//Sales/Printed,today//id,city,amount//1,Paris,2.5/ , /2,Rome,4// | " + TABLE,
                ",Sales//,id,city,,amount/,1,Paris,,2.5/,2,Rome,,4 | " + TABLE,
                "Cities/code,name/a,Paris/b,Rome | code,name/a,Paris/b,Rome",
                ",name/a,Paris/b,Rome | c1,name/a,Paris/b,Rome",
                "Customers/id/1/2 | id/1/2",
                "Our best customers//name/Ann/Bo | name/Ann/Bo",
                "name//Ann/Bo | name/Ann/Bo",
                "# Exported today/name/Ann/Bo | name/Ann/Bo",
                "Source: shop/Owner: Cy/name/Ann/Bo | name/Ann/Bo",
                "Question: your city/Rome/Oslo | Question: your city/Rome/Oslo",
                "C-9/C-10/C-11 | c1/C-9/C-10/C-11",
                "C-9,Ann/C-10,Bo | c1,c2/C-9,Ann/C-10,Bo",
                "ann@example.com/bo@example.org | c1/ann@example.com/bo@example.org",
                "61f0c404-5cb3-11e7-907b-a6006ad3dba0/aaf0c404-5cb3-41e7-807b-a6006ad3dbff | c1/61f0c404-5cb3-11e7-907b-a6006ad3dba0/aaf0c404-5cb3-41e7-807b-a6006ad3dbff",
                "line1,Q1/C-9,4 | line1,Q1/C-9,4",
                "a3f9c2/09bb1e/ffe210 | c1/a3f9c2/09bb1e/ffe210",
                "cus_Nf3kQ9/cus_8xLp2a/cus_ZZtqwe | c1/cus_Nf3kQ9/cus_8xLp2a/cus_ZZtqwe",
                "1/2 | c1/1/2",
                "1,Ann/2,Bo | c1,c2/1,Ann/2,Bo",
                "Sales/city,2025,2026/Rome,5,6 | city,2025,2026/Rome,5,6",
                "id/1/2,check/3/4 | id,c2/1,\\N/2,check/3,\\N/4,\\N",
                "a, a /1,2 | a,a_2/1,2",
                "a,b | a,b"
            })
    void findsTheTableInASheet(String sheet, String expected) throws IOException {
        assertThat(rows(select(sheet))).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Ann/Bo/Cy",
                "Ann",
                "Ann,Rome/Bo,Oslo",
                "cus_ZZtqwe/cus_8xLp2a/cus_Nf3kQ9",
                "2019/1500/7",
                "Ann,none/Bo,3"
            })
    void aHeaderThatCouldBeDataGetsANoteWhoseMendWorks(String sheet) throws IOException {
        String select = select(sheet);
        String mend = "SETTINGS input_format_csv_detect_header = 0";
        assertThat(FILES.said(select.replace("*", "count()")))
                .contains("its first row, '" + sheet.split("[,/]", -1)[0], mend);
        assertThat(rows(select + " " + mend)).startsWith("c1").endsWith("/" + sheet);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Customer ID/ann/bo",
                "who/Ann/Bo",
                "Kunde/C-9/C-10",
                "Wer,Betrag/Ann,1",
                "Land,2025,2026/Rome,5,6"
            })
    void aPlainHeaderGetsNoNote(String sheet) throws IOException {
        assertThat(FILES.said(select(sheet))).isEmpty();
    }

    private static String select(String sheet) throws IOException {
        String name = UUID.randomUUID() + ".xlsx";
        FILES.save(name, TypedWorkbook.of(book -> TypedWorkbook.fill(book.newWorksheet("Data"), sheet)));
        return "SELECT * FROM '" + name + "'";
    }

    private static String rows(String sql) {
        return String.join("/", FILES.data(sql).lines().toList());
    }
}
