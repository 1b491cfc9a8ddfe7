package io.clickhousex.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.clickhousex.clickhouse.rows.PlainCells;
import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.core.UserException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.function.Function;

/** Streams a result to a file as CSV with no cell cut. The row that would pass the byte limit is taken back. */
public class CsvFile extends DelimitedFile {
    private static final long NO_LONG_CELL = -1;

    private long rowStart;
    private long longCellStart = NO_LONG_CELL;
    private boolean longCellHasSyntax;
    private boolean refusedRow;

    public CsvFile(FileChannel file, long maxBytes, Function<IOException, UserException> wording) {
        super(file, maxBytes, wording);
    }

    @Override
    public void columns(List<ResultColumn> columns) {
        super.columns(columns);
        longCellStart = NO_LONG_CELL;
        refusedRow = false;

        put(CsvFormat.header(columns));
        rowStart = out.size();
    }

    /** Only the end of a long cell tells whether it needs quotes, so it starts with one. */
    @Override
    public void part(byte[] bytes, int from, int to) {
        if (longCellStart == NO_LONG_CELL) {
            separate();
            longCellStart = out.size();
            longCellHasSyntax = false;
            out.put('"');
        }
        if (isOverLimit()) {
            return;
        }
        if (isPlain(bytes, from, to)) {
            out.put(bytes, from, to);
        } else {
            String text = decoder.decode(column, bytes, from, to);
            longCellHasSyntax |= CsvFormat.hasSyntax(text);
            byte[] quoted = CsvFormat.quoted(text).getBytes(UTF_8);
            out.put(quoted, 1, quoted.length - 1);
        }
    }

    @Override
    public void cell(byte[] bytes, int from, int to) {
        if (longCellStart != NO_LONG_CELL) {
            part(bytes, from, to);
            endLongCell();
        } else {
            separate();
            putField(bytes, from, to);
        }
        column++;
    }

    @Override
    public void nullCell() {
        separate();
        out.put('\\');
        out.put('N');
        column++;
    }

    @Override
    public boolean endRow() {
        out.put('\r');
        out.put('\n');
        column = 0;
        refusedRow = isOverLimit();
        decoder.endRow(!refusedRow);
        if (refusedRow) {
            out.truncate(rowStart);
        }
        rowStart = out.size();
        return !refusedRow;
    }

    @Override
    public int cells(PlainCells run) {
        int mostBytes = 1 + run.length() + run.rowEnds();
        if (out.size() + mostBytes > maxBytes) {
            return super.cells(run);
        }
        separate();
        out.putAsCsv(run);
        column = run.nextColumn();
        if (run.rowEnds() > 0) {
            decoder.endRow(true);
            int ofNextRow = run.end(run.count() - 1) - run.start(run.count() - column);
            rowStart = out.size() - (column == 0 ? 0 : ofNextRow);
        }
        return run.rowEnds();
    }

    public boolean reachedLimit() {
        return refusedRow;
    }

    /** Only a field whose bytes must change, or that could pass for NULL or for no row, is made into text. */
    private void putField(byte[] bytes, int from, int to) {
        boolean changes = from == to ? decoder.columnCount() == 1 : bytes[from] == '\\';
        boolean needsQuotes = false;
        boolean isAscii = true;
        for (int i = from; i < to; i++) {
            byte next = bytes[i];
            if (next <= ',') {
                isAscii &= next >= 0;
                needsQuotes |= next == ',' || next == '\n' || next == '\r';
                changes |= next == '"';
            }
        }
        if (changes || !(isAscii || Utf8.isWellFormed(bytes, from, to - from))) {
            put(CsvFormat.field(decoder.decode(column, bytes, from, to), decoder.columnCount() == 1));
        } else if (needsQuotes) {
            out.put('"');
            out.put(bytes, from, to);
            out.put('"');
        } else {
            out.put(bytes, from, to);
        }
    }

    private void endLongCell() {
        if (longCellHasSyntax) {
            out.put('"');
        } else if (!isOverLimit()) {
            out.remove(longCellStart);
        }
        longCellStart = NO_LONG_CELL;
    }

    private void separate() {
        if (column > 0) {
            out.put(',');
        }
    }

    private void put(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        out.put(bytes, 0, bytes.length);
    }

    /** ASCII that CSV gives no meaning. Bytes are signed, so one comparison clears most of them. */
    private static boolean isPlain(byte[] bytes, int from, int to) {
        for (int i = from; i < to; i++) {
            byte next = bytes[i];
            if (next <= ',' && (next < 0 || next == ',' || next == '"' || next == '\n' || next == '\r')) {
                return false;
            }
        }
        return true;
    }
}
