package io.clickhousex.results;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.clickhouse.rows.RowSink;
import java.util.List;

/** Gathers one row, and keeps only the ends of a cell that is longer than the budget. */
final class RowBuffer implements RowSink {
    private final CellDecoder decoder;
    private final int budget;
    private final int floor;
    private final StringBuilder ends = new StringBuilder();
    private CellBudget cells;
    private long length;
    private long quotes;
    private boolean hasSyntax;

    RowBuffer(CellDecoder decoder, int budget, int floor) {
        this.decoder = decoder;
        this.budget = budget;
        this.floor = floor;
        cells = new CellBudget(budget, floor);
    }

    /** The cells so far. The next cell starts a new row. */
    CellBudget take() {
        CellBudget row = cells;
        cells = new CellBudget(budget, floor);
        return row;
    }

    /** One that needs no decoding and no quotes. */
    void plainCell(byte[] bytes, int from, int to) {
        cells.add(new InlineCell(new String(bytes, from, to - from, ISO_8859_1), to - from, to - from, false));
    }

    @Override
    public void columns(List<ResultColumn> columns) {}

    @Override
    public void part(byte[] bytes, int from, int to) {
        ends.append(measured(bytes, from, to));
        int end = InlineCell.endChars(Math.max(budget, floor));
        if (ends.length() > 3 * end) {
            ends.delete(end, ends.length() - end);
        }
    }

    @Override
    public void cell(byte[] bytes, int from, int to) {
        String text = measured(bytes, from, to);
        if (!ends.isEmpty()) {
            text = ends.append(text).toString();
        }
        boolean quoted = hasSyntax || CsvFormat.needsQuotes(text, decoder.columnCount() == 1);
        cells.add(new InlineCell(text, length, quoted ? length + quotes + 2 : length, quoted));
        ends.setLength(0);
        length = 0;
        quotes = 0;
        hasSyntax = false;
    }

    @Override
    public void nullCell() {
        cells.add(InlineCell.NULL);
    }

    @Override
    public boolean endRow() {
        decoder.endRow(true);
        return true;
    }

    @Override
    public RowSink totals() {
        return this;
    }

    private String measured(byte[] bytes, int from, int to) {
        String text = decoder.decode(cells.count(), bytes, from, to);
        length += text.length();
        hasSyntax |= CsvFormat.hasSyntax(text);
        for (int quote = text.indexOf('"'); quote >= 0; quote = text.indexOf('"', quote + 1)) {
            quotes++;
        }
        return text;
    }
}
