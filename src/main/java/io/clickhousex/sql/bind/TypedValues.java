package io.clickhousex.sql.bind;

import io.clickhousex.core.Json;
import io.clickhousex.sql.lex.DataType;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TypedPlaceholder;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes a value in the text that ClickHouse reads for <code>{name:Type}</code>. */
final class TypedValues {
    private static final Pattern INTEGER = Pattern.compile("(U?)INT(8|16|32|64|128|256)");
    private static final Pattern UUID =
            Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|\\p{XDigit}{32}");

    private TypedValues() {}

    static String of(@Nullable Object value, TypedPlaceholder placeholder) {
        if (!placeholder.isIdentifier()) {
            return write(value, placeholder.type(), false);
        }
        // The one type whose value the engine takes with no unescaping.
        if (value instanceof String name && !name.isEmpty()) {
            return name;
        }
        throw BindFailure.of(value, placeholder.type(), "a name");
    }

    /** Inside an array, a map or a tuple, a value is in literal form; outside, it is a tab-separated field. */
    private static String write(@Nullable Object value, DataType type, boolean nested) {
        String family = type.family();
        if (family.equals("LOWCARDINALITY") || (family.equals("NULLABLE") && value != null)) {
            return write(value, type.argument(0), nested);
        }
        if (family.equals("SIMPLEAGGREGATEFUNCTION")) {
            return write(value, type.argument(1), nested);
        }
        if (value == null) {
            if (!Set.of("NULLABLE", "VARIANT", "DYNAMIC").contains(family)) {
                throw BindFailure.of(null, type, "a value, or use a Nullable type");
            }
            return nested ? "NULL" : "\\N";
        }
        Matcher integer = INTEGER.matcher(family);
        if (integer.matches()) {
            return NumericValues.integer(value, type, integer.group(1).isEmpty(), Integer.parseInt(integer.group(2)));
        }
        return switch (family) {
            case "BOOL" -> NumericValues.bool(value, type);
            case "BFLOAT16" -> NumericValues.floating(value, type, 16);
            case "FLOAT32" -> NumericValues.floating(value, type, 32);
            case "FLOAT64" -> NumericValues.floating(value, type, 64);
            case "DECIMAL" -> NumericValues.decimal(value, type, type.number(0, 10), type.number(1, 0));
            case "DECIMAL32" -> NumericValues.decimal(value, type, 9, type.number(0, 0));
            case "DECIMAL64" -> NumericValues.decimal(value, type, 18, type.number(0, 0));
            case "DECIMAL128" -> NumericValues.decimal(value, type, 38, type.number(0, 0));
            case "DECIMAL256" -> NumericValues.decimal(value, type, 76, type.number(0, 0));
            case "ARRAY", "QBIT" -> array(value, type, type.argument(0));
            case "NESTED" -> array(value, type, new DataType("", "Tuple", type.arguments()));
            case "MAP" -> map(value, type);
            case "TUPLE" -> tuple(value, type);
            case "POINT" -> tuple(value, DataType.of("Point(Float64, Float64)"));
            case "RING", "LINESTRING" -> array(value, type, DataType.of("Point"));
            case "POLYGON", "MULTILINESTRING" -> array(value, type, DataType.of("Ring"));
            case "MULTIPOLYGON" -> array(value, type, DataType.of("Polygon"));
            default -> nested ? SqlQuoting.literal(text(value, type)) : SqlQuoting.escaped(text(value, type));
        };
    }

    private static String text(Object value, DataType type) {
        return switch (type.family()) {
            case "DATE" -> DateTimeValues.date(value, type, false);
            case "DATE32" -> DateTimeValues.date(value, type, true);
            case "DATETIME" -> DateTimeValues.dateTime(value, type, type.number(0, 0) > 0, type.number(0, 0));
            case "DATETIME64" -> DateTimeValues.dateTime(value, type, true, type.number(0, 3));
            case "TIME" -> DateTimeValues.time(value, type, 0);
            case "TIME64" -> DateTimeValues.time(value, type, type.number(0, 3));
            case "JSON" -> value instanceof String json ? json : json(value, type);
            case "UUID" -> {
                if (value instanceof String uuid && UUID.matcher(uuid).matches()) {
                    yield uuid;
                }
                throw BindFailure.of(value, type, "32 hexadecimal digits, grouped 8-4-4-4-12");
            }
            default -> {
                if (value instanceof List || value instanceof Map) {
                    throw BindFailure.of(value, type, "a single value, or use an Array, Map or Tuple type");
                }
                yield value instanceof BigDecimal number && Math.abs((long) number.scale()) < 100
                        ? number.toPlainString()
                        : value.toString();
            }
        };
    }

    /** Jackson refuses a value that is nested too deep. */
    private static String json(Object value, DataType type) {
        try {
            return Json.write(value);
        } catch (UncheckedIOException e) {
            throw BindFailure.of(value, type, "a JSON object");
        }
    }

    private static String array(Object value, DataType type, DataType element) {
        if (!(value instanceof List<?> items)) {
            throw BindFailure.of(value, type, "a JSON array");
        }
        StringJoiner out = new StringJoiner(",", "[", "]");
        items.forEach(item -> out.add(write(item, element, true)));
        return out.toString();
    }

    private static String map(Object value, DataType type) {
        if (!(value instanceof Map<?, ?> entries)) {
            throw BindFailure.of(value, type, "a JSON object");
        }
        StringJoiner out = new StringJoiner(",", "{", "}");
        entries.forEach(
                (key, item) -> out.add(write(key, type.argument(0), true) + ":" + write(item, type.argument(1), true)));
        return out.toString();
    }

    private static String tuple(Object value, DataType type) {
        List<DataType> elements = type.arguments();
        StringJoiner out = new StringJoiner(",", "(", ")");
        if (value instanceof List<?> items && items.size() == elements.size()) {
            for (int i = 0; i < items.size(); i++) {
                out.add(write(items.get(i), elements.get(i), true));
            }
        } else if (value instanceof Map<?, ?> fields
                && fields.size() == elements.size()
                && elements.stream().allMatch(element -> fields.containsKey(element.field()))) {
            elements.forEach(element -> out.add(write(fields.get(element.field()), element, true)));
        } else {
            throw BindFailure.of(value, type, "a JSON array of " + elements.size());
        }
        return out.toString();
    }
}
