package io.clickhousex.clickhouse.rows;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads {@code TabSeparatedWithNamesAndTypes} row by row, in memory that does not grow with a cell. */
public final class TsvReader {
    public static final int PART_BYTES = 64 << 10;

    /** The bytes are not this format. Usually an error message has taken their place. */
    public static final class Malformed extends IOException {}

    private final InputStream in;
    private byte[] buffer = new byte[4 << 10];
    private int position;
    private int limit;
    private boolean ended;
    private boolean[] textColumns = {};
    private PlainCells plain = new PlainCells(1);

    /** Whether the cell being read is an array, map or tuple with strings, whose escapes belong to its text. */
    private boolean literal;

    public TsvReader(InputStream in) {
        this.in = in;
    }

    public List<ResultColumn> readHeader() throws IOException {
        List<String> names = readHeaderLine();
        List<String> types = readHeaderLine();
        if (names.size() != types.size()) {
            throw new Malformed();
        }
        List<ResultColumn> columns = new ArrayList<>();
        textColumns = new boolean[names.size()];
        plain = new PlainCells(names.size());
        for (int i = 0; i < names.size(); i++) {
            columns.add(new ResultColumn(names.get(i), types.get(i)));
            textColumns[i] = columns.get(i).isText();
        }
        return columns;
    }

    public boolean hasLine() throws IOException {
        return position < limit || fill();
    }

    /** Call after {@link #hasLine}. */
    public boolean atEmptyLine() {
        return buffer[position] == '\n';
    }

    public void skipEmptyLine() {
        position++;
    }

    /** What follows the empty line ahead. */
    public enum Ahead {
        ONE_LINE,
        OTHER,
        TOO_FAR
    }

    public Ahead peekPastEmptyLine(int maxBytes) throws IOException {
        for (int offset = 1; offset < maxBytes; offset++) {
            if (position + offset == limit && !fill()) {
                return Ahead.OTHER;
            }
            if (buffer[position + offset] == '\n') {
                return position + offset + 1 == limit && !fill() ? Ahead.ONE_LINE : Ahead.OTHER;
            }
        }
        return Ahead.TOO_FAR;
    }

    /** How many rows the sink kept, and whether it then refused one. Any rows read after that are dropped. */
    public record Progress(long kept, boolean refused) {}

    /** Returns whether the sink kept the row. */
    public boolean readRow(RowSink sink) throws IOException {
        return !readRows(sink, 1).refused();
    }

    /** Feeds the rest of a result without totals to the sink, and returns how many rows it kept. */
    public long readAll(RowSink sink) throws IOException {
        sink.columns(readHeader());
        long rows = 0;
        while (hasLine() && readRow(sink)) {
            rows++;
        }
        return rows;
    }

    /** Reads at least one row, and stops at the end of one. Only the first can be an empty line. */
    public Progress readRows(RowSink sink, long maxRows) throws IOException {
        long ended = 0;
        long kept = 0;
        int column = 0;
        do {
            if (plain.findAt(buffer, position, limit, column, maxRows - ended)) {
                position += plain.length();
                column = plain.nextColumn();
                ended += plain.rowEnds();
                kept += sink.cells(plain);
            } else {
                column = readColumn(sink, column);
                if (column == 0) {
                    ended++;
                    kept += sink.endRow() ? 1 : 0;
                }
            }
        } while (column > 0 && kept == ended);
        while (column > 0) {
            column = readColumn(DiscardingSink.ROWS, column);
        }
        return new Progress(kept, kept < ended);
    }

    /** Returns the next column. */
    private int readColumn(RowSink sink, int column) throws IOException {
        boolean isLast = column == textColumns.length - 1;
        if (readCell(sink, textColumns[column]) != (isLast ? '\n' : '\t')) {
            throw new Malformed();
        }
        return isLast ? 0 : column + 1;
    }

    private List<String> readHeaderLine() throws IOException {
        TextResult line = new TextResult();
        byte end;
        do {
            end = readCell(line, true);
        } while (end == '\t');
        line.endRow();
        return line.rows().get(0);
    }

    /** Returns the tab or line feed that ends the cell. */
    private byte readCell(RowSink sink, boolean text) throws IOException {
        literal = false;
        boolean whole = true;
        boolean escapes = false;
        int length = 0;
        while (true) {
            byte[] bytes = buffer;
            int from = position;
            // Looking ahead can leave far more than a part in the buffer.
            int end = Math.min(limit, from + PART_BYTES);
            for (int i = from + length; i < end; i++) {
                byte next = bytes[i];
                if (next == '\\') {
                    escapes = true;
                } else if (next == '\t' || next == '\n') {
                    position = i + 1;
                    if (escapes && whole && i - from == 2 && bytes[from] == '\\' && bytes[from + 1] == 'N') {
                        sink.nullCell();
                    } else {
                        sink.cell(bytes, from, escapes ? unescape(from, i, text) : i);
                    }
                    return next;
                } else if (next == '\r') {
                    // Data has it escaped, and the exception trailer starts with it.
                    throw new Malformed();
                }
            }
            if (end - from == PART_BYTES) {
                position = partEnd(end);
                sink.part(bytes, from, unescape(from, position, text));
                whole = false;
            }
            length = end - position;
            if (end == limit && !fill()) {
                throw new Malformed();
            }
        }
    }

    /** The last place up to {@code latest} that splits neither a character nor an escape. */
    private int partEnd(int latest) {
        int end = latest - 1;
        while (end > latest - 4 && (buffer[end] & 0xC0) == 0x80) {
            end--;
        }
        if ((buffer[end] & 0xC0) == 0x80) {
            return latest;
        }
        int backslashes = 0;
        while (end - backslashes > position && buffer[end - backslashes - 1] == '\\') {
            backslashes++;
        }
        return end - backslashes % 2;
    }

    /** Works in place, and returns the new end. An escaped value has no bare quote, so one marks a literal. */
    private int unescape(int from, int to, boolean text) {
        int written = from;
        for (int i = from; i < to && !literal; i++) {
            byte next = buffer[i];
            if (next == '\\' && i + 1 < to) {
                next = (byte) unescaped((char) buffer[++i]);
            } else if (next == '\'' && !text && written == i) {
                literal = true;
            }
            buffer[written++] = next;
        }
        return literal ? to : written;
    }

    /** What a backslash and this letter stand for, in all that ClickHouse prints. */
    public static char unescaped(char letter) {
        return switch (letter) {
            case 'b' -> '\b';
            case 'f' -> '\f';
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case '0' -> 0;
            default -> letter;
        };
    }

    /** Keeps the unread bytes and adds at least one. False at the end. */
    private boolean fill() throws IOException {
        if (ended) {
            return false;
        }
        int unread = limit - position;
        if (limit == buffer.length) {
            boolean grow = unread == buffer.length || buffer.length < PART_BYTES;
            byte[] target = grow ? Arrays.copyOf(buffer, buffer.length * 2) : buffer;
            System.arraycopy(buffer, position, target, 0, unread);
            buffer = target;
            position = 0;
            limit = unread;
        }
        int count = in.read(buffer, limit, buffer.length - limit);
        ended = count < 0;
        limit += Math.max(count, 0);
        return !ended;
    }
}
