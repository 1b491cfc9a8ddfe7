package io.clickhousex.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** The figures as Markdown tables. */
final class MarkdownReport {
    private final StringBuilder text = new StringBuilder();

    void table(String... headings) {
        text.append("\n| ")
                .append(String.join(" | ", headings))
                .append(" |\n|")
                .append("---|".repeat(headings.length))
                .append('\n');
    }

    void row(String... cells) {
        text.append("| ").append(String.join(" | ", cells)).append(" |\n");
    }

    void ratio(String measure, double millis, double baselineMillis) {
        row(
                measure,
                millis(millis),
                millis(baselineMillis),
                String.format(Locale.ROOT, "%.2f ×", millis / baselineMillis));
    }

    static String millis(double value) {
        return String.format(Locale.ROOT, value < 10 ? "%.2f ms" : "%,.0f ms", value);
    }

    static String megabytes(double value) {
        return String.format(Locale.ROOT, "%.0f MB", value);
    }

    void save(Path file) throws IOException {
        Files.writeString(file, text, UTF_8);
    }
}
