package io.clickhousex.advice.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Login;
import io.clickhousex.testing.NewerServer;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@OwnLogins
@NewerServer
@ExtendWith(BigTables.class)
class ScanBudgetTest {
    private static final String RUN = "run_query";
    private static final String REFUSED = "over the profile's max_scan_rows of 200,000";
    private static final String STOPPED = "ClickHouse stopped the query";
    private static final String COSTLY = "SELECT max(url) FROM big_plans.events WHERE country = 'US'";
    private static final String TENANT = "SELECT avg(latency_ms) FROM dw.api_calls WHERE tenant_id = 7";

    @TempDir
    static Path snapshots;

    private static TestClickHouse server;
    private static ToolCaller readOnly;
    private static ToolCaller enforcing;

    @BeforeAll
    static void start() {
        server = TestClickHouse.shared();
        readOnly = budgeted(Login.READONLY_1, 200_000);
        enforcing = budgeted(Login.ADMIN, 200_000);
    }

    @AfterAll
    static void stop() {
        readOnly.close();
        enforcing.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM big_plans.events LIMIT 10",
                "SELECT url FROM big_plans.events LIMIT 10 OFFSET 1000",
                "SELECT url FROM big_plans.events WHERE country = 'US' LIMIT 10",
                "SELECT url FROM big_plans.events ORDER BY site_id LIMIT 10",
                "SELECT DISTINCT device FROM big_plans.events LIMIT 2",
                "SELECT max(url) FROM (SELECT url FROM big_plans.events LIMIT 10)",
                "SELECT url FROM (SELECT url FROM big_plans.events) LIMIT 10",
                "SELECT url, tag FROM big_plans.events ARRAY JOIN tags AS tag LIMIT 10",
                "SELECT * FROM big_plans.orders FINAL LIMIT 10",
                "SELECT url FROM big_plans.events e LEFT JOIN staging.crm_lead_2020 l ON l.id = e.site_id LIMIT 10",
                "SELECT count() FROM big_plans.events",
                "FROM big_plans.events SELECT url LIMIT 10",
                "(SELECT url FROM big_plans.events LIMIT 10)",
                "SELECT count() FROM big_plans.orders WHERE order_id > 5",
                "SELECT max(url) FROM big_plans.events WHERE site_id = 1",
                "SELECT url FROM big_plans.events WHERE user_id = cityHash64(toUInt64(5))",
                "WITH e AS (SELECT * FROM big_plans.events) SELECT (SELECT max(url) FROM e WHERE site_id = 1)",
                "SELECT max(url) FROM view(SELECT * FROM big_plans.events) WHERE site_id = 1",
                "SELECT sum(id) FROM merge('staging', '.*')",
                "SELECT number FROM system.numbers WHERE number % 2 = 1 LIMIT 3",
                "EXPLAIN indexes = 1 SELECT max(url) FROM big_plans.events",
                "EXPLAIN ANALYZE SELECT url FROM big_plans.events LIMIT 10",
                "DESCRIBE big_plans.events",
                "SHOW TABLES FROM staging"
            })
    void aQueryWithinTheBudgetRuns(String sql) {
        for (ToolCaller tools : List.of(readOnly, enforcing)) {
            assertThat(tools.result(RUN, Map.of("sql", sql)).path("row_count").asInt())
                    .isPositive();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT url FROM big_plans.events",
                "SELECT url FROM big_plans.events LIMIT 300000",
                "SELECT url FROM big_plans.events LIMIT 10 OFFSET 300000",
                "SELECT url FROM big_plans.events ORDER BY url LIMIT 10",
                "SELECT url, count() FROM big_plans.events GROUP BY url LIMIT 10",
                "SELECT sum(load_ms) OVER () FROM big_plans.events LIMIT 10",
                "SELECT url FROM big_plans.events UNION ALL SELECT url FROM big_plans.events LIMIT 1",
                "SELECT url FROM big_plans.events JOIN big_plans.orders USING user_id LIMIT 1",
                "SELECT (SELECT max(url) FROM big_plans.events)",
                "SELECT name FROM big_plans.customers WHERE user_id IN (SELECT user_id FROM big_plans.events) LIMIT 1",
                "SELECT max(url) FROM merge('big_plans', '^events$')",
                "EXPLAIN SELECT round((SELECT avg(load_ms) FROM big_plans.events))",
                "EXPLAIN ANALYZE SELECT max(url) FROM big_plans.events",
                "explain /* timed */ analyze actions = 1 SELECT max(url) FROM big_plans.events"
            })
    void aQueryOverTheBudgetIsRefused(String sql) {
        for (ToolCaller tools : List.of(readOnly, enforcing)) {
            assertThat(tools.error(RUN, Map.of("sql", sql))).contains(REFUSED);
        }
    }

    @ParameterizedTest
    @EnumSource(
            names = {
                "ADMIN",
                "READONLY_1",
                "READONLY_2",
                "CONSTRAINED",
                "CONSTRAINED_BREAK",
                "QUERY_CACHE",
                "READONLY_1_SELECT_ONLY",
                "LIMIT_20"
            })
    void aRestrictedLoginIsRefusedWithTheFindings(Login login) {
        try (ToolCaller tools = budgeted(login, 20_000)) {
            assertThat(tools.error(RUN, Map.of("sql", TENANT)))
                    .contains("max_scan_rows of 20,000", "tenant_id misses the sorting key");
            assertThat(tools.result(RUN, Map.of("sql", "SELECT * FROM dw.events LIMIT 10"))
                            .path("row_count")
                            .asInt())
                    .isEqualTo(10);
        }
    }

    @Test
    void aRefusedQueryAndItsSubqueryNeverRun() {
        String trap = "SELECT sum(throwIf(load_ms > 0, 'It ran')) FROM big_plans.events";
        assertThat(readOnly.error(RUN, Map.of("sql", trap))).contains(REFUSED);
        assertThat(readOnly.error(RUN, Map.of("sql", "SELECT 1 + (" + trap + ")")))
                .contains(REFUSED);
    }

    @Test
    void aSubqueryOverACommonTableIsCountedOnceItHasRun() {
        String sql = "WITH e AS (SELECT * FROM big_plans.events) SELECT (SELECT max(url) FROM e)";
        assertThat(readOnly.error(RUN, Map.of("sql", sql))).contains(REFUSED);
        assertThat(enforcing.error(RUN, Map.of("sql", sql))).contains(STOPPED);
    }

    @Test
    void theBudgetAppliesToSnapshotsAndTrialsButNotToPlans() {
        assertThat(readOnly.error(RUN, Map.of("sql", COSTLY, "snapshot", true))).contains(REFUSED);
        assertThat(readOnly.error("analyze_query", Map.of("sql", COSTLY, "types", "analyze")))
                .contains(REFUSED);
        assertThat(readOnly.error(
                        "analyze_query", Map.of("sql", COSTLY + " LIMIT 1", "try_index", "country TYPE minmax")))
                .contains(REFUSED);
        assertThat(enforcing
                        .result("analyze_query", Map.of("sql", COSTLY, "types", "plan,pipeline,estimate"))
                        .path("estimate")
                        .asText())
                .contains("500000");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT sum(number) FROM numbers(10000000)",
                "SELECT url FROM big_plans.events WHERE url LIKE '%nowhere%' LIMIT 10",
                "SELECT count() FROM (SELECT DISTINCT device FROM big_plans.events LIMIT 10)"
            })
    void theEngineStopsWhatTheEstimateMisses(String sql) {
        assertThat(enforcing.error(RUN, Map.of("sql", sql))).contains(STOPPED, "max_scan_rows");
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.csv", "out.parquet"})
    void theBudgetAppliesToExports(String file) {
        String rare = "SELECT url FROM big_plans.events WHERE url LIKE '%never%' LIMIT 10";
        assertThat(readOnly.error("export_query", Map.of("sql", COSTLY, "file", file)))
                .contains(REFUSED);
        assertThat(enforcing.error("export_query", Map.of("sql", rare, "file", file)))
                .contains(STOPPED);
        assertThat(snapshots.resolve(file)).doesNotExist();
    }

    @Test
    void theBudgetDoesNotApplyToCatalogueQueries() {
        try (ToolCaller tools = budgeted(Login.ADMIN, 10)) {
            assertThat(tools.error(RUN, Map.of("sql", TENANT))).contains("372 partitions");
            assertThat(tools.result(RUN, Map.of("sql", "SELECT * FROM big_plans.events LIMIT 10"))
                            .path("row_count")
                            .asInt())
                    .isEqualTo(10);
        }
    }

    @Test
    void theLoginsOwnLowerLimitStands() {
        String dsn = TestClickHouse.withOption(server.dsn(), "max_rows_to_read", "50000");
        try (ToolCaller tools = new ToolCaller(dsn, Map.of("max_scan_rows", "200000"), snapshots)) {
            assertThat(tools.error(RUN, Map.of("sql", "SELECT sum(number) FROM numbers(100000)")))
                    .contains("TOO_MANY_ROWS");
        }
    }

    @Test
    void withoutABudgetOnlyTheQueryIsSent() {
        String mark = UUID.randomUUID().toString();
        try (ToolCaller tools = new ToolCaller(Login.ADMIN)) {
            tools.result(RUN, Map.of("sql", "SELECT max(name), '" + mark + "' FROM big_plans.customers"));
        }
        server.execute("SYSTEM FLUSH LOGS");
        assertThat(server.query("SELECT count(), max(Settings['max_rows_to_read']) FROM system.query_log"
                        + " WHERE type = 'QueryStart' AND query NOT LIKE '%query_log%' AND query LIKE '%" + mark
                        + "%'"))
                .isEqualTo("1\t\n");
    }

    private static ToolCaller budgeted(Login login, long rows) {
        return new ToolCaller(
                TestClickHouse.shared().dsn(login), Map.of("max_scan_rows", Long.toString(rows)), snapshots);
    }
}
