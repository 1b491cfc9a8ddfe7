package io.clickhousex.results;

import io.clickhousex.clickhouse.rows.ResultColumn;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;

/** RFC 4180 with quotes only where needed, and a bare {@code \N} for NULL. */
final class CsvFormat {
    static final String NULL = "\\N";
    static final String LINE_END = "\r\n";

    /** We choose what to quote, because the library's minimal mode also quotes {@code #1} and outer spaces. */
    private static final CSVFormat QUOTING =
            CSVFormat.RFC4180.builder().setQuoteMode(QuoteMode.ALL).get();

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
        StringBuilder field = new StringBuilder(text.length() + 16);
        try {
            QUOTING.print(text, field, true);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return field.toString();
    }
}
