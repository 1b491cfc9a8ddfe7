package io.clickhousex.clickhouse.rows;

import java.util.List;

/** The sink for rows that nobody wants. */
public enum DiscardingSink implements RowSink {
    ROWS;

    @Override
    public void columns(List<ResultColumn> columns) {}

    @Override
    public void part(byte[] bytes, int from, int to) {}

    @Override
    public void cell(byte[] bytes, int from, int to) {}

    @Override
    public void nullCell() {}

    @Override
    public boolean endRow() {
        return true;
    }

    @Override
    public RowSink totals() {
        return this;
    }
}
