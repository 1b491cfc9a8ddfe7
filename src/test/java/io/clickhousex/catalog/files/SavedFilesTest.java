package io.clickhousex.catalog.files;

import static io.clickhousex.catalog.files.FileProfile.BOM;
import static io.clickhousex.catalog.files.FileProfile.CSV;
import static io.clickhousex.catalog.files.FileProfile.JSON;
import static io.clickhousex.catalog.files.FileProfile.TSV;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.ToolCaller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A file as people save it reads like a clean one. */
@Embedded
class SavedFilesTest {
    @RegisterExtension
    static final FileProfile FILES = new FileProfile();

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
        FILES.save(name, text);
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
        FILES.save(name, text);
        String said = FILES.said("SELECT * FROM '" + name + "'");
        assertThat(said)
                .contains("'" + name + "' was read to suit its form", cause)
                .hasLineCount(1);
        assertThat(FILES.data("SELECT * FROM '" + name + "'")).isEqualToNormalizingNewlines(CSV);
        assertThat(FILES.data("SELECT count() AS n FROM '" + name + "'")).isEqualTo("n\r\n3\r\n");
        assertThat(FILES.data(
                        "SELECT count() AS n, sum(amount) AS s FROM '" + name + "' UNION ALL SELECT 1, 1 WHERE 0"))
                .isEqualTo("n,s\r\n3,1262.5\r\n");
    }

    @Test
    void aFileIsCheckedAgainAfterItChanges() throws IOException {
        FILES.save("again.csv", "Title\n" + CSV);
        assertThat(FILES.said("SELECT * FROM 'again.csv'")).contains("1 line above");
        FILES.save("again.csv", CSV);
        assertReadRightly("'again.csv'");
    }

    @Test
    void describeSchemaListsAndDescribesFiles() throws IOException {
        Path own = Files.createDirectory(FILES.folder().resolve("own"));
        Files.writeString(own.resolve("sales.csv"), CSV);
        Files.writeString(own.resolve("odd.csv"), CSV.replace(',', ';'));
        Files.writeString(own.resolve("notes.doc"), "no data");
        Files.writeString(Files.createDirectory(own.resolve(".git")).resolve("hidden.csv"), CSV);
        Files.createSymbolicLink(
                own.resolve("leak.csv"), Files.writeString(FILES.folder().resolve("elsewhere.csv"), CSV));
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
        assertThat(FILES.said("SELECT * FROM " + table)).isEmpty();
        assertThat(FILES.data("SELECT * FROM " + table)).isEqualToNormalizingNewlines(CSV);
        assertThat(FILES.data("SELECT count() AS n FROM " + table)).isEqualTo("n\r\n3\r\n");
    }
}
