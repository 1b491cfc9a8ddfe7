package io.clickhousex.clickhouse;

import io.clickhousex.sql.Statement;
import java.util.Map;

/**
 * What goes to the server.
 *
 * @param settings the URL's parameters, the default database among them
 */
record Request(Statement statement, Map<String, String> settings, String format) {
    static final String TSV = "TabSeparatedWithNamesAndTypes";
    static final String PARQUET = "Parquet";
    static final String CANCEL_ON_CLOSE = "cancel_http_readonly_queries_on_client_close";

    boolean stopsOnClose() {
        return settings.containsKey(CANCEL_ON_CLOSE);
    }
}
