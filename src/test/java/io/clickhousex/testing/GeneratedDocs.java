package io.clickhousex.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Keeps the text between {@code <!-- generated: NAME -->} and {@code <!-- end: NAME -->} true to the code. */
public final class GeneratedDocs {
    private static final String UPDATE = "docs.update";

    private GeneratedDocs() {}

    /** Fails when the section differs from {@code expected}. With {@code -Ddocs.update} it rewrites the section. */
    public static void check(Path doc, String section, String expected) throws IOException {
        check(doc, section, expected, Boolean.getBoolean(UPDATE));
    }

    static void check(Path doc, String section, String expected, boolean update) throws IOException {
        String text = Files.readString(doc).replace("\r\n", "\n");
        String opening = "<!-- generated: " + section + " -->";
        String closing = "<!-- end: " + section + " -->";
        assertThat(text).as("the markers in %s", doc).containsSubsequence(opening, closing);
        int start = text.indexOf(opening) + opening.length();
        int end = text.indexOf(closing, start);
        if (update) {
            Files.writeString(doc, text.substring(0, start) + "\n\n" + expected.strip() + "\n\n" + text.substring(end));
        } else {
            assertThat(text.substring(start, end).strip())
                    .as("Section '%s' of %s is stale. Run this test with -D%s=true.", section, doc, UPDATE)
                    .isEqualTo(expected.strip());
        }
    }

    /** A Markdown table. */
    public static String table(List<String> header, List<List<String>> rows) {
        return row(header) + "|---".repeat(header.size()) + "|\n"
                + rows.stream().map(GeneratedDocs::row).collect(joining());
    }

    private static String row(List<String> cells) {
        return cells.stream()
                .map(cell -> cell.replace("|", "\\|").replace('\n', ' '))
                .collect(joining(" | ", "| ", " |\n"));
    }
}
