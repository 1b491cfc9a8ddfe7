package io.clickhousex.catalog.files.layout;

import static io.clickhousex.catalog.files.layout.DelimitedLayout.VALUE;
import static io.clickhousex.catalog.files.layout.DelimitedLayout.filled;

import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Finds the header below a title, which may be longer than the table, or as wide if it holds a delimiter. */
public record HeaderSearch(DelimitedLayout layout) {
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
                                        || TextHeader.isUsualName(cells(header).get(column)))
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
        return cells(row).stream().noneMatch(TextHeader::marksMissingValue)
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
}
