package io.clickhousex.results;

import io.clickhousex.clickhouse.rows.ResultColumn;
import java.util.List;
import java.util.stream.Collectors;

/** RFC 4180 with a bare {@code \N} for NULL, and quotes only where needed. A library would also quote {@code #1}. */
final class CsvFormat {
    static final String NULL = "\\N";
    static final String LINE_END = "\r\n";

    private CsvFormat() {}

    static String header(List<ResultColumn> columns) {
        return columns.stream()
                .map(column -> field(column.name(), columns.size() == 1))
                .collect(Collectors.joining(",", "", LINE_END));
    }

    static String field(String text, boolean aloneInRow) {
        return needsQuotes(text, aloneInRow) ? quoted(text) : text;
    }

    /** A row of one empty field would be a blank line, which CSV readers skip. */
    static boolean needsQuotes(String text, boolean aloneInRow) {
        return text.isEmpty() ? aloneInRow : text.equals(NULL) || hasSyntax(text);
    }

    static boolean hasSyntax(String text) {
        return text.indexOf(',') >= 0 || text.indexOf('"') >= 0 || text.indexOf('\n') >= 0 || text.indexOf('\r') >= 0;
    }

    static String quoted(String text) {
        return '"' + text.replace("\"", "\"\"") + '"';
    }
}
