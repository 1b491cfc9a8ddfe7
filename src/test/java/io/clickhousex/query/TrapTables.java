package io.clickhousex.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.Warehouse;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The database {@code traps} for one test class. It copies the warehouse's names, so other tests must not meet it. */
public final class TrapTables implements BeforeAllCallback, AfterAllCallback {
    @Override
    public void beforeAll(ExtensionContext context) {
        List.of(resource("tables.sql").strip().split(";\\R", -1)).forEach(Warehouse.load()::execute);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        TestClickHouse.shared().execute("DROP DATABASE traps SYNC");
    }

    /** A file of the folder {@code notes} among the test resources. */
    public static String resource(String name) {
        try (InputStream in = TrapTables.class.getResourceAsStream("/notes/" + name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
