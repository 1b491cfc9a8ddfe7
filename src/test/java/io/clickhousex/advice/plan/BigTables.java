package io.clickhousex.advice.plan;

import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.Warehouse;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The database {@code big_plans} for one test class: warehouse tables at a size where a plan matters. It copies the
 * warehouse's names, so other tests must not meet it.
 */
final class BigTables implements BeforeAllCallback, AfterAllCallback {
    /** Makes 500,000 events, 100,000 customers and 1,000,000 orders. */
    @Override
    public void beforeAll(ExtensionContext context) {
        TestClickHouse server = Warehouse.load();
        server.execute("DROP DATABASE IF EXISTS big_plans SYNC");
        server.execute("CREATE DATABASE big_plans");
        copy(server, "events", "dw.events", "user_id + copy AS user_id, session_id * 20 + copy AS session_id");
        copy(server, "customers", "dw.customers", "user_id + copy AS user_id");
        copy(server, "orders", "(SELECT * FROM dw.orders FINAL)", "order_id * 20 + copy AS order_id");
    }

    @Override
    public void afterAll(ExtensionContext context) {
        TestClickHouse.shared().execute("DROP DATABASE big_plans SYNC");
    }

    private static void copy(TestClickHouse server, String table, String source, String replacements) {
        server.execute("CREATE TABLE big_plans.%1$s AS dw.%1$s".formatted(table));
        server.execute("INSERT INTO big_plans.%s SELECT t.* REPLACE (%s) FROM %s t ARRAY JOIN range(20) AS copy"
                        .formatted(table, replacements, source)
                + " SETTINGS min_insert_block_size_bytes = 0");
    }
}
