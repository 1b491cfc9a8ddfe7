package io.clickhousex.clickhouse.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.clickhouse.client.api.query.QuerySettings;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.InputTable;
import io.clickhousex.sql.Statement;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.commons.io.IOUtils;
import org.apache.hc.client5.http.entity.mime.AbstractContentBody;
import org.apache.hc.client5.http.entity.mime.MultipartEntityBuilder;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;

/** A statement with its inputs as the form that ClickHouse calls external data. It runs only once all has arrived. */
final class ExternalData {
    private ExternalData() {}

    /** Returns the request's body, and adds what describes the inputs to its settings. */
    static HttpEntity form(QueryRequest request, QuerySettings settings) {
        Statement statement = request.statement();
        request.settings().keySet().forEach(name -> requireHeeded("setting", name));
        statement.parameters().keySet().forEach(name -> requireHeeded("parameter", name));
        MultipartEntityBuilder form = MultipartEntityBuilder.create()
                .addTextBody("query", statement.text(), ContentType.TEXT_PLAIN.withCharset(UTF_8));
        for (InputTable input : statement.inputs()) {
            settings.serverSetting(input.name() + "_format", input.rows().format());
            settings.serverSetting(input.name() + "_structure", input.structure());
            form.addPart(input.name(), new StreamedRows(input.rows()));
        }
        return form.build();
    }

    /** The server takes every name that ends so for a table's description, and passes over it without a word. */
    private static void requireHeeded(String kind, String name) {
        if (("_" + name).matches(".*_(format|structure|types)")) {
            throw new UserException("ClickHouse would ignore the " + kind + " " + name
                    + " in a statement with an input or a workbook, because of how its name ends. "
                    + (kind.equals("parameter") ? "Rename it." : "Remove it from the query or the profile's DSN."));
        }
    }

    private static final class StreamedRows extends AbstractContentBody {
        private final InputTable.Rows rows;

        StreamedRows(InputTable.Rows rows) {
            super(ContentType.APPLICATION_OCTET_STREAM);
            this.rows = rows;
        }

        /** A part without one would be taken for a field of the form. */
        @Override
        public String getFilename() {
            return "rows";
        }

        @Override
        public long getContentLength() {
            return rows.bytes();
        }

        @Override
        public void writeTo(OutputStream out) throws IOException {
            try (InputStream in = rows.content().get()) {
                IOUtils.copy(in, out, 64 << 10);
            }
        }
    }
}
