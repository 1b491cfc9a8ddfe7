package io.clickhousex.catalog.describe;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.CommonLogins;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.NewerServer;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.ToolCaller.Result;
import io.clickhousex.testing.Warehouse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class WarehouseSchemaTest {
    private static final String TOOL = "describe_schema";
    private static ToolCaller admin;

    @BeforeAll
    static void start() {
        Warehouse.load();
        admin = new ToolCaller(Login.ADMIN);
    }

    @AfterAll
    static void stop() {
        admin.close();
    }

    @OwnLogins
    @ParameterizedTest
    @CommonLogins
    void aRestrictedLoginGetsAnswersWithinTheSizeLimits(Login login) {
        try (ToolCaller caller = new ToolCaller(login)) {
            Result overview = caller.call(TOOL, Map.of());
            assertThat(overview.text())
                    .hasSizeLessThan(5_000)
                    .contains("dw 6 tables", "dw.orders ReplacingMergeTree", "-- Raw web events");
            assertThat(overview.text().contains("narrow grants"))
                    .isEqualTo(login.name().endsWith("SELECT_ONLY"));

            Result search = caller.call(TOOL, Map.of("search", "revenue"));
            assertThat(search.text()).hasSizeLessThan(1_200);
            assertThat(search.text().contains("narrow grants"))
                    .isEqualTo(login.name().endsWith("SELECT_ONLY"));
            assertThat(search.lines("matches"))
                    .contains("dw.orders.net_amt Decimal(18, 2) -- Revenue in USD, net of tax");

            Result events = caller.call(TOOL, Map.of("table", "dw.events", "values", true));
            assertThat(events.text()).hasSizeLessThan(6_000).doesNotContain("\\", "notes");
            assertThat(events.field("sample")).contains("a sample of");
            assertThat(events.lines("indexes")).containsExactly("ix_user user_id TYPE bloom_filter GRANULARITY 1");
            assertThat(events.lines("columns")).hasSize(22).allMatch(line -> line.contains(" | "));
        }
    }

    @OwnLogins
    @ParameterizedTest
    @EnumSource(names = {"ADMIN", "CONSTRAINED", "CONSTRAINED_BREAK"})
    void twoHundredLookAlikesFoldIntoOneLine(Login login) {
        try (ToolCaller caller = new ToolCaller(login)) {
            assertThat(caller.call(TOOL, Map.of("database", "staging")).lines("tables"))
                    .singleElement()
                    .asString()
                    .contains("crm_account_,", "}{2017..2026} 200 tables MergeTree 4000 rows");
        }
    }

    @Test
    void theWholeWarehouseTakesUnder1400Characters() {
        int chars = List.of("dw", "ops", "staging").stream()
                .mapToInt(database ->
                        admin.call(TOOL, Map.of("database", database)).text().length())
                .sum();

        assertThat(chars).isLessThan(1_400);
    }

    @Test
    void aCommentInALargeTableOutranksANameInATinyOne() {
        assertThat(admin.call(TOOL, Map.of("search", "Revenues")).lines("matches"))
                .map(line -> line.split(" ", 2)[0])
                .containsSubsequence("dw.orders.net_amt", "staging.fin_budget_2017.revenue_target");
    }

    @ParameterizedTest
    @CsvSource({
        "dw, orders, dw.orders",
        "dw, order status, dw.orders.status",
        "dw, web, dw.events",
        "staging, lead_value, staging.crm_lead_{2017..2026}.lead_value"
    })
    void theBestMatchComesFirst(String database, String search, String best) {
        assertThat(admin.call(TOOL, Map.of("database", database, "search", search))
                        .lines("matches")
                        .get(0))
                .startsWith(best + " ");
    }

    @Test
    void aSearchSaysWhatItLeftOut() {
        Result result = admin.call(TOOL, Map.of("database", "staging", "search", "updated"));

        assertThat(result.text()).hasSizeLessThan(1_200);
        int families = result.lines("matches").size();
        Result wide = admin.call(TOOL, Map.of("database", "staging", "search", "updated id"));
        assertThat(families).isEqualTo(20);
        assertThat(wide.text())
                .hasSizeLessThan(1_200)
                .contains("Not listed: " + (400 - 10 * wide.lines("matches").size()) + " more");
        assertThat(admin.call(TOOL, Map.of("search", "zzyzx")).text()).contains("No name or comment matches");
    }

    @Test
    void aTableSaysHowToReadIt() {
        Result orders = admin.call(TOOL, Map.of("database", "dw", "table", "orders"));
        Result traffic = admin.call(TOOL, Map.of("table", "dw.daily_traffic"));

        assertThat(orders.field("table"))
                .startsWith("dw.orders ReplacingMergeTree(ver) "
                        + TestClickHouse.shared()
                                .query("SELECT count() FROM dw.orders")
                                .strip() + " rows");
        assertThat(orders.field("read")).contains("FINAL");
        assertThat(orders.lines("keys")).containsExactly("ORDER BY order_id", "PARTITION BY toYYYYMM(created_at)");
        assertThat(traffic.text())
                .contains("read as sum(hits)", "read as uniqMerge(users)", "read as quantilesMerge(0.5, 0.95)(load)");
        assertThat(traffic.lines("fed_by"))
                .hasSize(2)
                .endsWith("dw.events (table, via dw.daily_traffic_mv)")
                .first()
                .asString()
                .startsWith("dw.daily_traffic_mv: SELECT")
                .contains("FROM dw.events");
    }

    @Test
    @NewerServer
    void sampledValuesShowWhatIsNeededToWriteAFilter() {
        Result events = admin.call(TOOL, Map.of("table", "dw.events", "values", true));

        assertThat(events.text())
                .contains(
                        "'Mobile' 17%",
                        "'' 17%", "NULL 40%", "50..3049", "'ab' 100%", "cart.items Int64 100%", "length 0..3");
        assertThat(events.field("read")).isEmpty();
        assertThat(events.lines("feeds"))
                .containsExactly("dw.daily_traffic_mv", "dw.daily_traffic (table, via dw.daily_traffic_mv)");
    }

    @Test
    void badArgumentsNameTheMend() {
        assertThat(admin.error(TOOL, Map.of("table", "dw.order"))).contains("Nearest: dw.orders");
        assertThat(admin.error(TOOL, Map.of("table", "logs", "database", "dw"))).contains("in dw", "ops.logs");
        assertThat(admin.error(TOOL, Map.of("database", "stagin"))).contains("Nearest: staging");
        assertThat(admin.error(TOOL, Map.of("values", true))).contains("Pass it with table");
        assertThat(admin.error(TOOL, Map.of("search", "%"))).contains("1 to 10 words");
        assertThat(admin.error(TOOL, Map.of("table", "x".repeat(501)))).contains("over 500");
    }
}
