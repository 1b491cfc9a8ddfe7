package io.clickhousex.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.IntStream;

/** The databases {@code dw}, {@code ops} and {@code staging} on the shared server. Tests only read them. */
public final class Warehouse {
    private static final String MARK = "Test warehouse";

    /** Each has one table a year in {@code staging}: enough look-alikes to bury the tables that matter. */
    private static final String FAMILIES = "crm_account crm_lead hr_employee hr_payroll inv_stock inv_supplier"
            + " mkt_campaign mkt_spend fin_budget fin_invoice sup_ticket sup_agent geo_city geo_region"
            + " app_release app_flag ship_parcel ship_carrier cat_product cat_brand";

    private static boolean loaded;

    private Warehouse() {}

    /** Loads them on the first call in this JVM, and returns the server that has them. */
    public static synchronized TestClickHouse load() {
        TestClickHouse server = TestClickHouse.shared();
        if (!loaded) {
            List.of("dw", "ops", "staging").forEach(database -> recreate(server, database));
            List.of(script(server).strip().split(";\\R", -1)).forEach(server::execute);
            List.of(FAMILIES.split(" ", -1)).parallelStream()
                    .forEach(family ->
                            IntStream.range(0, 10).forEach(index -> server.execute(yearlyTable(family, index))));
            loaded = true;
        }
        return server;
    }

    /** A given server may have a real database of so common a name, which must survive. */
    static void recreate(TestClickHouse server, String database) {
        String foreign = "SELECT count() FROM system.databases WHERE name = '%s' AND comment != '%s'";
        if (!server.query(foreign.formatted(database, MARK)).equals("0\n")) {
            throw new IllegalStateException(
                    "The server has a database " + database + " that is not the test warehouse's. Use another server.");
        }
        server.execute("DROP DATABASE IF EXISTS " + database + " SYNC");
        server.execute("CREATE DATABASE " + database + " ENGINE = Atomic COMMENT '" + MARK + "'");
    }

    private static String yearlyTable(String family, int index) {
        // Two decoys for a search for revenue.
        String column =
                family.equals("fin_budget") && index < 2 ? "revenue_target" : family.replaceFirst(".*_", "") + "_value";
        return """
                CREATE TABLE staging.%1$s_%2$s (id UInt32, name String, %3$s Float64, updated Date)
                ENGINE = MergeTree ORDER BY id AS
                SELECT number, concat('n', toString(number)), cityHash64(number, %4$s) %% 1000, toDate('%2$s-01-01') + number
                FROM numbers(20)""".formatted(family, 2017 + index, column, index);
    }

    private static String script(TestClickHouse server) {
        try (InputStream in = Warehouse.class.getResourceAsStream("/warehouse.sql")) {
            String script = new String(in.readAllBytes(), UTF_8);
            // The JSON type is experimental before 25.3.
            String hasJson = "SELECT arrayMap(toUInt32OrZero, splitByChar('.', version())) >= [25, 3]";
            return server.query(hasJson).equals("1\n")
                    ? script
                    : script.replaceFirst("props JSON\\(.*\\)", "props String");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
