package io.clickhousex.clickhouse.rows;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * A run of cells that need no decoding and no quoting: printable ASCII without a backslash, comma or double quote. Most
 * cells are such, and a sink may copy them in bulk. A run can start and end within a row. One tab or line feed follows
 * each cell, and no row is empty. Valid only during the call that passes it.
 */
public final class PlainCells {
    public static final int MAX_BYTES = TsvReader.PART_BYTES;
    private static final int MAX_CELLS = 1_024;

    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101010101010101L;
    private static final long TOP_BITS = 0x8080808080808080L;

    private final int columns;

    /** Where each cell starts, and last where the next one would. */
    private final int[] starts = new int[MAX_CELLS + 1];

    private byte[] bytes = {};
    private int firstColumn;
    private int count;
    private int rowEnds;

    PlainCells(int columns) {
        this.columns = columns;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int count() {
        return count;
    }

    public int start(int cell) {
        return starts[cell];
    }

    /** Where its tab or line feed is. */
    public int end(int cell) {
        return starts[cell + 1] - 1;
    }

    /** With every tab and line feed. */
    public int length() {
        return starts[count] - starts[0];
    }

    /** How many rows end in this run. */
    public int rowEnds() {
        return rowEnds;
    }

    public int columns() {
        return columns;
    }

    /** That of the cell after the run. */
    public int nextColumn() {
        return firstColumn + count - rowEnds * columns;
    }

    /** The cell that ends the first row, which may lie past the run. */
    public int firstRowEnd() {
        return columns - 1 - firstColumn;
    }

    public boolean endsRow(int cell) {
        return bytes[end(cell)] == '\n';
    }

    /** Whether a run starts at {@code from}, which is in {@code column}. If so, this is now that run. */
    boolean findAt(byte[] buffer, int from, int limit, int column, long maxRows) {
        int[] found = starts;
        int width = columns;
        int maxCells = (int) Math.min(MAX_CELLS, Math.min(MAX_CELLS, maxRows) * width - column);
        int lastWord = Math.min(limit, from + MAX_BYTES) - Long.BYTES;
        int cells = 0;
        int rows = 0;
        int lastOfRow = width - column - 1;
        found[0] = from;
        for (int i = from; i <= lastWord; ) {
            long stops = stops((long) WORD.get(buffer, i));
            if (stops == 0) {
                i += Long.BYTES;
                continue;
            }
            i += lowestByte(stops);
            if (cells != lastOfRow) {
                if (buffer[i] != '\t') {
                    break;
                }
            } else if (buffer[i] == '\n' && (width > 1 || i > found[cells])) {
                lastOfRow += width;
                rows++;
            } else {
                break;
            }
            found[++cells] = ++i;
            if (cells == maxCells) {
                break;
            }
        }
        bytes = buffer;
        firstColumn = column;
        count = cells;
        rowEnds = rows;
        return cells > 0;
    }

    /**
     * Sets the top bit of the lowest byte that is not plain, and of none below it. A subtraction sets that bit in a byte
     * that was smaller. The parts are small enough to be inlined.
     */
    private static long stops(long word) {
        return (controlsAndQuotes(word) | commas(word) | backslashes(word) | word) & TOP_BITS;
    }

    /** Flipping bit 1 puts the double quote right above the control characters, and below the space. */
    private static long controlsAndQuotes(long word) {
        return (word ^ (EACH_BYTE * 2)) - EACH_BYTE * (' ' + 1);
    }

    private static long commas(long word) {
        return (word ^ (EACH_BYTE * ',')) - EACH_BYTE;
    }

    private static long backslashes(long word) {
        return (word ^ (EACH_BYTE * '\\')) - EACH_BYTE;
    }

    /** By a multiplication, as the quick compiler that {@code setup} chooses counts trailing zeros slowly. */
    private static int lowestByte(long topBits) {
        return (int) ((((topBits & -topBits) >>> 7) * 0x0001020304050607L) >>> 56);
    }
}
