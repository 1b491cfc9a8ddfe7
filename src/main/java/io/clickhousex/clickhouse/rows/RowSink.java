package io.clickhousex.clickhouse.rows;

import java.util.List;

/** Takes a result as it streams. Bytes are a value's own, need not be UTF-8, and are valid only during the call. */
public interface RowSink {
    /** Starts afresh each time, as a read may be tried again. */
    void columns(List<ResultColumn> columns);

    /** The next part of a long cell. Parts end between characters, and {@link #cell} brings the last. */
    void part(byte[] bytes, int from, int to);

    void cell(byte[] bytes, int from, int to);

    void nullCell();

    /** Returns false when there was no room for the row, which ends the result. */
    boolean endRow();

    /** Many cells at once, for a sink that can save work on them. Returns how many of the rows that end there it kept. */
    default int cells(PlainCells run) {
        int kept = 0;
        for (int cell = 0; cell < run.count(); cell++) {
            cell(run.bytes(), run.start(cell), run.end(cell));
            if (run.endsRow(cell)) {
                if (!endRow()) {
                    break;
                }
                kept++;
            }
        }
        return kept;
    }

    /** Where the {@code WITH TOTALS} row goes. Asked for at most once, after the last row. */
    RowSink totals();
}
