package io.clickhousex.query;

import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.Warehouse;
import java.util.List;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The database {@code traps} for one test class. It copies the warehouse's names, so other tests must not meet it. */
public final class TrapTables implements BeforeAllCallback, AfterAllCallback {
    @Override
    public void beforeAll(ExtensionContext context) {
        List.of(Agent.resource("tables.sql").strip().split(";\\R", -1)).forEach(Warehouse.load()::execute);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        TestClickHouse.shared().execute("DROP DATABASE traps SYNC");
    }
}
