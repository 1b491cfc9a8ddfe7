package io.clickhousex.results;

import io.clickhousex.clickhouse.Column;
import io.clickhousex.clickhouse.PlainCells;
import io.clickhousex.clickhouse.RowSink;
import io.clickhousex.core.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A result as CSV within a budget of characters. The longest cells are cut first, down to a floor that keeps them
 * useful; then rows are refused.
 *
 * <p>Totals arrive after the rows have been counted, so they take their room from cells above the floor. Where there
 * is none to take, the totals line passes the budget, which is better than cutting every key and number.
 */
public final class InlineCsv implements RowSink {
    private static final int MAX_FLOOR = 200;

    private final int maxChars;
    private String header = "";
    private int floor = MAX_FLOOR;
    private CellDecoder decoder = new CellDecoder(List.of());
    private RowBuffer row;
    private Cells kept;
    private int rows;
    private long cellCharsAtFloor;
    private boolean refusedRow;

    public InlineCsv(int maxChars) {
        this.maxChars = maxChars;
        row = new RowBuffer(decoder, maxChars, floor);
        kept = new Cells(maxChars, floor);
    }

    /** Starts afresh, as a read may be tried again before its first row is whole. */
    @Override
    public void columns(List<Column> columns) {
        header = Csv.header(columns);
        if (header.length() > maxChars) {
            throw new Failure("The column names alone take " + header.length() + " characters, over query_max_chars ("
                    + maxChars + "). Select fewer columns, give them short aliases, or use snapshot=true.");
        }
        floor = Math.max(Cell.MIN_WIDTH, Math.min(MAX_FLOOR, (maxChars - header.length()) / columns.size() - 4));
        decoder = new CellDecoder(columns);
        row = new RowBuffer(decoder, maxChars, floor);
        kept = new Cells(maxChars, floor);
        rows = 0;
        cellCharsAtFloor = 0;
        refusedRow = false;
    }

    @Override
    public void part(byte[] bytes, int from, int to) {
        row.part(bytes, from, to);
    }

    @Override
    public void cell(byte[] bytes, int from, int to) {
        row.cell(bytes, from, to);
    }

    @Override
    public void nullCell() {
        row.nullCell();
    }

    @Override
    public boolean endRow() {
        Cells cells = row.take();
        long withRow = cellCharsAtFloor + cells.charsAt(floor);
        refusedRow = withRow > roomForCells(rows + 1);
        decoder.endRow(!refusedRow);
        if (!refusedRow) {
            kept.addAll(cells);
            cellCharsAtFloor = withRow;
            rows++;
        }
        return !refusedRow;
    }

    @Override
    public int cells(PlainCells run) {
        int before = rows;
        for (int cell = 0; cell < run.count(); cell++) {
            row.plainCell(run.bytes(), run.start(cell), run.end(cell));
            if (run.endsRow(cell) && !endRow()) {
                break;
            }
        }
        return rows - before;
    }

    @Override
    public RowSink totals() {
        return row;
    }

    /** Call once, after the read has succeeded. */
    public Rendered<String> finish() {
        int columns = decoder.columnCount();
        Cells totals = row.take();
        boolean hasTotals = totals.count() > 0;
        kept.addAll(totals);
        int width = Math.max(floor, kept.widthFor(roomForCells(rows) - (hasTotals ? columns - 1 : 0)));
        StringBuilder csv = new StringBuilder(header);
        for (int i = 0; i < rows; i++) {
            kept.appendRow(csv, i, columns, width).append(Csv.LINE_END);
        }
        Optional<String> totalsLine = hasTotals
                ? Optional.of(kept.appendRow(new StringBuilder(), rows, columns, width)
                        .toString())
                : Optional.empty();
        List<String> notes = new ArrayList<>();
        sizeNote(kept.anyWiderThan(width), width).ifPresent(notes::add);
        decoder.note().ifPresent(notes::add);
        return new Rendered<>(csv.toString(), totalsLine, List.copyOf(notes));
    }

    private long roomForCells(long rowCount) {
        return maxChars - header.length() - rowCount * (decoder.columnCount() - 1 + Csv.LINE_END.length());
    }

    private Optional<String> sizeNote(boolean cutCells, int width) {
        List<String> losses = new ArrayList<>();
        if (cutCells) {
            losses.add("cells were cut to " + width + " characters");
        }
        if (refusedRow) {
            losses.add("the last rows were dropped");
        }
        return losses.isEmpty()
                ? Optional.empty()
                : Optional.of("To fit query_max_chars, " + String.join(" and ", losses)
                        + "; select less, or use snapshot=true for the rest.");
    }
}
