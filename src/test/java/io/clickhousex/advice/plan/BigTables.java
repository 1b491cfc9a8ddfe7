package io.clickhousex.advice.plan;

import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.Warehouse;

/** The database {@code big_plans}: warehouse tables at a size where a plan matters. Tests only read them. */
final class BigTables {
    private static boolean loaded;

    private BigTables() {}

    /** Holds 500,000 events, 100,000 customers and 1,000,000 orders. */
    static synchronized TestClickHouse load() {
        TestClickHouse server = Warehouse.load();
        if (!loaded) {
            server.execute("DROP DATABASE IF EXISTS big_plans SYNC");
            server.execute("CREATE DATABASE big_plans");
            copy(server, "events", "dw.events", "user_id + copy AS user_id, session_id * 20 + copy AS session_id");
            copy(server, "customers", "dw.customers", "user_id + copy AS user_id");
            copy(server, "orders", "(SELECT * FROM dw.orders FINAL)", "order_id * 20 + copy AS order_id");
            loaded = true;
        }
        return server;
    }

    private static void copy(TestClickHouse server, String table, String source, String replacements) {
        server.execute("CREATE TABLE big_plans.%1$s AS dw.%1$s".formatted(table));
        server.execute("INSERT INTO big_plans.%s SELECT t.* REPLACE (%s) FROM %s t ARRAY JOIN range(20) AS copy"
                        .formatted(table, replacements, source)
                + " SETTINGS min_insert_block_size_bytes = 0");
    }
}
