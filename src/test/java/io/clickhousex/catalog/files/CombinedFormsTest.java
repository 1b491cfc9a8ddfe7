package io.clickhousex.catalog.files;

import static io.clickhousex.catalog.files.FileProfile.BOM;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.ToolCaller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A delimiter, a title, a blank last line, a byte order mark and CRLF change no result, alone or together. */
@Embedded
class CombinedFormsTest {

    @RegisterExtension
    static final FileProfile FILES = new FileProfile();

    @ParameterizedTest
    @ValueSource(strings = {"id,n\n1,5\n2,7\n", "Name,City\nAnn,Köln\nBob,Oslo\n"})
    void everyMixReadsAsTheCleanFile(String clean) throws IOException {
        for (String title : List.of("", "Sales\n", "Sales,\n", "Sales, 2026\n\n")) {
            for (String text : List.of(title + clean, title + clean + "\n", title + clean.replace(',', ';') + "\n")) {
                for (String saved : List.of(text, BOM + text.replace("\n", "\r\n"))) {
                    String file = save(saved);
                    assertThat(run("SELECT * FROM " + file).field("data"))
                            .as(saved)
                            .isEqualToNormalizingNewlines(clean);
                    assertThat(run("SELECT count() AS n FROM " + file).field("data"))
                            .as(saved)
                            .isEqualTo("n\r\n2\r\n");
                }
            }
        }
    }

    @Test
    void everyToolReadsAllFormsTogether() throws IOException {
        String file = save(BOM + "Sales\r\n\r\nid;n\r\n1;5\r\n2;7\r\n\r\n");
        String sql = "SELECT n FROM " + file;
        FILES.tools().call("export_query", Map.of("sql", sql, "file", "copy.csv"));
        assertThat(Files.readAllLines(FILES.folder().resolve("copy.csv"))).containsExactly("n", "5", "7");
        assertThat(FILES.tools().call("analyze_query", Map.of("sql", sql)).text())
                .contains("semicolons", "ReadFromFile");
        assertThat(FILES.tools()
                        .call("describe_schema", Map.of("table", file, "values", true))
                        .lines("columns"))
                .contains("n Nullable(Int64) | '5', '7'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"wer,wo\nAnn,Rom\nBob,Ulm\n", "Part,Maker\nA-1,Acme\nB-2,Bolt\n", "id,first_name\n"})
    void aHeaderThatIsUnlikeTheTextBelowIsFound(String text) throws IOException {
        assertThat(run("SELECT * FROM " + save(text)).field("data")).isEqualToNormalizingNewlines(text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Mexico City,Mexico\nRome,Italy\n", "id,integer\nname,text\n", "Ann,Rome\n\nBob,Oslo\n"})
    void aFirstRowLikeTheOthersStaysData(String text) throws IOException {
        ToolCaller.Result result = run("SELECT * FROM " + save(text));
        assertThat(result.field("row_count")).isEqualTo("2");
        assertThat(result.text()).contains("first row read as data");
    }

    @Test
    void aHeaderAboveABlankLineIsNotTakenForATitle() throws IOException {
        assertThat(run("SELECT * FROM " + save("who,n\n\nAnn,none\nBob,5\nCy,7\n"))
                        .field("data"))
                .isEqualToNormalizingNewlines("who,n\nAnn,none\nBob,5\nCy,7\n");
    }

    @Test
    void aStatementThatNamesColumnsByPlaceKeepsThem() throws IOException {
        assertThat(run("SELECT c2 FROM " + save("name,city\nAnn,Rome\n")).field("data"))
                .isEqualTo("c2\r\ncity\r\nRome\r\n");
    }

    private static ToolCaller.Result run(String sql) {
        return FILES.tools().call("run_query", Map.of("sql", sql));
    }

    private static String save(String text) throws IOException {
        Path file = Files.writeString(Files.createTempFile(FILES.folder(), "saved", ".csv"), text);
        return "'" + file.getFileName() + "'";
    }
}
