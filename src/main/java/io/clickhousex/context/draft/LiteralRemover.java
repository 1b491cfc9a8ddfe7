package io.clickhousex.context.draft;

import io.clickhousex.sql.lex.DataType;
import io.clickhousex.sql.lex.KeywordSet;
import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.Tokens;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Rewrites a logged select with a parameter for each literal that may be someone's data, and without its comments. */
final class LiteralRemover {
    private static final Set<String> FILTERS = KeywordSet.of("WHERE PREWHERE HAVING QUALIFY ON WITH");
    private static final Set<String> OTHER_CLAUSES = KeywordSet.of("SELECT FROM GROUP ORDER LIMIT");
    private static final Set<String> BEFORE_VALUE = KeywordSet.of("= < > ! IN NOT LIKE ILIKE BETWEEN GLOBAL -");

    /** Units, zones, date patterns and punctuation, which say how to compute. */
    private static final Pattern STRUCTURAL = Pattern.compile(
            "(?i)(\\d+ )?(second|minute|hour|day|week|month|quarter|year)s?|UTC|(%[a-z]|[\\p{Punct} ])*");

    private final String sql;
    private final Tokens tokens;
    private final Map<String, DataType> columns = new HashMap<>();
    private final Map<String, String> names = new HashMap<>();
    private final List<String> help = new ArrayList<>();
    private final StringBuilder text = new StringBuilder();

    LiteralRemover(LoggedQuery query) {
        sql = query.sql();
        tokens = Tokens.of(sql, Map.of());
        query.tables()
                .forEach(table -> table.columns()
                        .forEach(column -> columns.putIfAbsent(column.name(), DataType.of(column.type()))));
        copy(0, tokens.size(), false);
    }

    String sql() {
        return text.toString().strip();
    }

    /** A line for each parameter. */
    List<String> help() {
        return help;
    }

    /** The type of a parameter that is compared with such a column. */
    static String parameterType(DataType column) {
        DataType type = column.unwrapped();
        return type.isDecimal()
                ? "Decimal(38, " + type.number(type.arguments().size() - 1, 0) + ")"
                : type.isDateTime()
                        ? "DateTime"
                        : type.isNumber() || type.is("Date", "Date32", "UUID", "Bool", "IPv4", "IPv6")
                                ? type.name()
                                : "String";
    }

    private void copy(int from, int to, boolean startsInFilter) {
        boolean inFilter = startsInFilter;
        for (int next = from; next < to; next = tokens.after(isBoundParameter(next) ? next + 1 : next)) {
            int i = next;
            inFilter = FILTERS.contains(tokens.keyword(i)) || (inFilter && !OTHER_CLAUSES.contains(tokens.keyword(i)));
            space(i);
            if (isBoundParameter(i)) {
                text.append(parameter(i, tokens.text(i + 2), tokens.value(i + 4), column -> Optional.empty()));
            } else if (tokens.after(i) == i + 1) {
                text.append(
                        isLiteral(i) && !isStructural(i, inFilter)
                                ? parameter(i, tokens.text(i), typeOf(i), column -> fitting(column, i))
                                : tokens.text(i));
            } else if (isListOfLiterals(i)) {
                text.append(parameter(
                        i,
                        tokens.between(i, tokens.after(i)),
                        "Array(" + typeOf(i + 1) + ")",
                        column -> fitting(column, i + 1).map(type -> "Array(" + type + ")")));
            } else {
                text.append(tokens.text(i));
                // The arguments of a type, or the levels of a quantile, are no values.
                boolean holdsData = !tokens.text(i - 1).matches("Decimal\\d*|FixedString|DateTime64")
                        && !(tokens.text(i - 1).matches("(quantile|topK)\\w*") && tokens.is(tokens.after(i), '('));
                if (holdsData) {
                    copy(i + 1, tokens.partner(i), inFilter);
                } else {
                    IntStream.range(i + 1, tokens.partner(i)).forEach(at -> text.append(tokens.text(at)));
                }
                space(tokens.partner(i));
                text.append(tokens.text(tokens.partner(i)));
            }
        }
    }

    private void space(int index) {
        String gap = index == 0 ? "" : sql.substring(tokens.end(index - 1), tokens.start(index));
        text.append(gap.isBlank() ? gap.replace("\r", "") : gap.contains("\n") ? "\n" : " ");
    }

    private boolean isLiteral(int index) {
        return tokens.kind(index) == TokenKind.STRING || tokens.kind(index) == TokenKind.NUMBER;
    }

    /** The log has {@code _CAST(20454, 'Date')} where the query had a parameter. */
    private boolean isBoundParameter(int index) {
        return tokens.is(index, "_CAST")
                && isLiteral(index + 2)
                && tokens.is(index + 3, ',')
                && tokens.is(index + 5, ')');
    }

    private boolean isListOfLiterals(int open) {
        return (tokens.is(open - 1, "IN")
                        || (tokens.is(open, '[') && !tokens.isName(open - 1) && !tokens.is(open - 1, ')')))
                && tokens.partner(open) > open + 1
                && tokens.items(open).stream()
                        .allMatch(item ->
                                isLiteral(item) && (tokens.is(item + 1, ',') || item + 1 == tokens.partner(open)));
    }

    private boolean isStructural(int index, boolean inFilter) {
        if (tokens.is(index - 1, "INTERVAL") || tokens.is(index - 1, '.')) {
            return true;
        }
        if (BEFORE_VALUE.contains(tokens.text(index - 1).toUpperCase(Locale.ROOT)) && !tokens.is(index - 1, '-')) {
            return tokens.text(index).matches("''|0|1");
        }
        if (tokens.kind(index) == TokenKind.NUMBER) {
            return tokens.text(index)
                    .matches(
                            inFilter || tokens.is(index - 1, "LIMIT") || tokens.is(index + 1, '=')
                                    ? "0|1"
                                    : "\\d{1,2}(\\.\\d)?|10+(\\.0)?|3600|86400|1024");
        }
        String value = tokens.value(index);
        boolean isTypeOfCast = tokens.is(index + 1, ')')
                && tokens.text(tokens.partner(index + 1) - 1).matches("(?i)_?CAST|accurateCast\\w*");
        return isTypeOfCast
                || STRUCTURAL.matcher(value).matches()
                || (value.contains("/") && ZoneId.getAvailableZoneIds().contains(value));
    }

    /** It is named and typed after the column that it is compared with, if there is one. */
    private String parameter(int index, String literal, String ownType, Function<DataType, Optional<String>> typeFor) {
        boolean isUpperBound = tokens.is(index - 1, "AND") && tokens.is(index - 3, "BETWEEN");
        int before = isUpperBound ? index - 3 : index - 1;
        while (BEFORE_VALUE.contains(tokens.text(before).toUpperCase(Locale.ROOT))) {
            before--;
        }
        Optional<DataType> column = before < index - 1 && tokens.isName(before)
                ? Optional.ofNullable(columns.get(tokens.value(before)))
                : Optional.empty();
        String operator = tokens.between(before + 1, index).toUpperCase(Locale.ROOT);
        boolean isCount = tokens.is(index - 1, "LIMIT") || tokens.is(index - 1, "OFFSET");
        String base = isCount
                ? tokens.text(index - 1).toLowerCase(Locale.ROOT)
                : column.isEmpty() || !tokens.value(before).matches("[A-Za-z_]\\w*")
                        ? "value"
                        : tokens.value(before)
                                + (isUpperBound || operator.matches("<=?")
                                        ? "_to"
                                        : operator.matches(">=?|BETWEEN") ? "_from" : "");
        String type = column.filter(unused -> !operator.endsWith("LIKE") && !operator.endsWith("-"))
                .flatMap(typeFor)
                .orElse(ownType);
        // An expression that stands in both SELECT and GROUP BY must stay the same.
        return names.computeIfAbsent(base + " " + type + " " + literal, key -> {
            long earlier = names.keySet().stream()
                    .filter(other -> other.startsWith(base + " "))
                    .count();
            String name = earlier == 0 ? base : base + "_" + (earlier + 1);
            help.add("@param " + name
                    + (isCount
                            ? " Rows (default: " + literal + ")"
                            : column.isPresent()
                                    ? " Compared with " + base.replaceFirst("_(from|to)$", "")
                                    : " Describe this value"));
            return "{" + name + ":" + type + "}";
        });
    }

    /** A fraction does not fit the type of a column of integers. */
    private Optional<String> fitting(DataType column, int literal) {
        return Optional.of(parameterType(column))
                .filter(type -> !type.contains("Int") || !tokens.text(literal).contains("."));
    }

    private String typeOf(int literal) {
        String value = tokens.value(literal);
        if (tokens.kind(literal) == TokenKind.NUMBER) {
            return value.matches("\\d+") ? "UInt64" : "Float64";
        }
        return value.matches("\\d{4}-\\d\\d-\\d\\d")
                ? "Date"
                : value.matches("\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d") ? "DateTime" : "String";
    }
}
