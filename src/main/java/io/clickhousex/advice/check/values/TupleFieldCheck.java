package io.clickhousex.advice.check.values;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.clickhouse.rows.ReadOutcome;
import io.clickhousex.sql.lex.DataType;
import java.util.List;
import java.util.Optional;

/** Names the fields of named tuples, since their text holds only the values. */
public final class TupleFieldCheck implements ColumnTypeCheck {
    private static final int MAX_COLUMN_CHARS = 400;

    @Override
    public Optional<String> note(ReadOutcome result, CheckedQuery query) {
        List<String> shapes = result.columns().stream()
                .filter(column -> !AggregateStateMask.holdsState(column) && hasNames(column.dataType()))
                .map(column -> NoteText.identifier(column.name()) + " "
                        + NoteText.brief(shape(column.dataType()), MAX_COLUMN_CHARS))
                .toList();
        return shapes.isEmpty()
                ? Optional.empty()
                : Optional.of("Tuple fields are in this order: " + NoteText.some(shapes) + ".");
    }

    /** The text of a JSON value has its own keys. */
    private static boolean hasNames(DataType type) {
        return !type.is("JSON", "Enum8", "Enum16")
                && type.arguments().stream().anyMatch(part -> !part.field().isEmpty() || hasNames(part));
    }

    /** With the brackets that the value has. */
    private static String shape(DataType type) {
        return switch (type.name()) {
            case "Tuple" -> "(" + parts(type, ", ") + ")";
            case "Nested" -> "[(" + parts(type, ", ") + ")]";
            case "Array" -> "[" + parts(type, "") + "]";
            case "Map" -> "{" + parts(type, ": ") + "}";
            default ->
                type.arguments().stream()
                        .filter(TupleFieldCheck::hasNames)
                        .map(TupleFieldCheck::shape)
                        .collect(joining(" or "));
        };
    }

    private static String parts(DataType type, String separator) {
        return type.arguments().stream().map(TupleFieldCheck::part).collect(joining(separator));
    }

    private static String part(DataType type) {
        if (type.field().isEmpty()) {
            return hasNames(type) ? shape(type) : "_";
        }
        return NoteText.identifier(type.field()) + (hasNames(type) ? " " + shape(type) : "");
    }
}
