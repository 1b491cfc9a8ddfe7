package io.clickhousex.advice.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.NewerServer;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each finding's change is made, and the engine's own count shows that it reads less. */
@OwnLogins
@NewerServer
@ExtendWith(BigTables.class)
class FindingsTest {
    private static final String TENANT = "SELECT avg(latency_ms) FROM dw.api_calls WHERE tenant_id = 7";

    private static TestClickHouse server;
    private static ToolCaller tools;

    @BeforeAll
    static void start() {
        server = TestClickHouse.shared();
        server.execute("DROP DATABASE IF EXISTS findings SYNC");
        server.execute("CREATE DATABASE findings");
        server.execute("CREATE VIEW findings.events AS SELECT * FROM big_plans.events");
        tools = new ToolCaller(Login.READONLY_1);
    }

    @AfterAll
    static void stop() {
        tools.close();
        server.execute("DROP DATABASE findings SYNC");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT 1",
                "SELECT count() FROM big_plans.events",
                "SELECT max(ts) FROM big_plans.events",
                "SELECT avg(load_ms) FROM big_plans.events",
                "SELECT url, count() FROM big_plans.events WHERE url <> '' GROUP BY url",
                "SELECT url FROM big_plans.events ORDER BY load_ms LIMIT 10",
                "SELECT url FROM big_plans.events LIMIT 10",
                "SELECT url FROM big_plans.events ORDER BY site_id LIMIT 10",
                "SELECT uniq(user_id) FROM big_plans.events WHERE site_id = 1",
                "SELECT uniq(user_id) FROM big_plans.events WHERE site_id = 1 AND country = 'US'",
                "SELECT uniq(user_id) FROM big_plans.events WHERE event_type = 'purchase'",
                "SELECT uniq(user_id) FROM big_plans.events WHERE toYYYYMM(ts) = 202602",
                "SELECT uniq(user_id) FROM big_plans.events WHERE ts >= '2026-03-01'",
                "SELECT url FROM big_plans.events WHERE user_id = cityHash64(toUInt64(5))",
                "SELECT url FROM big_plans.events WHERE site_id = 77",
                "SELECT max(url) FROM (SELECT * FROM big_plans.events) WHERE site_id = 2",
                "SELECT max(url) FROM findings.events WHERE site_id = 2",
                "SELECT * FROM big_plans.orders FINAL WHERE order_id = 7",
                "SELECT * FROM big_plans.customers LIMIT 5",
                "SELECT * FROM staging.crm_lead_2020 WHERE name = 'n1'",
                "SELECT uniqMerge(users) FROM dw.daily_traffic",
                "SELECT max(message) FROM ops.logs WHERE service = 'api' AND level = 'error'",
                "SELECT max(name) FROM big_plans.events e JOIN staging.crm_lead_2020 l ON l.id = e.load_ms WHERE site_id = 1",
                "SELECT name FROM system.tables"
            })
    void aGoodQueryHasNoFindings(String sql) {
        assertThat(tools.findings(sql)).isEmpty();
    }

    @Test
    void aTableThatIsReturnedWholeIsMeasured() {
        String sql = "SELECT load_ms FROM big_plans.events";
        assertThat(only(sql))
                .matches("big_plans.events reads 500,000 of 500,000 rows in (\\d+) of \\1 parts: .*")
                .contains("(site_id, event_type, ts)", "toYYYYMM(ts)");
        assertThat(rowsRead(sql + " WHERE site_id = 1")).isLessThan(rowsRead(sql) / 2);
    }

    @Test
    void aFilterThatMissesTheKeyGetsTheWholeKey() {
        String sql = "SELECT avg(load_ms) FROM findings.events WHERE country = 'US'";
        assertThat(tools.findings(sql).get(0))
                .contains(
                        "filter on country misses the sorting key (site_id, event_type, ts)",
                        "projection ordered by country")
                .doesNotContain("Filter on");
    }

    @Test
    void aProjectionMendsAMissedKey() {
        scattered("`a.b c`", "");
        String sql = "SELECT sum(id) FROM findings.`a.b c` WHERE token = cityHash64(toUInt64(5))";
        assertThat(only(sql)).contains("findings.a.b c reads 200,000", "projection ordered by token");
        long before = rowsRead(sql);
        server.execute("ALTER TABLE findings.`a.b c` ADD PROJECTION p (SELECT * ORDER BY token)");
        server.execute("ALTER TABLE findings.`a.b c` MATERIALIZE PROJECTION p SETTINGS mutations_sync = 1");
        assertThat(rowsRead(sql)).isLessThan(before / 10);
        assertThat(tools.findings(sql)).isEmpty();
    }

    @Test
    void aKeyHiddenInAFunctionIsNamed() {
        String sql = "SELECT max(name) FROM big_plans.customers WHERE ";
        String id = server.query("SELECT min(user_id) FROM big_plans.customers").strip();
        String hidden = sql + "lower(toString(user_id)) = '" + id + "'";
        assertThat(only(hidden)).contains("Compare user_id itself");
        assertThat(rowsRead(sql + "user_id = " + id)).isLessThan(rowsRead(hidden) / 5);
    }

    @Test
    void unprunedPartitionsGetThePartitionKey() {
        String sql = "SELECT sum(net_amt) FROM big_plans.orders WHERE status = 'paid'";
        assertThat(tools.findings(sql))
                .anyMatch(text ->
                        text.contains("none of its 3 partitions is pruned") && text.contains("toYYYYMM(created_at)"));
        String bounded = sql + " AND created_at >= '2026-03-01'";
        assertThat(rowsRead(bounded)).isLessThan(rowsRead(sql) / 2);
        assertThat(tools.findings(bounded)).noneMatch(text -> text.contains("pruned"));
    }

    @Test
    void aFilterOnThePartitionColumnIsToldWhyItPrunesNothing() {
        String events = "SELECT max(url) FROM big_plans.events WHERE toHour(ts) = 3";
        assertThat(only(events)).contains("Compare ts itself with a narrower range");
        assertThat(rowsRead(events + " AND ts >= '2026-03-01'")).isLessThan(rowsRead(events) / 2);

        String orders = "SELECT sum(net_amt) FROM big_plans.orders FINAL WHERE created_at >= '2026-03-01'";
        assertThat(only(orders)).contains("FINAL", "sorting key (order_id)");
        assertThat(rowsRead(orders + " AND order_id > 950000")).isLessThan(rowsRead(orders) / 2);
    }

    @Test
    void anIdleSkipIndexIsNamed() {
        scattered("idle", ", INDEX ix token TYPE minmax GRANULARITY 1");
        scattered("useful", ", INDEX ix token TYPE bloom_filter GRANULARITY 1");
        String sql = "SELECT sum(id) FROM findings.%s WHERE token = cityHash64(toUInt64(5))";
        assertThat(tools.findings(sql.formatted("idle")))
                .anyMatch(text -> text.matches(".*skip index ix drops 0 of \\d+ granules.*another type.*"));
        assertThat(rowsRead(sql.formatted("useful"))).isLessThan(rowsRead(sql.formatted("idle")) / 4);
        assertThat(tools.findings(sql.formatted("useful"))).isEmpty();
    }

    @Test
    void aLargeRightSideIsNamed() {
        String sql = "SELECT max(name) FROM big_plans.customers c JOIN %s o USING user_id WHERE c.country = 'US'";
        String whole = sql.formatted("big_plans.orders");
        String filtered = sql.formatted("(SELECT user_id FROM big_plans.orders WHERE order_id < 1000)");
        // The engine learns from a run which side to hold, so ask first.
        assertThat(tools.findings(whole).get(0))
                .matches("A join holds up to 1,\\d{3},\\d{3} rows of big_plans.orders .*Filter.*");
        assertThat(tools.findings(filtered))
                .noneMatch(text -> text.contains("join") || text.contains("user_id misses"));
        assertThat(rowsRead(filtered)).isLessThan(rowsRead(whole) / 4);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "WHERE site_id = 1 AND event_type = 'purchase'",
                "LIMIT 10",
                "WHERE site_id = 1 ORDER BY load_ms LIMIT 10"
            })
    void aStarOnAWideTableNamesItsHeaviestColumns(String rest) {
        String star = "SELECT * FROM big_plans.events " + rest;
        String named = "SELECT ts, load_ms FROM big_plans.events " + rest;
        assertThat(only(star)).contains("21 of 22 columns", "SELECT *", "Name only");
        assertThat(tools.findings(named)).isEmpty();
        assertThat(bytesRead(named)).isLessThan(bytesRead(star) / 2);
    }

    @Test
    void coarserPartitionsMendTooManyPartitions() {
        server.execute("""
                CREATE TABLE findings.monthly ENGINE = MergeTree PARTITION BY toYYYYMM(ts) ORDER BY id
                AS SELECT id, ts FROM dw.api_calls""");
        String sql = "SELECT ts FROM %s WHERE id = cityHash64(toUInt64(5))";
        assertThat(tools.findings(sql.formatted("dw.api_calls")))
                .last()
                .asString()
                .contains("372 partitions", "by month");
        assertThat(rowsRead(sql.formatted("findings.monthly"))).isLessThan(rowsRead(sql.formatted("dw.api_calls")) / 4);
    }

    @Test
    void rowsReadDuringPlanningAreCounted() {
        String sql = "SELECT (SELECT avg(load_ms) FROM big_plans.events %s)";
        assertThat(only(sql.formatted(""))).contains("subqueries read 500,000 rows");
        assertThat(rowsRead(sql.formatted("WHERE site_id = 1"))).isLessThan(rowsRead(sql.formatted("")) / 2);
    }

    @Test
    void theWorstFindingComesFirst() {
        assertThat(tools.findings("SELECT name FROM big_plans.customers UNION ALL SELECT url FROM big_plans.events"))
                .map(text -> text.substring(0, text.indexOf(' ')))
                .containsExactly("big_plans.events", "big_plans.customers");
    }

    @Test
    void aBucketedPartitionDoesNotExcuseTheFilter() {
        List<String> findings = tools.findings(TENANT);
        assertThat(findings).hasSize(2);
        assertThat(findings.get(0)).contains("of 200,000 rows", "filter on tenant_id misses the sorting key (id)");
        assertThat(findings.get(1)).contains("372 partitions", "(toDate(ts), tenant_id % 4)");
    }

    @Test
    void aMissingGrantIsNamed() {
        try (ToolCaller narrow = new ToolCaller(Login.READONLY_1_SELECT_ONLY)) {
            List<String> findings = narrow.findings(TENANT);
            assertThat(findings.get(0)).isEqualTo(tools.findings(TENANT).get(0));
            assertThat(findings.get(1)).contains("(toDate(ts), tenant_id % 4)", "SELECT on system.parts");
        }
    }

    @Test
    void aLoginWithALowRowLimitStillGetsFindings() {
        try (ToolCaller capped = new ToolCaller(Login.CONSTRAINED)) {
            JsonNode result = capped.result(
                    "analyze_query", Map.of("sql", TENANT + " UNION ALL SELECT sum(id) FROM merge('staging', '.*')"));
            assertThat(result.path("findings").path(0).asText()).contains("tenant_id");
            assertThat(result.path("plan").asText()).startsWith("Not seen: ");
        }
    }

    private static void scattered(String table, String index) {
        server.execute("CREATE TABLE findings." + table + " (id UInt64, token UInt64" + index
                + ") ENGINE = MergeTree ORDER BY id AS SELECT number, cityHash64(number) FROM numbers(200000)");
    }

    private static String only(String sql) {
        List<String> findings = tools.findings(sql);
        assertThat(findings).hasSize(1);
        return findings.get(0);
    }

    /** From the log, since a result's own count leaves out the columns that are read after a LIMIT. */
    private static long bytesRead(String sql) {
        String id = UUID.randomUUID().toString();
        server.query(sql + " FORMAT Null", Map.of("query_id", id));
        // The entry is written after the reply.
        String bytes = "";
        for (int attempt = 0; bytes.isEmpty() && attempt < 500; attempt++) {
            server.execute("SYSTEM FLUSH LOGS");
            bytes = server.query("SELECT ProfileEvents['CompressedReadBufferBytes'] FROM system.query_log"
                    + " WHERE type = 'QueryFinish' AND query_id = '" + id + "'");
        }
        return Long.parseLong(bytes.strip());
    }

    /** Without the condition cache, which would credit a repeat with the savings. */
    private static long rowsRead(String sql) {
        return Json.tree(server.query(sql + " FORMAT JSONCompact", Map.of("use_query_condition_cache", "0")))
                .path("statistics")
                .required("rows_read")
                .asLong();
    }
}
