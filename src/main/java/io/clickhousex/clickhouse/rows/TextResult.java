package io.clickhousex.clickhouse.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;

/** A result of one of our own queries, held whole as text. NULL reads as the empty string. */
public final class TextResult implements RowSink {
    private final List<List<String>> rows = new ArrayList<>();
    private final ByteArrayOutputStream cell = new ByteArrayOutputStream();
    private List<String> row = new ArrayList<>();

    public List<List<String>> rows() {
        return rows;
    }

    @Override
    public void columns(List<ResultColumn> columns) {
        rows.clear();
        row.clear();
        cell.reset();
    }

    @Override
    public void part(byte[] bytes, int from, int to) {
        cell.write(bytes, from, to - from);
    }

    @Override
    public void cell(byte[] bytes, int from, int to) {
        part(bytes, from, to);
        row.add(cell.toString(UTF_8));
        cell.reset();
    }

    @Override
    public void nullCell() {
        row.add("");
    }

    @Override
    public boolean endRow() {
        rows.add(row);
        row = new ArrayList<>();
        return true;
    }

    @Override
    public RowSink totals() {
        return DiscardingSink.ROWS;
    }
}
