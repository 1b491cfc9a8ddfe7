package io.clickhousex.results;

import java.util.ArrayList;
import java.util.List;

/** Cells that share a budget, row after row. Their memory follows the budget, whatever their lengths. */
final class CellBudget {
    private final List<InlineCell> cells = new ArrayList<>();
    private final int budget;
    private final int floor;
    private long heldChars;
    private long widest;
    private long allWidths;
    private long shedAt;

    /** No cell loses what it needs to be shown {@code floor} wide. */
    CellBudget(int budget, int floor) {
        this.budget = budget;
        this.floor = floor;
        shedAt = 2L * budget;
    }

    int count() {
        return cells.size();
    }

    void add(InlineCell cell) {
        cells.add(cell);
        widest = Math.max(widest, cell.width());
        allWidths += cell.width();
        heldChars += cell.ends().length();
        if (heldChars > shedAt) {
            shed();
        }
    }

    void addAll(CellBudget others) {
        for (InlineCell cell : others.cells) {
            add(cell);
        }
    }

    /** The cells from one place up to another. */
    CellBudget slice(int from, int to) {
        CellBudget slice = new CellBudget(budget, floor);
        cells.subList(from, to).forEach(slice::add);
        return slice;
    }

    /** Without commas and line ends. */
    long charsAt(int maxWidth) {
        if (!anyWiderThan(maxWidth)) {
            return allWidths;
        }
        long chars = 0;
        for (InlineCell cell : cells) {
            chars += Math.min(cell.width(), maxWidth);
        }
        return chars;
    }

    boolean anyWiderThan(int maxWidth) {
        return widest > maxWidth;
    }

    /** The greatest width at which all fit in {@code room}, so that only the longest are cut. */
    int widthFor(long room) {
        if (charsAt(budget) <= room) {
            return Math.max(budget, InlineCell.MIN_WIDTH);
        }
        int fits = InlineCell.MIN_WIDTH;
        int tooWide = budget;
        while (tooWide - fits > 1) {
            int middle = (fits + tooWide) >>> 1;
            if (charsAt(middle) <= room) {
                fits = middle;
            } else {
                tooWide = middle;
            }
        }
        return fits;
    }

    /** Without the line end. */
    StringBuilder appendRow(StringBuilder csv, int row, int columns, int maxWidth) {
        for (int column = 0; column < columns; column++) {
            if (column > 0) {
                csv.append(',');
            }
            csv.append(cells.get(row * columns + column).field(maxWidth, columns == 1));
        }
        return csv;
    }

    /** More cells can only narrow the width, so what it hides now will never be shown. */
    private void shed() {
        int maxWidth = Math.max(floor, widthFor(budget));
        cells.replaceAll(cell -> cell.keepingEnoughFor(maxWidth));
        heldChars = cells.stream().mapToLong(cell -> cell.ends().length()).sum();
        shedAt = 2 * Math.max(heldChars, budget);
    }
}
