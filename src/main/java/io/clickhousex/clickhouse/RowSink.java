package io.clickhousex.clickhouse;

import java.util.List;

/** Takes a result as it streams. Bytes are a value's own, need not be UTF-8, and are valid only during the call. */
public interface RowSink {
    void columns(List<Column> columns);

    /** The next part of a long cell. Parts end between characters, and {@link #cell} brings the last. */
    void part(byte[] bytes, int from, int to);

    void cell(byte[] bytes, int from, int to);

    void nullCell();

    /** Returns false when there was no room for the row, which ends the result. */
    boolean endRow();

    /** A whole row at once, for a sink that can save work on it. Returns as {@link #endRow} does. */
    default boolean row(PlainRow row) {
        for (int column = 0; column < row.columns(); column++) {
            cell(row.bytes(), row.start(column), row.end(column));
        }
        return endRow();
    }

    /** Where the {@code WITH TOTALS} row goes. Asked for at most once, after the last row. */
    RowSink totals();
}
