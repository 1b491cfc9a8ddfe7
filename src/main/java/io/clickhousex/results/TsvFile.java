package io.clickhousex.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.clickhouse.rows.PlainCells;
import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.core.UserException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.function.Function;

/** Streams a result to a file as ClickHouse's {@code TSVWithNames}, byte for byte as the values are. */
public final class TsvFile extends DelimitedFile {

    private boolean[] literal = {};

    /** Past {@code maxBytes} the file is worth nothing. */
    public TsvFile(FileChannel file, long maxBytes, Function<IOException, UserException> wording) {
        super(file, maxBytes, wording);
    }

    @Override
    public void columns(List<ResultColumn> columns) {
        super.columns(columns);
        literal = new boolean[columns.size()];

        for (int i = 0; i < literal.length; i++) {
            byte[] name = columns.get(i).name().getBytes(UTF_8);
            cell(name, 0, name.length);
            // These arrive in literal form, with their strings escaped already.
            literal[i] = columns.get(i).dataType().is("Array", "Map", "Tuple", "Nested");
        }
        column = 0;
    }

    @Override
    public void part(byte[] bytes, int from, int to) {
        if (isOverLimit()) {
            return;
        }
        int plainFrom = from;
        for (int i = from; i < to && !literal[column]; i++) {
            char letter = escape(bytes[i]);
            if (letter != 0) {
                out.put(bytes, plainFrom, i);
                out.put('\\');
                out.put(letter);
                plainFrom = i + 1;
            }
        }
        out.put(bytes, plainFrom, to);
    }

    @Override
    public void cell(byte[] bytes, int from, int to) {
        part(bytes, from, to);
        endCell();
    }

    @Override
    public void nullCell() {
        out.put('\\');
        out.put('N');
        endCell();
    }

    @Override
    public boolean endRow() {
        column = 0;
        return !isOverLimit();
    }

    @Override
    public int cells(PlainCells run) {
        if (out.size() + run.length() > maxBytes) {
            return super.cells(run);
        }
        out.put(run.bytes(), run.start(0), run.start(0) + run.length());
        column = run.nextColumn();
        return run.rowEnds();
    }

    private void endCell() {
        out.put(++column == literal.length ? '\n' : '\t');
    }

    private static char escape(byte value) {
        return switch (value) {
            case '\\' -> '\\';
            case '\t' -> 't';
            case '\n' -> 'n';
            case '\r' -> 'r';
            case 0 -> '0';
            default -> 0;
        };
    }
}
