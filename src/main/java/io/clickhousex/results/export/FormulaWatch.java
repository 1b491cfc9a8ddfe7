package io.clickhousex.results.export;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.clickhouse.Column;
import io.clickhousex.clickhouse.PlainRow;
import io.clickhousex.clickhouse.RowSink;
import io.clickhousex.results.Clip;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Passes a result on unchanged, and notices text that a spreadsheet would run as a formula. */
final class FormulaWatch implements RowSink {
    private static final Pattern HARMLESS_TYPE = Pattern.compile("U?Int\\d+|B?Float\\d+|Decimal\\d*|Time(64)?|Date.*");
    private static final Pattern HARMLESS = Pattern.compile("[-+]?[\\d.]*");

    private final RowSink sink;
    private final PendingFile file;
    private List<Column> columns = List.of();
    private boolean[] watched = {};
    private int column;
    private boolean inCell;
    private Optional<Column> found = Optional.empty();

    FormulaWatch(RowSink sink, PendingFile file) {
        this.sink = sink;
        this.file = file;
    }

    Optional<String> note() {
        return found.map(first -> "A spreadsheet would run text in " + Clip.middle(first.name(), 60)
                + " as a formula; export .xlsx to open it in one.");
    }

    @Override
    public void columns(List<Column> all) {
        columns = all;
        watched = new boolean[all.size()];
        inCell = false;
        for (column = 0; column < watched.length; column++) {
            byte[] name = all.get(column).name().getBytes(UTF_8);
            inspect(name, 0, name.length);
            watched[column] = !HARMLESS_TYPE.matcher(all.get(column).baseType()).matches();
        }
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
        return kept(sink.endRow());
    }

    @Override
    public boolean row(PlainRow row) {
        for (column = 0; column < watched.length; column++) {
            if (watched[column]) {
                inspect(row.bytes(), row.start(column), row.end(column));
            }
        }
        return kept(sink.row(row));
    }

    @Override
    public RowSink totals() {
        return sink.totals();
    }

    private boolean kept(boolean hadRoom) {
        column = 0;
        if (!hadRoom) {
            throw file.tooLarge();
        }
        return true;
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
