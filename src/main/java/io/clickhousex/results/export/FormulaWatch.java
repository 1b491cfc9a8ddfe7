package io.clickhousex.results.export;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.clickhouse.rows.PlainCells;
import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.clickhouse.rows.RowSink;
import io.clickhousex.results.MiddleTruncation;
import io.clickhousex.sql.lex.DataType;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Passes a result on unchanged, and notices text that a spreadsheet would run as a formula. */
final class FormulaWatch implements RowSink {

    private static final Pattern HARMLESS = Pattern.compile("[-+]?[\\d.]*");

    /** No formula starts with a later character. The letters, which most text starts with, are all later. */
    private static final char LAST_OPENER = '@';

    private final RowSink sink;
    private final PendingFile file;
    private List<ResultColumn> columns = List.of();
    private boolean[] watched = {};
    private int[] watchedColumns = {};
    private int column;
    private boolean inCell;
    private Optional<ResultColumn> found = Optional.empty();

    FormulaWatch(RowSink sink, PendingFile file) {
        this.sink = sink;
        this.file = file;
    }

    Optional<String> note() {
        return found.map(first -> "A spreadsheet would run text in " + MiddleTruncation.middle(first.name(), 60)
                + " as a formula; export .xlsx to open it in one.");
    }

    @Override
    public void columns(List<ResultColumn> all) {
        columns = all;
        watched = new boolean[all.size()];
        inCell = false;
        for (column = 0; column < watched.length; column++) {
            byte[] name = all.get(column).name().getBytes(UTF_8);
            inspect(name, 0, name.length);
            DataType type = all.get(column).dataType();
            watched[column] = !type.isNumber() && !type.isTemporal();
        }
        watchedColumns =
                IntStream.range(0, watched.length).filter(i -> watched[i]).toArray();
        column = 0;
        sink.columns(all);
    }

    @Override
    public void part(byte[] bytes, int from, int to) {
        if (!inCell && watched[column]) {
            inspect(bytes, from, to);
        }
        inCell = true;
        sink.part(bytes, from, to);
    }

    @Override
    public void cell(byte[] bytes, int from, int to) {
        if (!inCell && watched[column]) {
            inspect(bytes, from, to);
        }
        inCell = false;
        column++;
        sink.cell(bytes, from, to);
    }

    @Override
    public void nullCell() {
        column++;
        sink.nullCell();
    }

    @Override
    public boolean endRow() {
        column = 0;
        if (!sink.endRow()) {
            throw file.tooLarge();
        }
        return true;
    }

    @Override
    public int cells(PlainCells run) {
        for (int row = -column; row < run.count(); row += watched.length) {
            for (int text : watchedColumns) {
                int cell = row + text;
                if (cell >= 0 && cell < run.count() && run.bytes()[run.start(cell)] <= LAST_OPENER) {
                    column = text;
                    inspect(run.bytes(), run.start(cell), run.end(cell));
                }
            }
        }
        column = run.nextColumn();
        if (sink.cells(run) < run.rowEnds()) {
            throw file.tooLarge();
        }
        return run.rowEnds();
    }

    @Override
    public RowSink totals() {
        return sink.totals();
    }

    private void inspect(byte[] bytes, int from, int to) {
        int start = from;
        while (start < to && bytes[start] >= 0 && bytes[start] <= ' ') {
            start++;
        }
        if (start < to
                && (bytes[start] == '=' || bytes[start] == '+' || bytes[start] == '-' || bytes[start] == '@')
                && found.isEmpty()
                && !HARMLESS.matcher(new String(bytes, start, to - start, ISO_8859_1))
                        .matches()) {
            found = Optional.of(columns.get(column));
        }
    }
}
