package io.clickhousex.sql;

import static java.util.stream.Collectors.joining;

import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.Tokens;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOSupplier;

/**
 * Rows that are sent with a statement, which reads them as a temporary table.
 *
 * @param name a plain word
 * @param label how a message names it at the start of a sentence
 * @param origin where the rows come from, for a person who approves the statement
 * @param columns types by name, in order
 * @param notes what whoever reads the statement's result should know of these rows
 */
public record InputTable(
        String name, String label, String origin, Map<String, String> columns, Rows rows, List<String> notes) {
    /** They are opened anew for each request. */
    public record Rows(String format, long bytes, IOSupplier<InputStream> content) {}

    public String structure() {
        return columns.entrySet().stream()
                .map(column -> SqlQuoting.identifier(column.getKey()) + " " + column.getValue())
                .collect(joining(", "));
    }

    public InputTable noting(List<String> others) {
        return new InputTable(name, label, origin, columns, rows, others);
    }

    InputTable withoutRows() {
        return new InputTable(
                name, label, origin, columns, new Rows(rows.format(), 0, InputStream::nullInputStream), notes);
    }

    /** A select of these rows alone. */
    public ReadStatement selectAll() {
        return Guard.internal("SELECT * FROM " + SqlQuoting.identifier(name), Map.of())
                .with(List.of(this));
    }

    /** Whether the statement holds the name, be it as a table's or not. */
    public static boolean isNamedIn(Statement statement, String name) {
        Tokens tokens = Tokens.of(statement.text(), statement.parameters());
        return IntStream.range(0, tokens.size()).anyMatch(i -> tokens.value(i).equals(name));
    }
}
