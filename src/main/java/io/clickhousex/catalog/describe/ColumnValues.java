package io.clickhousex.catalog.describe;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.sql.lex.DataType;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The figures to ask for about one column, and their summary.
 *
 * @param id names the column's parameter and its figures
 */
record ColumnValues(String id, String name, DataType type) {
    private static final int ALL_VALUES = 12;
    private static final int SOME_VALUES = 5;
    private static final int KEYS = 20;
    private static final int VALUE_CHARS = 60;

    /** Each value as its text, its form (1 if cut, plus 2 if in hexadecimal) and the count that is certain. */
    private static final String COMMONEST = """
            arrayMap(t -> [if(isValidUTF8(t.1), leftUTF8(t.1, %3$d), hex(left(t.1, 16))),
                           toString(if(isValidUTF8(t.1), toInt64(lengthUTF8(t.1) > %3$d), 2 + (length(t.1) > 16))),
                           toString(t.2 - t.3)], topKArray(%2$d, 10, 'counts')(%1$s))""";

    String reference() {
        return "{" + id + ":Identifier}";
    }

    /** Items of a select list. Their names hold a space, so that they hide no ordinary column. */
    String figures() {
        String column = reference();
        List<String> figures = new ArrayList<>();
        switch (type.unwrapped().name()) {
            case "Map" ->
                figures.add(
                        commonest("keys", "arrayMap(k -> toString(k), arrayDistinct(mapKeys(" + column + ")))", KEYS));
            case "JSON" ->
                figures.add(commonest(
                        "keys",
                        "arrayMap(p -> p.1 || ' ' || p.2, CAST(JSONAllPathsWithTypes(assumeNotNull(" + column
                                + ")), 'Array(Tuple(String, String))'))",
                        KEYS));
            case "Array" -> {
                figures.add(commonest(
                        "top",
                        "arrayDistinct(arrayMap(e -> ifNull(toString(e), 'NULL'), arraySlice(" + column + ", 1, 20)))",
                        ALL_VALUES));
                figures.add(range("length(" + column + ")"));
            }
            default -> {
                String text = "CAST(ifNull(toString(" + column + "), ''), 'String')";
                figures.add(commonest("top", "if(isNull(" + column + "), [], [" + text + "])", ALL_VALUES));
                figures.add("countIf(isNull(" + column + ")) AS " + alias("nulls"));
                figures.add("uniqIf(" + text + ", isNotNull(" + column + ")) AS " + alias("distinct"));
                if (type.isNumber() || type.isTemporal() || type.is("IPv4", "IPv6")) {
                    figures.add(range(column));
                } else if (type.is("String")) {
                    figures.add(commonest(
                            "keys", "JSONExtractKeys(if(startsWith(" + text + ", '{'), " + text + ", ''))", KEYS));
                }
            }
        }
        return String.join(", ", figures);
    }

    String summary(CatalogRow row, long rows) {
        List<String> facts = new ArrayList<>();
        List<JsonNode> keys = list(row, "keys");
        List<JsonNode> top = list(row, "top");
        List<String> range = list(row, "range").stream().map(JsonNode::asText).toList();
        if (!keys.isEmpty()) {
            UnaryOperator<String> quote = type.is("JSON") ? text -> text : SqlQuoting::literal;
            facts.add((type.is("Map") ? "keys " : "JSON keys ") + shares(keys, KEYS, rows, quote));
        } else if (type.is("Array")) {
            facts.add("length " + String.join("..", range));
            if (!top.isEmpty() && count(top.get(0)) * 100 >= rows) {
                facts.add("has "
                        + shares(
                                top,
                                ALL_VALUES,
                                rows,
                                type.contains("String", "FixedString", "Enum8", "Enum16")
                                        ? SqlQuoting::literal
                                        : text -> text));
            }
        } else if (top.size() > ALL_VALUES) {
            facts.addAll(many(top, range, Math.min(rows, row.number(id + " distinct")), rows));
        } else if (!top.isEmpty()) {
            facts.add(shares(top, ALL_VALUES, rows, this::quoted));
        }
        if (row.has(id + " nulls") && row.number(id + " nulls") > 0) {
            facts.add("NULL " + CompactText.share(row.number(id + " nulls"), rows));
        }
        return facts.isEmpty() ? "empty" : String.join("; ", facts);
    }

    /** A column with more values than are worth listing. */
    private List<String> many(List<JsonNode> top, List<String> range, long distinct, long rows) {
        List<String> facts = new ArrayList<>();
        if (!range.isEmpty()) {
            facts.add(String.join("..", range));
        }
        facts.add("~" + distinct + " distinct");
        // An even spread has no common values.
        List<JsonNode> common = top.stream()
                .filter(value -> count(value) * 50 >= rows && (range.isEmpty() || count(value) * distinct >= 2 * rows))
                .limit(SOME_VALUES)
                .toList();
        if (!common.isEmpty()) {
            facts.add("top " + shares(common, SOME_VALUES, rows, this::quoted));
        } else if (range.isEmpty()) {
            facts.add("e.g. " + shown(top.get(0), this::quoted));
        }
        return facts;
    }

    private static String shares(List<JsonNode> values, int most, long rows, UnaryOperator<String> quote) {
        return values.stream()
                        .limit(most)
                        .map(value -> shown(value, quote) + " " + CompactText.share(count(value), rows))
                        .collect(joining(", "))
                + (values.size() > most ? " and more" : "");
    }

    private static String shown(JsonNode value, UnaryOperator<String> quote) {
        String text = value.get(0).asText();
        int form = value.get(1).asInt();
        return (form < 2 ? quote.apply(text) : "x'" + text + "'") + (form % 2 == 1 ? "…" : "");
    }

    private static long count(JsonNode value) {
        return value.get(2).asLong();
    }

    private String quoted(String text) {
        return type.isNumber() || type.is("Bool", "Tuple") ? text : SqlQuoting.literal(text);
    }

    private List<JsonNode> list(CatalogRow row, String figure) {
        return row.json().path(id + " " + figure).valueStream().toList();
    }

    private String commonest(String figure, String texts, int most) {
        return COMMONEST.formatted(texts, most + 1, VALUE_CHARS) + " AS " + alias(figure);
    }

    private String range(String value) {
        return "[toString(min(" + value + ")), toString(max(" + value + "))] AS " + alias("range");
    }

    private String alias(String figure) {
        return "`" + id + " " + figure + "`";
    }
}
