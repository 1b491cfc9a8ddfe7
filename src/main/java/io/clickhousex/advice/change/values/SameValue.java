package io.clickhousex.advice.change.values;

import static java.util.stream.Collectors.joining;

import io.clickhousex.sql.lex.DataType;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.List;
import java.util.stream.IntStream;

/** Writes the SQL that tells whether a converted value still says what the old one did. */
final class SameValue {
    private SameValue() {}

    /** The condition is never NULL. */
    static String test(String old, DataType from, String fresh, DataType to, int depth) {
        String same = ofValues(old, from.unwrapped(), fresh, to.unwrapped(), depth);
        return from.isNullable() || to.isNullable() || depth == 0
                ? "ifNull(%s, isNull(%s) AND isNull(%s))".formatted(same, old, fresh)
                : same;
    }

    private static String ofValues(String old, DataType from, String fresh, DataType to, int depth) {
        if (from.is("Array") && to.is("Array")) {
            return each(old, from.argument(0), fresh, to.argument(0), depth);
        }
        if (from.is("Map") && to.is("Map")) {
            return each("mapKeys(" + old + ")", from.argument(0), "mapKeys(" + fresh + ")", to.argument(0), depth)
                    + " AND "
                    + each(
                            "mapValues(" + old + ")",
                            from.argument(1),
                            "mapValues(" + fresh + ")",
                            to.argument(1),
                            depth);
        }
        if (from.is("Tuple") && to.is("Tuple")) {
            return IntStream.range(0, from.arguments().size())
                    .mapToObj(i -> element(old, from, fresh, to, i, depth))
                    .collect(joining(" AND "));
        }
        return comparison(from, to).formatted(old, fresh);
    }

    private static String each(String old, DataType from, String fresh, DataType to, int depth) {
        String before = "_old" + depth;
        String after = "_new" + depth;
        return "arrayAll((%s, %s) -> %s, %s, %s)"
                .formatted(before, after, test(before, from, after, to, depth + 1), old, fresh);
    }

    /** The engine matches named elements by name, if the two tuples share any. */
    private static String element(String old, DataType from, String fresh, DataType to, int index, int depth) {
        List<String> fields = to.arguments().stream().map(DataType::field).toList();
        boolean byName = from.arguments().stream()
                .anyMatch(element -> !element.field().isEmpty() && fields.contains(element.field()));
        int place = byName ? fields.indexOf(from.argument(index).field()) : index;
        return place < 0 || place >= fields.size()
                ? "0"
                : test(
                        "tupleElement(%s, %d)".formatted(old, index + 1),
                        from.argument(index),
                        "tupleElement(%s, %d)".formatted(fresh, place + 1),
                        to.argument(place),
                        depth + 1);
    }

    private static String comparison(DataType from, DataType to) {
        if (to.is("String", "Dynamic", "JSON", "AggregateFunction") || from.is("AggregateFunction")) {
            return "isNull(%1$s) = isNull(%2$s)";
        }
        if (from.is("String", "FixedString")) {
            return ofText(to);
        }
        if (from.isTemporal() && to.isTemporal()) {
            // A date is compared as its midnight, in the zone of the time.
            return from.isDateTime() == to.isDateTime() ? "%1$s = %2$s" : midnight("%1$s") + " = " + midnight("%2$s");
        }
        if (from.isFloat() && to.isFloat()) {
            return "(%1$s = %2$s OR isNaN(%1$s))";
        }
        boolean decimals = from.isDecimal() || to.isDecimal();
        if (from.isNumber() && to.isNumber() && !decimals) {
            return "%1$s = %2$s";
        }
        if ((from.isNumber() && to.isNumber()) || (TypeWidening.isEnum(from) && TypeWidening.isEnum(to))) {
            return "toString(%1$s) = toString(%2$s)";
        }
        if (isCounted(from) && isCounted(to)) {
            return number(from, "%1$s") + " = " + number(to, "%2$s");
        }
        return "toString(%1$s) = toString(%2$s)";
    }

    /** Text may spell one value in several ways. Zeros in front count, since they belong to codes such as 007. */
    private static String ofText(DataType to) {
        if (to.isNumber()) {
            return "replaceRegexpAll(toString(%1$s), '^\\\\+|(\\\\.\\\\d*[1-9])0+$|\\\\.0*$', '\\\\1') = toString(%2$s)"
                    + (to.isFloat()
                            ? " OR (match(toString(%1$s), '\\\\d[eE]') AND toFloat64OrNull(toString(%1$s)) = %2$s)"
                            : "");
        }
        if (to.is("Date", "Date32", "DateTime", "DateTime64")) {
            String zone = to.timeZone()
                    .map(name -> ", " + SqlQuoting.literal(name).replace("%", "%%"))
                    .orElse("");
            return "toString(%1$s) = toString(%2$s) OR ifNull(parseDateTime64BestEffortOrNull(toString(%1$s), 8" + zone
                    + ") = toDateTime64(%2$s, 8), 0)";
        }
        return to.is("FixedString") || TypeWidening.isEnum(to)
                ? "toString(%1$s) = toString(%2$s)"
                : "isNull(%1$s) = isNull(%2$s)";
    }

    private static String midnight(String value) {
        return "replaceRegexpOne(toString(" + value + "), ' 00:00:00(\\\\.0+)?$', '')";
    }

    private static boolean isCounted(DataType type) {
        return type.isNumber() || type.isTemporal() || TypeWidening.isEnum(type) || type.is("Bool", "IPv4");
    }

    private static String number(DataType type, String value) {
        return (type.isFloat() || type.isDecimal() || type.is("DateTime64") ? "toFloat64(" : "toInt64(") + value + ")";
    }
}
