package io.clickhousex.advice.notes;

import static java.util.stream.Collectors.joining;

import io.clickhousex.clickhouse.Column;
import io.clickhousex.sql.DataType;
import java.util.List;
import java.util.Optional;

/** Names the fields of named tuples, since their text holds only the values. */
final class TupleFields {
    private static final int MAX_COLUMN_CHARS = 400;

    private TupleFields() {}

    static Optional<String> note(List<Column> columns) {
        List<String> shapes = columns.stream()
                .filter(column ->
                        column.type().contains("Tuple(") || column.type().contains("Nested("))
                .filter(column -> !States.holdsState(column))
                .flatMap(column -> BestEffort.quietly(() -> Optional.of(DataType.of(column.type())))
                        .filter(TupleFields::hasNames)
                        .map(type ->
                                Wording.identifier(column.name()) + " " + Wording.brief(shape(type), MAX_COLUMN_CHARS))
                        .stream())
                .toList();
        return shapes.isEmpty()
                ? Optional.empty()
                : Optional.of("Tuple fields are in this order: " + Wording.some(shapes) + ".");
    }

    /** The text of a JSON value has its own keys. */
    private static boolean hasNames(DataType type) {
        return !type.name().equals("JSON")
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
                        .filter(TupleFields::hasNames)
                        .map(TupleFields::shape)
                        .collect(joining(" or "));
        };
    }

    private static String parts(DataType type, String separator) {
        return type.arguments().stream().map(TupleFields::part).collect(joining(separator));
    }

    private static String part(DataType type) {
        if (type.field().isEmpty()) {
            return hasNames(type) ? shape(type) : "_";
        }
        return Wording.identifier(type.field()) + (hasNames(type) ? " " + shape(type) : "");
    }
}
