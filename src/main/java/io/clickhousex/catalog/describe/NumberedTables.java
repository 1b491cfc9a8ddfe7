package io.clickhousex.catalog.describe;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.sql.lex.SqlQuoting;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rows about tables of one database whose names differ only in their last number, or one row alone.
 *
 * @param stem the name before the number
 * @param numbers the rest, such as <code>{2017..2026}</code>; an ellipsis in place of the dots means that there are gaps
 */
record NumberedTables(List<CatalogRow> members, String stem, String numbers) {
    private static final int MIN_MEMBERS = 3;
    private static final Pattern NUMBERED = Pattern.compile("(?s)(.*?)(?<!\\d)(\\d++(?:[_-]\\d++)*+)(\\D*+)");

    /** Keeps the order of each family's first row. Members also agree in {@code likeness}. */
    static List<NumberedTables> fold(List<CatalogRow> rows, Function<CatalogRow, String> likeness) {
        Map<List<String>, List<CatalogRow>> groups = new LinkedHashMap<>();
        for (CatalogRow row : rows) {
            groups.computeIfAbsent(key(row, likeness), unused -> new ArrayList<>())
                    .add(row);
        }
        List<NumberedTables> families = new ArrayList<>();
        for (List<CatalogRow> group : groups.values()) {
            if (group.size() >= MIN_MEMBERS) {
                families.add(of(group));
            } else {
                group.forEach(row -> families.add(new NumberedTables(List.of(row), row.text("table"), "")));
            }
        }
        return families;
    }

    private static List<String> key(CatalogRow row, Function<CatalogRow, String> likeness) {
        Matcher name = NUMBERED.matcher(row.text("table"));
        return name.matches()
                ? List.of(row.text("database"), likeness.apply(row), name.group(1), name.group(3))
                : List.of(row.text("database"), likeness.apply(row), row.text("table"));
    }

    private static NumberedTables of(List<CatalogRow> members) {
        List<String> numbers = members.stream()
                .map(row -> piece(row, 2))
                .sorted(comparingInt(String::length).thenComparing(comparing(number -> number)))
                .toList();
        String first = numbers.get(0);
        String last = numbers.get(numbers.size() - 1);
        boolean gapless = numbers.stream().allMatch(number -> number.matches("\\d+"))
                && new BigInteger(last).subtract(new BigInteger(first)).equals(BigInteger.valueOf(numbers.size() - 1L));
        CatalogRow any = members.get(0);
        return new NumberedTables(
                members, piece(any, 1), "{" + first + (gapless ? ".." : "…") + last + "}" + piece(any, 3));
    }

    private static String piece(CatalogRow row, int group) {
        return NUMBERED.matcher(row.text("table")).replaceFirst("$" + group);
    }

    CatalogRow first() {
        return members.get(0);
    }

    long sum(String column) {
        return members.stream().mapToLong(row -> row.number(column)).sum();
    }

    /** Whether its members' names need no quotes. */
    boolean isBare() {
        return SqlQuoting.name(first().text("table")).equals(first().text("table"));
    }

    String name() {
        return SqlQuoting.name(first().text("database")) + "."
                + (isBare() ? stem + numbers : SqlQuoting.name(stem + numbers));
    }
}
