package io.clickhousex.results;

import io.clickhousex.clickhouse.rows.PlainCells;
import io.clickhousex.clickhouse.rows.ReadOutcome;
import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.clickhouse.rows.RowSink;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Json;
import io.clickhousex.core.UserException;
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
    public static final String FOR_THE_REST = "; select less, or use snapshot=true for the rest.";

    private static final int MAX_FLOOR = 200;
    private static final int MAX_NAME = 256;

    private static final int SMALL_BYTES = 64 << 10;
    private static final long HEAP_PER_CHAR = 24;

    /** The rest of a host's limit is for the notes. */
    private static final double HOST_SHARE = 0.92;

    private final CallContext call;
    private int maxChars;
    private long bytesSeen;
    private boolean fittedToHost;
    private String header = "";
    private int floor = MAX_FLOOR;
    private CellDecoder decoder = new CellDecoder(List.of());
    private RowBuffer row;
    private CellBudget kept;
    private int rows;
    private long cellCharsAtFloor;
    private boolean refusedRow;

    public InlineCsv(int maxChars) {
        this(maxChars, CallContext.detached());
    }

    public InlineCsv(int maxChars, CallContext call) {
        this.call = call;
        this.maxChars = maxChars;
        row = new RowBuffer(decoder, maxChars, floor);
        kept = new CellBudget(maxChars, floor);
    }

    /** Starts afresh, as a read may be tried again. */
    @Override
    public void columns(List<ResultColumn> columns) {
        // An expression without an alias is named by its whole text, with the values of its parameters.
        header = CsvFormat.header(columns.stream()
                .map(column -> new ResultColumn(
                        MiddleTruncation.middle(column.name(), MAX_NAME), column.type(), column.dataType()))
                .toList());
        if (header.length() > maxChars) {
            throw new UserException(
                    "The column names alone take " + header.length() + " characters, over query_max_chars (" + maxChars
                            + "). Select fewer columns, give them short aliases, or use snapshot=true.");
        }
        floor = floorFor(columns.size());
        decoder = new CellDecoder(columns);
        row = new RowBuffer(decoder, maxChars, floor);
        kept = new CellBudget(maxChars, floor);
        rows = 0;
        cellCharsAtFloor = 0;
        refusedRow = false;
    }

    @Override
    public void part(byte[] bytes, int from, int to) {
        reserveFor(to - from);
        row.part(bytes, from, to);
    }

    @Override
    public void cell(byte[] bytes, int from, int to) {
        reserveFor(to - from);
        row.cell(bytes, from, to);
    }

    @Override
    public void nullCell() {
        row.nullCell();
    }

    @Override
    public boolean endRow() {
        CellBudget cells = row.take();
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
        reserveFor(run.length());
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
    public RenderedResult<String> finish() {
        CellBudget totals = row.take();
        RenderedResult<String> rendered = render(totals);
        for (double share = hostShare(rendered); share > HOST_SHARE; share = hostShare(rendered)) {
            int chars = rendered.body().length() + rendered.totals().orElse("").length();
            shrinkTo((int) (Math.min(maxChars, chars) * HOST_SHARE / share * 0.99));
            rendered = render(totals);
        }
        return rendered;
    }

    /** The outcome of the read, less any rows that {@link #finish} dropped for the host. */
    public ReadOutcome shown(ReadOutcome read) {
        return rows == read.rows()
                ? read
                : new ReadOutcome(read.columns(), rows, true, read.timeZone(), read.notes(), read.rowsRead());
    }

    private double hostShare(RenderedResult<String> rendered) {
        return call.hostLimit().isKnown()
                ? call.hostLimit()
                        .shareOf(Json.write(rendered.body() + rendered.totals().orElse("")))
                : 0;
    }

    private void shrinkTo(int chars) {
        if (header.length() > chars) {
            throw new UserException(
                    "Not one row fits this host's limit on a result. Select fewer columns, or use snapshot=true.");
        }
        int columns = decoder.columnCount();
        fittedToHost = true;
        maxChars = chars;
        floor = floorFor(columns);
        while (rows > 0 && kept.charsAt(floor) > roomForCells(rows)) {
            rows -= 1 + rows / 50;
            kept = kept.slice(0, rows * columns);
            refusedRow = true;
        }
    }

    private int floorFor(int columns) {
        return Math.max(InlineCell.MIN_WIDTH, Math.min(MAX_FLOOR, (maxChars - header.length()) / columns - 4));
    }

    private void reserveFor(int bytes) {
        bytesSeen += bytes;
        if (Math.min(bytesSeen, maxChars) > SMALL_BYTES) {
            call.memory().holdAtLeast(HEAP_PER_CHAR * maxChars);
        }
    }

    private RenderedResult<String> render(CellBudget totals) {
        int columns = decoder.columnCount();
        boolean hasTotals = totals.count() > 0;
        CellBudget all = hasTotals ? kept.slice(0, kept.count()) : kept;
        all.addAll(totals);
        int width = Math.max(floor, all.widthFor(roomForCells(rows) - (hasTotals ? columns - 1 : 0)));
        StringBuilder csv = new StringBuilder(header);
        for (int i = 0; i < rows; i++) {
            all.appendRow(csv, i, columns, width).append(CsvFormat.LINE_END);
        }
        Optional<String> totalsLine = hasTotals
                ? Optional.of(
                        all.appendRow(new StringBuilder(), rows, columns, width).toString())
                : Optional.empty();
        List<String> notes = new ArrayList<>();
        sizeNote(all.anyWiderThan(width), width).ifPresent(notes::add);
        decoder.note().ifPresent(notes::add);
        return new RenderedResult<>(csv.toString(), totalsLine, List.copyOf(notes));
    }

    private long roomForCells(long rowCount) {
        return maxChars - header.length() - rowCount * (decoder.columnCount() - 1 + CsvFormat.LINE_END.length());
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
                : Optional.of("To fit " + (fittedToHost ? "this host's limit" : "query_max_chars") + ", "
                        + String.join(" and ", losses) + FOR_THE_REST);
    }
}
