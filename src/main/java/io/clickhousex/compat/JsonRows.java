package io.clickhousex.compat;

import com.fasterxml.jackson.core.JsonGenerator;
import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Json;
import io.clickhousex.results.JsonCell;
import io.clickhousex.results.TextRows;
import io.clickhousex.sql.lex.DataType;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes rows as JSON texts, until they fill a reply. */
final class JsonRows implements TextRows.Listener {
    static final int MAX_ROWS = 10_000;
    static final int MAX_CHARS = 1_000_000;

    enum Shape {
        ARRAY,
        OBJECT,
        /** For a result of one column. */
        VALUE
    }

    private static final int SMALL_CHARS = 64 << 10;
    private static final long HEAP_PER_CHAR = 16;

    private final Shape shape;
    private final CallContext call;
    private final List<String> rows = new ArrayList<>();
    private List<String> names = List.of();
    private List<DataType> types = List.of();
    private @Nullable JsonRows totals;
    private long chars;

    JsonRows(Shape shape, CallContext call) {
        this.call = call;
        this.shape = shape;
    }

    @Override
    public void columns(List<ResultColumn> columns) {
        names = columns.stream().map(ResultColumn::name).toList();
        types = columns.stream().map(ResultColumn::dataType).toList();
        rows.clear();
        totals = null;
        chars = 0;
    }

    @Override
    public boolean row(List<@Nullable String> cells) {
        String row = write(cells);
        if (chars + row.length() >= MAX_CHARS) {
            return false;
        }
        chars += row.length() + 1;
        if (chars > SMALL_CHARS) {
            call.memory().holdAtLeast(HEAP_PER_CHAR * MAX_CHARS);
        }
        return rows.add(row);
    }

    @Override
    public boolean keepsRows() {
        return true;
    }

    @Override
    public Optional<TextRows.Listener> totals() {
        totals = new JsonRows(shape, call);
        return Optional.of(totals);
    }

    List<String> names() {
        return names;
    }

    boolean hasTotals() {
        return totals != null;
    }

    /** The {@code WITH TOTALS} row, unless it would take half of the reply. */
    Optional<String> totalsRow() {
        return Optional.ofNullable(totals)
                .filter(taken -> taken.chars < MAX_CHARS / 2)
                .flatMap(taken -> taken.rows.stream().findFirst())
                .filter(row -> call.hostLimit().shareOf(row) < 0.5);
    }

    /** The first rows that fit in a reply, and in its host's limit, beside this other text. */
    List<String> beside(String other) {
        long total = other.length();
        double share = call.hostLimit().shareOf(other);
        for (int count = 0; count < rows.size(); count++) {
            total += rows.get(count).length() + 1;
            share += call.hostLimit().shareOf(rows.get(count) + ",");
            if (total > MAX_CHARS || share > 1) {
                return rows.subList(0, count);
            }
        }
        return rows;
    }

    static String array(List<String> rows) {
        return "[" + String.join(",", rows) + "]";
    }

    private String write(List<@Nullable String> cells) {
        StringWriter text = new StringWriter();
        // Closing the generator also closes its open array or object.
        try (JsonGenerator json = Json.MAPPER.createGenerator(text)) {
            JsonCell cell = new JsonCell(json, JsonCell.Numbers.SAFE_AS_DOUBLES);
            switch (shape) {
                case ARRAY -> json.writeStartArray();
                case OBJECT -> json.writeStartObject();
                case VALUE -> {}
            }
            for (int i = 0; i < cells.size(); i++) {
                if (shape == Shape.OBJECT) {
                    json.writeFieldName(names.get(i));
                }
                cell.write(types.get(i), cells.get(i));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }
}
