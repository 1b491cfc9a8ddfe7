package io.clickhousex.clickhouse.transport;

import io.clickhousex.sql.Statement;
import java.util.HashMap;
import java.util.Map;

/**
 * What goes to the server.
 *
 * @param settings the URL's parameters, the default database among them
 */
public record QueryRequest(Statement statement, Map<String, String> settings, String format) {
    public static final String TSV = "TabSeparatedWithNamesAndTypes";
    public static final String PARQUET = "Parquet";
    public static final String NATIVE = "Native";
    public static final String WAIT_FOR_END = "wait_end_of_query";
    public static final String CANCEL_ON_CLOSE = "cancel_http_readonly_queries_on_client_close";

    /** The server then reports any error in place of the rows, and not after them. */
    public boolean waitsForEnd() {
        return settings.containsKey(WAIT_FOR_END);
    }

    QueryRequest waitingForEnd() {
        Map<String, String> more = new HashMap<>(settings);
        more.put(WAIT_FOR_END, "1");
        return new QueryRequest(statement, more, format);
    }

    boolean stopsOnClose() {
        return settings.containsKey(CANCEL_ON_CLOSE);
    }
}
