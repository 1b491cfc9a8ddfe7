package io.clickhousex.query;

import static io.clickhousex.testing.TestClickHouse.withOption;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.Warehouse;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the notes cost in round trips, by the server's own log. */
@ExtendWith(TrapTables.class)
class RoundTripCostTest {
    private static final TestClickHouse SERVER = Warehouse.load();

    private final String tag = UUID.randomUUID().toString();
    private int counted;

    @Test
    void aQueryWithoutTablesCostsNothingEvenWhenCold() {
        try (ToolCaller tools = tagged(Login.ADMIN)) {
            List<String> queries = List.of(
                    "SELECT 1",
                    "WITH t AS (SELECT * FROM numbers(3)), [1] AS few SELECT * FROM t WHERE number IN few",
                    "SELECT count() FROM system.tables",
                    "SHOW TABLES FROM dw");
            queries.forEach(tools::query);

            assertThat(sent()).isEqualTo(queries.size());
        }
    }

    @Test
    void plainTablesCostNothingOnceWarm() {
        try (ToolCaller tools = tagged(Login.ADMIN)) {
            tools.query("SELECT count() FROM dw.events");
            assertThat(sent()).isEqualTo(2);

            tools.query("SELECT max(ts) FROM dw.events");
            tools.query("WITH c AS (SELECT * FROM dw.customers) SELECT count() FROM c JOIN dw.events USING (user_id)");
            assertThat(sent()).isEqualTo(2);

            tools.query("SELECT count() FROM traps.buyers");
            assertThat(sent()).isEqualTo(2);
            tools.query("SELECT min(name) FROM traps.buyers");
            assertThat(sent()).isOne();
        }
    }

    @Test
    void aReplacingTableCostsOneTreeForEachNewQuery() {
        try (ToolCaller tools = tagged(Login.ADMIN, "schema")) {
            tools.query("SELECT count() FROM dw.orders");
            assertThat(sent()).isEqualTo(3);
            assertThat(tools.notes("SELECT sum(ver) FROM dw.orders")).hasSize(1);
            assertThat(sent()).isEqualTo(2);
            assertThat(tools.notes("SELECT sum(ver) FROM dw.orders")).hasSize(1);
            assertThat(sent()).isOne();
        }
    }

    @Test
    void aNewTableIsSeenAtOnceAndAWriteClearsWhatIsKnown() {
        String count = "SELECT count() FROM traps.changing";
        String create = "CREATE OR REPLACE TABLE traps.changing (id UInt8) ENGINE = %s ORDER BY id";
        try (ToolCaller tools = tagged(Login.ADMIN, "schema")) {
            tools.query("SELECT count() FROM traps.buyers");
            SERVER.execute(create.formatted("ReplacingMergeTree"));
            assertThat(tools.notes(count)).hasSize(1);

            tools.call("run_command", Map.of("sql", "DROP TABLE traps.changing"));
            tools.call("run_command", Map.of("sql", create.formatted("MergeTree")));
            assertThat(tools.notes(count)).isEmpty();
        }
    }

    @Test
    @OwnLogins
    void twoThousandTablesCostFewLookupsOnALoginCappedAtFiftyRows() {
        SERVER.execute("CREATE DATABASE crowd ENGINE = Memory");
        try (ToolCaller tools = tagged(Login.CONSTRAINED)) {
            IntStream.range(0, 20)
                    .mapToObj(batch -> IntStream.range(batch * 100, batch * 100 + 100)
                            .mapToObj("CREATE TABLE crowd.sales_%d (id UInt8) ENGINE = Null"::formatted)
                            .toList())
                    .forEach(batch -> batch.parallelStream().forEach(SERVER::execute));

            tools.query("SELECT * FROM crowd.sales_0");
            tools.query("SELECT * FROM crowd.sales_1999");
            // In a large database, each table is looked up when it is first read.
            assertThat(sent()).isEqualTo(4);

            assertThat(tools.error("SELECT * FROM crowd.sales"))
                    .contains("Nearest: crowd.sales_0, crowd.sales_1")
                    .hasSizeLessThan(300);
            assertThat(sent()).isEqualTo(2);
        } finally {
            SERVER.execute("DROP DATABASE crowd");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count() FROM dw.orders WHERE order_id < (SELECT max(number) FROM numbers(3000000))",
                "WITH (SELECT max(number) FROM numbers(3000000)) AS top SELECT sum(net_amt) / top FROM dw.orders",
                "SELECT count() FROM dw.orders WHERE has((SELECT groupUniqArray(number % 9) FROM numbers(3000000)), ver)"
            })
    void theTreeDoesNotRunAScalarSubqueryAgain(String sql) {
        try (ToolCaller tools = tagged(Login.ADMIN)) {
            assertThat(tools.notes(sql)).singleElement().asString().contains("without FINAL");
            SERVER.execute("SYSTEM FLUSH LOGS");
            assertThat(SERVER.query(
                            "SELECT count() > 0, max(read_rows) < 1000 FROM system.query_log WHERE log_comment = {tag:String} AND type = 'QueryFinish' AND startsWith(query, 'EXPLAIN')",
                            Map.of("param_tag", tag)))
                    .isEqualTo("1\t1\n");
        }
    }

    /** The tag travels with every statement but the probe of the login. */
    private ToolCaller tagged(Login login) {
        return tagged(login, "measure");
    }

    private ToolCaller tagged(Login login, String checks) {
        return new ToolCaller(
                withOption(SERVER.dsn(login), "log_comment", tag), Map.of("allow_write", "true", "checks", checks));
    }

    /** Statements since the last call. */
    private int sent() {
        SERVER.execute("SYSTEM FLUSH LOGS");
        int before = counted;
        counted = Integer.parseInt(SERVER.query(
                        "SELECT uniqExact(query_id) FROM system.query_log"
                                + " WHERE log_comment = {tag:String} AND startsWith(query_id, 'mcp-clickhousex')",
                        Map.of("param_tag", tag))
                .strip());
        return counted - before;
    }
}
