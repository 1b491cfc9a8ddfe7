package io.clickhousex.results.export;

import com.fasterxml.jackson.core.JsonGenerator;
import io.clickhousex.clickhouse.Column;
import io.clickhousex.core.Json;
import io.clickhousex.results.JsonCell;
import io.clickhousex.sql.DataType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One JSON object a line. */
final class JsonLines implements RowWriter {
    private final JsonGenerator json;
    private final JsonCell cell;
    private List<Column> columns = List.of();
    private List<DataType> types = List.of();

    JsonLines(PendingFile file) throws IOException {
        json = Json.MAPPER.createGenerator(new CappedOutput(file)).setRootValueSeparator(null);
        cell = new JsonCell(json, JsonCell.Numbers.BARE);
    }

    @Override
    public void columns(List<Column> all) {
        columns = all;
        types = all.stream().map(column -> DataType.of(column.type())).toList();
    }

    @Override
    public boolean row(List<@Nullable String> cells) {
        try {
            json.writeStartObject();
            for (int i = 0; i < cells.size(); i++) {
                json.writeFieldName(columns.get(i).name());
                cell.write(types.get(i), cells.get(i));
            }
            json.writeEndObject();
            json.writeRaw('\n');
            return true;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void finish() throws IOException {
        json.close();
    }
}
