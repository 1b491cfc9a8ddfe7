package io.clickhousex.advice.notes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.clickhouse.Column;
import io.clickhousex.clickhouse.PlainCells;
import io.clickhousex.clickhouse.RowSink;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Shows a placeholder for each aggregate state, whose bytes are long and tell a reader nothing. */
final class States implements RowSink {
    private static final String PLACEHOLDER = "<state>";
    private static final byte[] PLACEHOLDER_BYTES = PLACEHOLDER.getBytes(UTF_8);

    /** The function and its parameters. A number before them is the state's version. */
    private static final Pattern STATE = Pattern.compile("\\bAggregateFunction\\((?:\\d+, )?(\\w+)(\\([^()]*\\))?");

    private final RowSink sink;
    private final BitSet hidden;
    private int column;

    States(RowSink sink) {
        this(sink, new BitSet());
    }

    private States(RowSink sink, BitSet hidden) {
        this.sink = sink;
        this.hidden = hidden;
    }

    static boolean holdsState(Column column) {
        return column.type().contains("AggregateFunction(")
                && STATE.matcher(column.type()).find();
    }

    static Optional<String> note(List<Column> columns) {
        List<String> mends =
                columns.stream().filter(States::holdsState).map(States::mend).toList();
        return mends.isEmpty()
                ? Optional.empty()
                : Optional.of(PLACEHOLDER + " stands for a binary aggregate state; select " + Wording.some(mends)
                        + ", with GROUP BY as needed.");
    }

    private static String mend(Column column) {
        Matcher state = STATE.matcher(column.type());
        String name = Wording.identifier(column.name());
        if (!state.find()) {
            return name;
        }
        return state.start() == 0 ? merge(state) + "(" + name + ")" : merge(state) + " of the states in " + name;
    }

    /** The function that reads the first state among these types. */
    static Optional<String> mergeFor(String types) {
        Matcher state = STATE.matcher(types);
        return state.find() ? Optional.of(merge(state)) : Optional.empty();
    }

    private static String merge(Matcher state) {
        return state.group(1) + "Merge" + (state.group(2) == null ? "" : Wording.brief(state.group(2)));
    }

    @Override
    public void columns(List<Column> columns) {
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
        return new States(sink.totals(), hidden);
    }
}
