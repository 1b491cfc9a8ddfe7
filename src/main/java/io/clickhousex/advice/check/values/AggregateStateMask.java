package io.clickhousex.advice.check.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.clickhouse.rows.PlainCells;
import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.clickhouse.rows.RowSink;
import java.util.BitSet;
import java.util.List;

/** Shows a placeholder for each aggregate state, whose bytes are long and tell a reader nothing. */
public final class AggregateStateMask implements RowSink {
    static final String PLACEHOLDER = "<state>";
    private static final byte[] PLACEHOLDER_BYTES = PLACEHOLDER.getBytes(UTF_8);

    private final RowSink sink;
    private final BitSet hidden;
    private int column;

    public AggregateStateMask(RowSink sink) {
        this(sink, new BitSet());
    }

    private AggregateStateMask(RowSink sink, BitSet hidden) {
        this.sink = sink;
        this.hidden = hidden;
    }

    static boolean holdsState(ResultColumn column) {
        return column.dataType().contains("AggregateFunction");
    }

    @Override
    public void columns(List<ResultColumn> columns) {
        column = 0;
        for (int i = 0; i < columns.size(); i++) {
            hidden.set(i, holdsState(columns.get(i)));
        }
        sink.columns(columns);
    }

    @Override
    public void part(byte[] bytes, int from, int to) {
        if (!hidden.get(column)) {
            sink.part(bytes, from, to);
        }
    }

    @Override
    public void cell(byte[] bytes, int from, int to) {
        if (hidden.get(column++)) {
            sink.cell(PLACEHOLDER_BYTES, 0, PLACEHOLDER_BYTES.length);
        } else {
            sink.cell(bytes, from, to);
        }
    }

    @Override
    public void nullCell() {
        column++;
        sink.nullCell();
    }

    @Override
    public boolean endRow() {
        column = 0;
        return sink.endRow();
    }

    @Override
    public int cells(PlainCells run) {
        if (!hidden.isEmpty()) {
            return RowSink.super.cells(run);
        }
        column = run.nextColumn();
        return sink.cells(run);
    }

    @Override
    public RowSink totals() {
        return new AggregateStateMask(sink.totals(), hidden);
    }
}
