package io.clickhousex.catalog.files.layout;

import static io.clickhousex.catalog.files.layout.DelimitedLayout.VALUE;
import static io.clickhousex.catalog.files.layout.DelimitedLayout.filled;

import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the header below a title, which may be longer than the table, or as wide if it holds a delimiter. */
public record HeaderSearch(DelimitedLayout layout) {
    private static final Pattern USUAL_NAME = Pattern.compile("(?i)(\\w+_|first ?|last ?|full )?"
            + "(id|name|code|type|title|status|category|description|e-?mail|address|city|region|country)");
    private static final Pattern SMALL_NAME = Pattern.compile("\\p{Ll}[\\p{L}\\d_]*");
    private static final Pattern CAPITALISED = Pattern.compile("\\p{Lu}.*");
    private static final Pattern CODE_OR_ADDRESS = Pattern.compile(".*[\\d@].*");
    private static final Pattern MISSING =
            Pattern.compile("(?i)#?n[/.]?a\\.?|nan|null|none|nil|unknown|missing|tbd|[-–?]+|\\\\N");
    private static final int MAX_TITLE_ROWS = 20;

    /** The rows without leading ones of a single field, if a header above values follows those. */
    static List<List<String>> belowNotes(List<List<String>> rows) {
        List<List<String>> rest =
                rows.stream().dropWhile(row -> row.size() == 1).toList();
        return rows.size() - rest.size() < MAX_TITLE_ROWS
                        && rest.size() > 1
                        && !hasValue(rest.get(0))
                        && hasValue(rest.get(1))
                ? rest
                : rows;
    }

    /** The index of the header, or 0 if there is none. */
    int row(FileHead sample) {
        int[] full = fullRows().toArray();
        if (full.length > 1
                && hasNamesAlone(full[1])
                && layout.isPlainHeader(full[1])
                && !isBlank(full[1] + 1)
                && (isBlank(full[1] - 1) ? !layout.isPlainHeader(full[0]) : opensWithProse(sample))) {
            return full[1];
        }
        return lower().filter(this::isBelowTitle)
                .findFirst()
                .orElseGet(() -> full.length > 0
                                && (cells(full[0]).stream().noneMatch(TypeGuessCheck::isNumber)
                                        || layout.namesYears(full[0]))
                        ? full[0]
                        : 0);
    }

    /** A row below the one that was chosen, which may be the header too. */
    public OptionalInt rival() {
        return lower().filter(row -> row > layout.titleRows()).findFirst();
    }

    /** Rows of names above values that are second in the table or follow a blank line. */
    private IntStream lower() {
        int[] full = fullRows().toArray();
        return IntStream.of(full)
                .skip(1)
                .filter(row -> (row == full[1] || isBlank(row - 1))
                        && named(row).findAny().isPresent());
    }

    /** Whether the rows above can be neither a table of their own nor the start of this one. */
    private boolean isBelowTitle(int header) {
        int[] above = fullRows().filter(row -> row < header).toArray();
        return IntStream.of(above).flatMap(this::named).findAny().isEmpty()
                && named(header)
                        .anyMatch(column -> (isBlank(header - 1)
                                        || isUsualName(cells(header).get(column)))
                                && IntStream.of(above).noneMatch(row -> isValue(row, column)));
    }

    /** The columns whose values start right below this row of names. */
    private IntStream named(int row) {
        return IntStream.range(0, hasNamesAlone(row) && !isBlank(row + 1) ? layout.width() : 0)
                .filter(column -> isValue(row + 1, column) && layout.isNameAboveValues(row, column));
    }

    /** A sentence has a space after its comma, which the next line has not. */
    private boolean opensWithProse(FileHead sample) {
        return sample.head()
                        .lines()
                        .limit(2)
                        .map(line -> line.contains(layout.delimiter() + " "))
                        .toList()
                        .equals(List.of(true, false))
                && named(0).findAny().isEmpty()
                && cells(0).size() == layout.width();
    }

    /** Those with something in most of the columns that are in use. */
    private IntStream fullRows() {
        long used = IntStream.range(0, layout.width())
                .filter(column -> layout.rows().stream()
                        .anyMatch(row -> column < row.size() && !row.get(column).isBlank()))
                .count();
        return IntStream.range(0, Math.min(layout.rows().size(), MAX_TITLE_ROWS))
                .filter(row -> cells(row).size() == layout.width() && filled(cells(row)) * 2 > used);
    }

    private boolean hasNamesAlone(int row) {
        return cells(row).stream().noneMatch(HeaderSearch::marksMissingValue)
                && (!hasValue(cells(row)) || layout.namesYears(row));
    }

    private boolean isValue(int row, int column) {
        return column < cells(row).size()
                && VALUE.matcher(cells(row).get(column)).matches();
    }

    private boolean isBlank(int row) {
        return row == layout.rows().size() || filled(cells(row)) == 0;
    }

    private List<String> cells(int row) {
        return layout.rows().get(row);
    }

    private static boolean hasValue(List<String> row) {
        return row.stream().anyMatch(VALUE.asMatchPredicate());
    }

    public static boolean isUsualName(String name) {
        return USUAL_NAME.matcher(name).matches();
    }

    /** Such a word stands above numbers in a row of data too. */
    public static boolean marksMissingValue(String cell) {
        return MISSING.matcher(cell).matches();
    }

    /**
     * Tells a header from a first row of data where every column is text, which the engine never does: the names differ,
     * none comes again in its column, and one is plainly unlike what stands below it.
     */
    public static boolean isPlain(List<String> names, List<List<String>> below) {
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
