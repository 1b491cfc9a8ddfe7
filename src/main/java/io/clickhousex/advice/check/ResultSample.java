package io.clickhousex.advice.check;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.clickhouse.rows.PlainCells;
import io.clickhousex.clickhouse.rows.ReadOutcome;
import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.clickhouse.rows.RowSink;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the first rows of a result as text while it streams to its sink, so that checks can look at them. */
public final class ResultSample implements RowSink {
    private static final int MAX_ROWS = 500;
    private static final int MAX_BYTES = 64 << 10;

    private final RowSink sink;
    private final List<List<@Nullable String>> rows = new ArrayList<>();
    private final ByteArrayOutputStream cell = new ByteArrayOutputStream();
    private List<@Nullable String> row = new ArrayList<>();
    private long bytes;
    private @Nullable ReadOutcome outcome;
    private Duration time = Duration.ZERO;

    private ResultSample(RowSink sink) {
        this.sink = sink;
    }

    public static ResultSample of(RowSink sink, Function<RowSink, ReadOutcome> read) {
        ResultSample sample = new ResultSample(sink);
        long start = System.nanoTime();
        sample.outcome = read.apply(sample);
        sample.time = Duration.ofNanos(System.nanoTime() - start);
        return sample;
    }

    public ReadOutcome outcome() {
        return Objects.requireNonNull(outcome);
    }

    public Duration time() {
        return time;
    }

    public List<List<@Nullable String>> rows() {
        return rows;
    }

    /** Those of one column that are not NULL. */
    public List<String> values(int column) {
        return rows.stream()
                .flatMap(cells -> Stream.ofNullable(cells.get(column)))
                .toList();
    }

    /** The same for each column. */
    public Stream<List<String>> valuesByColumn() {
        return IntStream.range(0, outcome().columns().size()).mapToObj(this::values);
    }

    /** Whether these are all the rows that the query has. */
    public boolean isComplete() {
        return !outcome().truncated() && rows.size() == outcome().rows();
    }

    @Override
    public void columns(List<ResultColumn> columns) {
        rows.clear();
        row.clear();
        cell.reset();
        bytes = 0;
        sink.columns(columns);
    }

    @Override
    public void part(byte[] part, int from, int to) {
        keep(part, from, to);
        sink.part(part, from, to);
    }

    @Override
    public void cell(byte[] part, int from, int to) {
        keep(part, from, to);
        if (!isFull()) {
            row.add(cell.toString(UTF_8));
            cell.reset();
        }
        sink.cell(part, from, to);
    }

    @Override
    public void nullCell() {
        if (!isFull()) {
            row.add(null);
        }
        sink.nullCell();
    }

    @Override
    public boolean endRow() {
        keepRow();
        return sink.endRow();
    }

    @Override
    public int cells(PlainCells run) {
        for (int i = 0; i < run.count() && !isFull(); i++) {
            int length = run.end(i) - run.start(i);
            bytes += length + 1;
            row.add(new String(run.bytes(), run.start(i), length, ISO_8859_1));
            if (run.endsRow(i)) {
                keepRow();
            }
        }
        return sink.cells(run);
    }

    @Override
    public RowSink totals() {
        return sink.totals();
    }

    private void keep(byte[] part, int from, int to) {
        bytes += to - from + 1;
        if (!isFull()) {
            cell.write(part, from, to - from);
        }
    }

    private void keepRow() {
        if (!isFull()) {
            rows.add(row);
            row = new ArrayList<>();
        }
    }

    private boolean isFull() {
        return rows.size() == MAX_ROWS || bytes > MAX_BYTES;
    }
}
