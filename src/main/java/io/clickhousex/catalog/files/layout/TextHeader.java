package io.clickhousex.catalog.files.layout;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Tells a header from a first row of data where every column is text, which the engine never does. */
public final class TextHeader {
    private static final Pattern USUAL_NAME = Pattern.compile("(?i)(\\w+_|first ?|last ?|full )?"
            + "(id|name|code|type|title|status|category|description|e-?mail|address|city|region|country)");
    private static final Pattern SMALL_NAME = Pattern.compile("\\p{Ll}[\\p{L}\\d_]*");
    private static final Pattern CAPITALISED = Pattern.compile("\\p{Lu}.*");
    private static final Pattern CODE_OR_ADDRESS = Pattern.compile(".*[\\d@].*");

    private static final Pattern MISSING =
            Pattern.compile("(?i)#?n[/.]?a\\.?|nan|null|none|nil|unknown|missing|tbd|[-–?]+|\\\\N");

    private TextHeader() {}

    public static boolean isUsualName(String name) {
        return USUAL_NAME.matcher(name).matches();
    }

    /** Such a word stands above numbers in a row of data too. */
    public static boolean marksMissingValue(String cell) {
        return MISSING.matcher(cell).matches();
    }

    /** Whether the names differ, none comes again in its column, and one is plainly unlike what stands below it. */
    static boolean isPlain(List<String> names, List<List<String>> below) {
        boolean small = names.stream().allMatch(SMALL_NAME.asMatchPredicate());
        return names.stream().distinct().count() == names.size()
                && IntStream.range(0, names.size())
                        .noneMatch(i -> cells(below, i).contains(names.get(i)))
                && IntStream.range(0, names.size()).anyMatch(i -> standsOut(names.get(i), cells(below, i), small));
    }

    private static boolean standsOut(String name, List<String> cells, boolean small) {
        if (isUsualName(name)) {
            return cells.stream().noneMatch(USUAL_NAME.asMatchPredicate());
        }
        return cells.size() > 1
                && !name.isBlank()
                && ((small && cells.stream().allMatch(CAPITALISED.asMatchPredicate()))
                        || (!CODE_OR_ADDRESS.matcher(name).matches()
                                && cells.stream().allMatch(CODE_OR_ADDRESS.asMatchPredicate())));
    }

    private static List<String> cells(List<List<String>> rows, int column) {
        return rows.stream()
                .filter(row -> column < row.size() && !row.get(column).isBlank())
                .map(row -> row.get(column))
                .toList();
    }
}
