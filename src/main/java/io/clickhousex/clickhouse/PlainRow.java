package io.clickhousex.clickhouse;

/**
 * A row that needs no decoding and no quoting: printable ASCII without a backslash, comma or double quote. Most rows
 * are such, and a sink may take them in one copy. One tab parts two cells. Valid only during the call that passes it.
 */
public final class PlainRow {
    public static final int MAX_BYTES = TsvReader.PART_BYTES;

    private final int[] ends;
    private byte[] bytes = {};
    private int from;

    PlainRow(int columns) {
        ends = new int[columns];
    }

    public byte[] bytes() {
        return bytes;
    }

    public int columns() {
        return ends.length;
    }

    public int start(int column) {
        return column == 0 ? from : ends[column - 1] + 1;
    }

    public int end(int column) {
        return ends[column];
    }

    /** Where its line feed is. */
    public int end() {
        return ends[ends.length - 1];
    }

    /** Whether such a row, whole and not empty, starts at {@code start}. If so, this is now that row. */
    boolean findAt(byte[] buffer, int start, int limit) {
        int column = 0;
        int last = Math.min(limit, start + MAX_BYTES);
        for (int i = start; i < last; i++) {
            byte next = buffer[i];
            // Bytes are signed, so those past ASCII are below the comma too.
            if (next > ',' && next != '\\') {
                continue;
            }
            if (next == '\t' && column < ends.length - 1) {
                ends[column++] = i;
            } else if (next == '\n') {
                ends[column] = i;
                bytes = buffer;
                from = start;
                return column == ends.length - 1 && i > start;
            } else if (next < ' ' || next == ',' || next == '"' || next == '\\') {
                return false;
            }
        }
        return false;
    }
}
