package io.clickhousex.catalog.files.workbook;

import java.util.List;

/**
 * A row that is not empty.
 *
 * @param number as Excel shows it
 */
record SheetRow(int number, List<SheetCell> cells) {
    SheetCell at(int column) {
        return column < cells.size() ? cells.get(column) : SheetCell.EMPTY;
    }

    List<SheetCell> values() {
        return cells.stream().filter(SheetCell::hasValue).toList();
    }

    int width() {
        return values().size();
    }

    /** The index of its first value. */
    int start() {
        return (int) cells.stream().takeWhile(cell -> !cell.hasValue()).count();
    }

    /** Text that could name columns, which a code such as 08001 could not. */
    boolean isAllWords() {
        return values().stream().allMatch(SheetCell::isText)
                && values().stream().anyMatch(cell -> !cell.text().matches("[\\d:.+ -]+"));
    }
}
