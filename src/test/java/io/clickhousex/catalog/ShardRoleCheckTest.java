package io.clickhousex.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.core.Json;
import io.clickhousex.core.Requester;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.StaffTables;
import io.clickhousex.testing.TestCluster;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.tools.api.ToolReply;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Embedded
class ShardRoleCheckTest {
    private static final Requester BOB = StaffTables.person("bob", "europe");
    private static final ToolCaller TOOLS = tools(StaffTables.dsn("mapped"));

    @AfterAll
    static void close() {
        TOOLS.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count() FROM staff.everywhere",
                "SELECT count() FROM everywhere",
                "SELECT count() FROM staff.seen",
                "SELECT * FROM staff.counted",
                "SELECT * FROM staff.of_region(region = 'us')",
                "SELECT count() FROM staff.merged",
                "SELECT count() FROM staff.proxied",
                "SELECT count() FROM staff.fed",
                "SELECT count() FROM staff.two_hops",
                "SELECT count() FROM merge('staff', '^every')",
                "SELECT count() FROM merge(concat('st', 'aff'), concat('^ev', 'ery'))",
                "SELECT count() FROM cluster(shards, staff.sales)",
                "SELECT count() FROM clusterAllReplicas('shards', view(SELECT * FROM staff.sales))",
                "SELECT count() FROM cluster('with_secret', 'staff', 'everywhere')",
                "WITH 'shards' AS with_secret SELECT count() FROM cluster(with_secret, staff.sales)",
                "SELECT 1 FROM staff.sales AS a JOIN staff.`everywhere` AS b USING region",
                "SELECT 'us' IN (staff.everywhere)",
                "SELECT globalIn('us', everywhere)",
                "WITH everywhere AS other SELECT 'us' IN other",
                "DESCRIBE (SELECT (SELECT count() FROM staff.everywhere))",
                "EXPLAIN SELECT (SELECT count() FROM staff.everywhere)"
            })
    void refusesAReadThatLeavesTheNodeWithoutTheRole(String sql) {
        assertThat(query(TOOLS, sql)).startsWith("This read is refused").contains("your ClickHouse role");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        SELECT count() AS everywhere FROM staff.sales WHERE region IN ('eu', lower('US')) | 1
        SELECT count() FROM staff.nearby                                                  | 1
        SELECT count() FROM staff.merged_nearby                                           | 2
        SELECT count() FROM merge('staff', '^sales')                                      | 1
        SELECT count() FROM staff.trusted                                                 | 2
        SELECT count() FROM trusted WHERE region GLOBAL IN (SELECT region FROM sales)     | 2
        SELECT count() FROM cluster(with_secret, staff.sales)                             | 2
        """)
    void theRowPolicyHoldsOnThisNodeAndOnAClusterWithASecret(String sql, int rows) {
        assertThat(Json.tree(query(TOOLS, sql)).path("data").asText().lines())
                .last()
                .isEqualTo("" + rows);
    }

    @Test
    void aRoleNeedsNoGrantOnTheClusterToReadItsTable() {
        assertThat(text(TOOLS.reply(
                        StaffTables.person("cy", "america"),
                        "run_query",
                        Map.of("sql", "SELECT count() * 111 FROM staff.trusted"))))
                .contains("444");
    }

    @Test
    void theOtherToolsDescribeSuchATableAndReadNoOtherShard() {
        assertThat(query(TOOLS, "DESCRIBE staff.everywhere")).contains("region");
        assertThat(text(TOOLS.reply(BOB, "describe_schema", Map.of("table", "everywhere", "values", true))))
                .contains("region String", "No sample")
                .doesNotContain("'us'");
        String sql = "SELECT * FROM staff.seen";
        assertThat(List.of(
                        TOOLS.reply(BOB, "analyze_query", Map.of("sql", sql)),
                        TOOLS.reply(BOB, "export_query", Map.of("sql", sql, "file", "a.csv"))))
                .allSatisfy(reply ->
                        assertThat(text(reply)).contains("does not reach every shard of staff.everywhere", "<secret>"));
    }

    @Test
    void aTableIsCheckedAsSoonAsItIsReplaced() {
        TestCluster.shared().query("CREATE TABLE staff.late AS staff.sales");
        assertThat(query(TOOLS, "SELECT count() FROM staff.late")).contains("row_count");
        TestCluster.shared().query("CREATE OR REPLACE TABLE staff.late AS staff.everywhere");
        assertThat(query(TOOLS, "SELECT count() FROM staff.late")).startsWith("This read is refused");
    }

    @Test
    void aWriteCannotCopyWhatAReadMayNotSee() {
        try (ToolCaller writer = tools(StaffTables.dsn("mapped_writer"))) {
            for (String rows : List.of(
                    "SELECT * FROM staff.everywhere",
                    "VALUES ((SELECT max(region) FROM staff.seen))",
                    "SELECT * FROM remote('127.0.0.1:"
                            + TestCluster.shared().shard(2).tcpPort() + "', staff.sales)",
                    "SELECT * FROM staff.sales SETTINGS enable_parallel_replicas = 1")) {
                assertThat(text(writer.reply(
                                StaffTables.person("ann", "europe"),
                                "run_command",
                                Map.of("sql", "INSERT INTO pay.notes " + rows))))
                        .as(rows)
                        .startsWith("This read is refused");
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "prefer_global_in_and_join=1, everywhere, prefer_global_in_and_join=0",
        "enable_parallel_replicas=1&parallel_replicas_for_non_replicated_merge_tree=1, sales, enable_parallel_replicas=0"
    })
    void aSettingThatWouldDefeatTheCheckIsNamed(String settings, String table, String mend) {
        try (ToolCaller tools = tools(StaffTables.dsn("mapped_writer") + "&" + settings)) {
            assertThat(query(tools, "SELECT count() FROM " + table)).contains("your ClickHouse role", mend);
        }
    }

    private static ToolCaller tools(String dsn) {
        return new ToolCaller(
                dsn.replace("/default?", "/staff?"), Map.of("role_map", StaffTables.ROLE_MAP, "allow_write", "true"));
    }

    private static String query(ToolCaller tools, String sql) {
        return text(tools.reply(BOB, "run_query", Map.of("sql", sql)));
    }

    private static String text(ToolReply reply) {
        return reply.texts().get(0);
    }
}
