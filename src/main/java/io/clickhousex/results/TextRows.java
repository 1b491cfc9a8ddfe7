package io.clickhousex.results;

import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.clickhouse.rows.RowSink;
import io.clickhousex.core.MemoryBudget;
import io.clickhousex.core.UserException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hands a result on row by row as text, for formats that cannot take a cell in parts. */
public final class TextRows implements RowSink {
    public interface Listener {
        /** Starts afresh each time, as a read may be tried again. */
        void columns(List<ResultColumn> columns);

        /** The list is used again. Returns false when there was no room for the row, which ends the result. */
        boolean row(List<@Nullable String> cells);

        /** Takes the {@code WITH TOTALS} row, which otherwise becomes a line of CSV. */
        default Optional<Listener> totals() {
            return Optional.empty();
        }

        /** Whether rows stay in memory until the reply has been written. */
        default boolean keepsRows() {
            return false;
        }

        /** Ends a file, after its last row. */
        default void finish() throws IOException {}
    }

    private static final int SMALL_ROW_BYTES = 128 << 10;
    private static final int HEAP_PER_BYTE = 8;

    /** A row's size is known only at its end, and a call that holds memory cannot wait for more. */
    private static final int EXPECTED_LARGE_ROW_BYTES = 8 << 20;

    /** A row is held as parts, as a string and encoded, at up to two bytes a character. */
    private final long maxRowBytes = Runtime.getRuntime().maxMemory() / 16;

    private final Listener listener;
    private final MemoryBudget.Lease memory;
    private final List<@Nullable String> row = new ArrayList<>();
    private List<ResultColumn> columns = List.of();
    private StringBuilder parts = new StringBuilder();
    private CellDecoder decoder = new CellDecoder(List.of());
    private TotalsLine totals = new TotalsLine(decoder);
    private long rowBytes;

    public TextRows(Listener listener, MemoryBudget.Lease memory) {
        this.memory = memory;
        this.listener = listener;
    }

    @Override
    public void columns(List<ResultColumn> columns) {
        this.columns = columns;
        decoder = new CellDecoder(columns);
        totals = new TotalsLine(decoder);
        parts.setLength(0);
        startRow();
        listener.columns(columns);
    }

    @Override
    public void part(byte[] bytes, int from, int to) {
        parts.append(decode(bytes, from, to));
    }

    @Override
    public void cell(byte[] bytes, int from, int to) {
        String text = decode(bytes, from, to);
        if (!parts.isEmpty()) {
            text = parts.append(text).toString();
            parts = new StringBuilder();
        }
        row.add(text);
    }

    @Override
    public void nullCell() {
        row.add(null);
    }

    @Override
    public boolean endRow() {
        boolean kept = listener.row(row);
        decoder.endRow(kept);
        startRow();
        return kept;
    }

    @Override
    public RowSink totals() {
        Optional<TextRows> own = listener.totals().map(taker -> new TextRows(taker, memory));
        own.ifPresent(rows -> rows.columns(columns));
        return own.isPresent() ? own.get() : totals.sink();
    }

    /** Call once, after the read has succeeded. */
    public <T> RenderedResult<T> finish(T body) {
        return totals.finish(body);
    }

    private void startRow() {
        row.clear();
        if (!listener.keepsRows()) {
            memory.release();
        }
        rowBytes = 0;
    }

    private String decode(byte[] bytes, int from, int to) {
        rowBytes += to - from;
        if (rowBytes > maxRowBytes) {
            throw new UserException(
                    "A row is too large for this server's memory. Shorten its cells, or raise Java's -Xmx.");
        }
        if (rowBytes > SMALL_ROW_BYTES) {
            memory.holdAtLeast(HEAP_PER_BYTE * Math.max(rowBytes, Math.min(maxRowBytes, EXPECTED_LARGE_ROW_BYTES)));
        }
        return decoder.decode(row.size(), bytes, from, to);
    }
}
