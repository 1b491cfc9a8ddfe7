package io.clickhousex.results.export;

import com.fasterxml.jackson.core.JsonGenerator;
import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.core.Json;
import io.clickhousex.results.JsonCell;
import io.clickhousex.results.TextRows;
import io.clickhousex.sql.lex.DataType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** One JSON object a line. */
final class JsonLines implements TextRows.Listener {
    private final PendingFile file;
    private JsonCell cell;
    private List<ResultColumn> columns = List.of();
    private List<DataType> types = List.of();

    JsonLines(PendingFile file) {
        this.file = file;
        cell = emptyFile(file);
    }

    private static JsonCell emptyFile(PendingFile file) {
        JsonGenerator json = Uncheck.get(() -> Json.MAPPER.createGenerator(file.restart()));
        return new JsonCell(json.setRootValueSeparator(null), JsonCell.Numbers.BARE);
    }

    @Override
    public void columns(List<ResultColumn> all) {
        cell = emptyFile(file);
        columns = all;
        types = all.stream().map(ResultColumn::dataType).toList();
    }

    @Override
    public boolean row(List<@Nullable String> cells) {
        JsonGenerator json = cell.json();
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
        cell.json().close();
    }
}
