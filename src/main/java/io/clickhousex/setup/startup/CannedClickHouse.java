package io.clickhousex.setup.startup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** Stands in for a database during the rehearsal, so that the real driver and the notes load their classes. */
final class CannedClickHouse implements AutoCloseable {
    private static final String LOGIN = """
            version\tsettings
            String\tString
            26.7.1.1\t[["readonly","0","","","0","0"],["max_execution_time","0","","","0","0"]]
            """;

    private static final String ORDERS = """
            {"database":"shop","table":"orders","engine":"ReplacingMergeTree","engine_full":"ReplacingMergeTree ORDER BY id",\
            "total_rows":2,"uuid":"0","always_final":0,"columns":[["id","UInt64","1","0"]]}""";

    private static final String TREE = """
            QUERY id: 0
              PROJECTION COLUMNS
                count() UInt64
              PROJECTION
                LIST id: 1, nodes: 1
                  FUNCTION id: 2, function_name: count, function_type: aggregate, result_type: UInt64
              JOIN TREE
                TABLE id: 3, alias: __table1, table_name: shop.orders""";

    private static final String ROWS = """
            id\tname\tat\ttags\tprice
            UInt64\tNullable(String)\tDateTime\tArray(String)\tDecimal(9, 2)
            1\ta, "b"\\n\t2026-01-01 00:00:00\t['x']\t1.5
            2\t\\N\t2026-01-02 00:00:00\t[]\t2
            """;

    private static final String ERROR =
            "Code: 60. DB::Exception: Unknown table expression identifier 'missing'. (UNKNOWN_TABLE)\n";

    private final HttpServer server;

    CannedClickHouse() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        server.createContext("/", CannedClickHouse::answer);
        server.start();
    }

    String dsn() {
        return "http://default:none@127.0.0.1:" + server.getAddress().getPort() + "/shop";
    }

    private static void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String sql = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            var headers = exchange.getResponseHeaders();
            headers.set("Content-Type", "text/tab-separated-values; charset=UTF-8");
            headers.set("Keep-Alive", "timeout=30");
            headers.set("X-ClickHouse-Query-Id", "rehearsal");
            headers.set("X-ClickHouse-Format", "TabSeparatedWithNamesAndTypes");
            headers.set("X-ClickHouse-Timezone", "UTC");
            headers.set("X-ClickHouse-Exception-Tag", "rehearsalrehears");
            headers.set("X-ClickHouse-Summary", "{\"read_rows\":\"2\",\"read_bytes\":\"64\",\"elapsed_ns\":\"1\"}");
            boolean fails = sql.contains("FROM missing");
            if (fails) {
                headers.set("X-ClickHouse-Exception-Code", "60");
            }
            exchange.sendResponseHeaders(fails ? 404 : 200, 0);
            exchange.getResponseBody().write((fails ? ERROR : result(sql)).getBytes(UTF_8));
        }
    }

    private static String result(String sql) {
        if (sql.contains("system.settings")) {
            return LOGIN;
        }
        if (sql.contains("QUERY TREE")) {
            return oneColumn(TREE);
        }
        if (sql.contains("always_final")) {
            return oneColumn(ORDERS);
        }
        return sql.contains("system.") ? oneColumn("") : ROWS;
    }

    private static String oneColumn(String rows) {
        return "text\nString\n" + rows + "\n";
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
