package io.clickhousex.advice.check.stale;

import static io.clickhousex.testing.TestClickHouse.withOption;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.core.Json;
import io.clickhousex.query.TrapTables;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.Warehouse;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(TrapTables.class)
class FinalNoteTest {
    private static final String REVENUE = "SELECT sum(net_amt) FROM dw.orders WHERE status = 'paid'";
    private static final TestClickHouse SERVER = Warehouse.load();
    private static final ToolCaller TOOLS = new ToolCaller(SERVER.dsn());

    @AfterAll
    static void close() {
        TOOLS.close();
    }

    @Test
    void theMendDependsOnHowTheQueryReachesTheTable() {
        assertThat(TOOLS.notes(REVENUE))
                .containsExactly(
                        "dw.orders is a ReplacingMergeTree read without FINAL: 10040 of the 60040 rows read are old versions."
                                + " Write dw.orders FINAL (after any alias). That gives 4663438.32, not 5656891.28.");
        assertThat(TOOLS.notes("SELECT count() FROM traps.all_orders"))
                .singleElement()
                .asString()
                .contains("traps.all_orders reads dw.orders", "Write traps.all_orders FINAL");
        assertThat(TOOLS.notes("SELECT count() FROM traps.paid"))
                .singleElement()
                .asString()
                .contains("traps.paid reads dw.orders", "does not pass through a view");
        assertThat(TOOLS.notes("SELECT sum(units) FROM traps.stock"))
                .singleElement()
                .asString()
                .contains("VersionedCollapsingMergeTree", "multiply sums by s.");
    }

    @Test
    void limitByWithoutAnOrderKeepsAnyVersion() {
        assertThat(TOOLS.notesWithoutRunning(
                        "SELECT countIf(status = 'paid') FROM (SELECT * FROM dw.orders LIMIT 1 BY order_id)"))
                .hasSize(1);
    }

    @Test
    void argMaxPassesOverACurrentNull() {
        SERVER.execute("CREATE TABLE traps.coupons (id UInt8, code Nullable(String), ver UInt8)"
                + " ENGINE = ReplacingMergeTree(ver) ORDER BY id SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1");
        SERVER.execute("INSERT INTO traps.coupons VALUES (1, 'withdrawn', 1)");
        SERVER.execute("INSERT INTO traps.coupons VALUES (1, NULL, 2)");

        for (String trap : List.of(
                "SELECT argMax(code, ver) FROM traps.coupons GROUP BY id",
                "SELECT DISTINCT argMax(code, ver) OVER (PARTITION BY id) FROM traps.coupons")) {
            assertThat(SERVER.query(trap)).contains("withdrawn");
            assertThat(TOOLS.notes(trap)).as(trap).singleElement().asString().contains("without FINAL");
        }
        for (String right : List.of(
                "SELECT argMax(tuple(code), ver).1 FROM traps.coupons GROUP BY id",
                "SELECT argMax(ifNull(code, ''), ver) FROM traps.coupons GROUP BY id",
                "SELECT argMax(code, ver) FROM traps.coupons FINAL GROUP BY id")) {
            assertThat(SERVER.query(right)).doesNotContain("withdrawn");
            assertThat(TOOLS.notes(right)).as(right).isEmpty();
        }
    }

    @Test
    void theMendQuotesANameThatNeedsIt() {
        SERVER.execute(
                "CREATE TABLE traps.`eu-orders` (id UInt8) ENGINE = ReplacingMergeTree ORDER BY id SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1 AS SELECT 1");
        SERVER.execute("INSERT INTO traps.`eu-orders` VALUES (1)");

        assertThat(TOOLS.notes("SELECT count() FROM traps.`eu-orders`"))
                .singleElement()
                .asString()
                .contains("Write traps.`eu-orders` FINAL");
    }

    @Test
    void prewhereOnAChangingColumnDefeatsFinal() {
        String count = "SELECT count() FROM dw.orders FINAL %s status = 'pending'";
        assertThat(SERVER.query(count.formatted("PREWHERE"))).isNotEqualTo(SERVER.query(count.formatted("WHERE")));

        assertThat(TOOLS.notes(count.formatted("PREWHERE")))
                .singleElement()
                .asString()
                .contains("PREWHERE", "status", "to WHERE");
        assertThat(TOOLS.notes("SELECT count() FROM dw.orders FINAL PREWHERE order_id < 10"))
                .isEmpty();
    }

    @Test
    void namesResolveAsTheEngineResolvesThem() {
        String sql = "SELECT count() FROM {t:Identifier}";
        assertThat(TOOLS.notes(Map.of("sql", sql, "database", "dw", "parameters", Map.of("t", "orders"))))
                .hasSize(1);
        assertThat(TOOLS.notes(Map.of("sql", sql, "database", "dw", "parameters", Map.of("t", "events"))))
                .isEmpty();
        assertThat(TOOLS.notes(Map.of(
                        "sql", "WITH orders AS (FROM orders SELECT 1) SELECT count() FROM orders", "database", "dw")))
                .hasSize(1);
        assertThat(TOOLS.notes("DESCRIBE dw.orders")).isEmpty();
    }

    @Test
    void aLoginWithFinalOnNeedsNoNote() {
        try (ToolCaller tools = new ToolCaller(withOption(SERVER.dsn(), "final", "1"))) {
            assertThat(tools.notes(REVENUE)).isEmpty();
            assertThat(tools.notes("SELECT count() FROM traps.paid")).isEmpty();
            assertThat(tools.notes("SELECT count() FROM merge('dw', '^orders$')"))
                    .isEmpty();
        }
    }

    /** ATTACH does not look the cluster up, so the table can be analysed without one. */
    @Test
    void aDistributedTableIsJudgedByItsLocalTable() {
        String attach =
                "ATTACH TABLE traps.%s UUID '%s' (order_id UInt64) ENGINE = Distributed('none', 'dw', '%s', rand())";
        SERVER.execute(attach.formatted("spread", UUID.randomUUID(), "orders"));
        SERVER.execute(attach.formatted("far", UUID.randomUUID(), "elsewhere"));

        assertThat(TOOLS.notesWithoutRunning("SELECT count() FROM traps.spread"))
                .singleElement()
                .asString()
                .contains("traps.spread reads dw.orders", "Write traps.spread FINAL");
        assertThat(TOOLS.notesWithoutRunning("SELECT count() FROM traps.spread FINAL"))
                .isEmpty();
        assertThat(TOOLS.notesWithoutRunning("SELECT uniq(order_id) FROM traps.spread"))
                .isEmpty();

        assertThat(TOOLS.notesWithoutRunning("SELECT count() FROM traps.far FINAL"))
                .isEmpty();
        assertThat(TOOLS.notesWithoutRunning("SELECT count() FROM traps.far, dw.orders FINAL"))
                .singleElement()
                .asString()
                .contains("dw.elsewhere", "cannot see");
        assertThat(TOOLS.notesWithoutRunning("SELECT count() FROM traps.far")).isEmpty();
    }

    /** These engines need Keeper, so their definitions are given as the catalogue spells them. */
    @Test
    void keeperArgumentsAreNotTakenForColumns() {
        assertThat(versioned("SharedReplacingMergeTree", "('/t/{uuid}/{shard}', '{replica}', ver, gone) ORDER BY id"))
                .extracting(VersionedTable::version, VersionedTable::deletion)
                .containsExactly("ver", "gone");
        assertThat(versioned("ReplicatedVersionedCollapsingMergeTree", "('/t', 'r', `the sign`, v) ORDER BY id"))
                .extracting(VersionedTable::version, VersionedTable::deletion)
                .containsExactly("v", "the sign");
        assertThat(versioned("ReplicatedReplacingMergeTree", "('/t', 'r') ORDER BY (a, b)"))
                .extracting(VersionedTable::version, VersionedTable::deletion)
                .containsExactly("", "");
    }

    @Test
    @OwnLogins
    void aFailedCheckIsReportedAndTheAnswerIsKept() {
        // The query tree has more lines than this login may be sent.
        try (ToolCaller tools = new ToolCaller(SERVER.dsn(Login.READONLY_1_FEW_ROWS))) {
            assertThat(tools.query(REVENUE).path("row_count").asInt()).isOne();
            assertThat(tools.notes(REVENUE)).singleElement().asString().contains("dw.orders", "could not be checked");
            assertThat(tools.notes("SELECT count() FROM dw.orders FINAL")).isEmpty();
        }
    }

    @Test
    @OwnLogins
    void underTheOldAnalyzerEachTableNeedsItsOwnFinal() {
        String join =
                "SELECT max(units), max(net_amt) FROM dw.orders %s JOIN traps.stock %s ON order_id = toUInt64(units)";
        try (ToolCaller tools = new ToolCaller(SERVER.dsn(Login.OLD_ANALYZER))) {
            for (String withFinal : List.of("FINAL", "o final", "AS `o` FINAL")) {
                assertThat(tools.notes(join.formatted(withFinal, "AS k")))
                        .singleElement()
                        .asString()
                        .contains("traps.stock")
                        .doesNotContain("dw.orders");
                assertThat(tools.notes(join.formatted("", withFinal)))
                        .singleElement()
                        .asString()
                        .contains("dw.orders")
                        .doesNotContain("traps.stock");
                assertThat(tools.notes(join.formatted(withFinal, "FINAL"))).isEmpty();
            }
            for (String trap : List.of(
                    "SELECT count() AS final FROM dw.orders",
                    "SELECT count() FROM dw.orders FINAL UNION ALL SELECT count() FROM dw.orders")) {
                assertThat(tools.notes(trap)).singleElement().asString().contains("dw.orders");
            }
        }
    }

    @Test
    void aHugeScalarDoesNotHideATrap() {
        assertThat(TOOLS.notes(
                        "SELECT count() FROM dw.orders WHERE has((SELECT groupArray(number) FROM numbers(200000)), 1)"))
                .singleElement()
                .asString()
                .contains("without FINAL");
    }

    @Test
    @OwnLogins
    void aLoginWithTheQueryCacheIsChecked() {
        try (ToolCaller tools = new ToolCaller(SERVER.dsn(Login.QUERY_CACHE))) {
            assertThat(tools.notes(REVENUE)).singleElement().asString().contains("without FINAL");
        }
    }

    @Test
    @OwnLogins
    void aTableWithoutAGrantIsNamedAsUnseen() {
        SERVER.execute("CREATE VIEW traps.shown DEFINER = admin SQL SECURITY DEFINER AS SELECT * FROM ops.logs");
        try (ToolCaller tools = new ToolCaller(SERVER.dsn(Login.SELECT_ON_VIEW))) {
            assertThat(tools.notes("SELECT count() FROM traps.shown"))
                    .singleElement()
                    .asString()
                    .contains("ops.logs", "cannot see");
        }
    }

    private static VersionedTable versioned(String engine, String rest) {
        Map<String, ?> row = Map.of(
                "database", "d", "table", "t", "engine", engine, "engine_full", engine + rest, "always_final", 0);
        return VersionedTable.of(new TableInfo(new CatalogRow(Json.MAPPER.valueToTree(row))))
                .orElseThrow();
    }
}
