package io.clickhousex.catalog.describe;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestCluster;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.network.RecordingProxy;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Embedded
class ShardedSchemaTest {
    private static final TestCluster CLUSTER = TestCluster.shared();

    @ParameterizedTest
    @EnumSource(names = {"ADMIN", "READONLY_1", "SELECT_ON_SHARDED"})
    void theOverviewAndTheSearchLeadToTheWholeTable(Login login) {
        try (ToolCaller tools = new ToolCaller(CLUSTER.dsn(login))) {
            ToolCaller.Result overview = tools.call("describe_schema", Map.of("database", "d"));
            assertThat(overview.lines("tables"))
                    .hasSize(5)
                    .first()
                    .asString()
                    .matches("d.events Distributed 600k rows ~?2.3 MiB on 2 shards, in MergeTree d.events_local");
            assertThat(overview.lines("databases")).containsExactly("d 9 tables 2.3 MiB");
            assertThat(overview.text()).doesNotContain("Not listed");
            ToolCaller.Result search = tools.call("describe_schema", Map.of("search", "tenant"));
            assertThat(search.lines("matches")).containsExactly("d.events.tenant UInt32");
            assertThat(search.text()).doesNotContain("Not listed");
        }
    }

    @Test
    void aDescriptionSaysWhatPartOfTheDataATableHolds() {
        try (ToolCaller tools = new ToolCaller(CLUSTER.dsn(Login.SELECT_ON_SHARDED))) {
            ToolCaller.Result orders = tools.call("describe_schema", Map.of("table", "d.orders", "values", true));
            assertThat(orders.field("table"))
                    .startsWith("d.orders Distributed('shards', 'd', 'orders_local', id) 1400 rows")
                    .endsWith("on 2 shards");
            assertThat(orders.field("read")).contains("read with FINAL");
            assertThat(orders.field("sample")).contains("1400 rows of all shards, all that it has");
            assertThat(tools.call("describe_schema", Map.of("table", "d.pay")).field("read"))
                    .contains("FINAL does not merge", "argMax");
            assertThat(tools.call("describe_schema", Map.of("table", "d.events_local"))
                            .lines("notes"))
                    .containsExactly("This holds one shard's rows only. For all of them, query d.events.");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"ADMIN", "READONLY_1", "SELECT_ON_SHARDED", "OLD_ANALYZER"})
    void aSampleCoversEveryShardBehindABalancer(Login login) throws IOException {
        try (RecordingProxy balancer = CLUSTER.balancer(login);
                ToolCaller tools = new ToolCaller(balancer.dsn())) {
            ToolCaller.Result events = tools.call("describe_schema", Map.of("table", "d.events", "values", true));
            assertThat(events.field("sample")).contains("of all shards", "places across the table");
            assertThat(events.lines("columns").get(1)).contains("'eu' 50%", "'us' 50%");
        }
    }

    @Test
    void aSampleOfUnevenShardsWeighsThemByTheirSizeAndKeepsToTheBudget() {
        withTable("ENGINE = MergeTree ORDER BY id", tools -> {
            ToolCaller.Result described =
                    tools.call("describe_schema", Map.of("table", "uneven.whole", "values", true));
            assertThat(described.lines("columns").get(1)).contains("1 80%, 2 20%");
            CLUSTER.query("SYSTEM FLUSH LOGS");
            assertThat(
                            CLUSTER.query(
                                    "SELECT max(read_rows) BETWEEN 1 AND 100000 FROM system.query_log WHERE is_initial_query AND query_id LIKE 'mcp-%' AND has(tables, 'uneven.whole')"))
                    .isEqualTo("1\n");
        });
    }

    @Test
    void aTableThatCannotBeCountedGivesTheFirstRowsOfEachShard() {
        withTable("ENGINE = Memory", tools -> {
            ToolCaller.Result described =
                    tools.call("describe_schema", Map.of("table", "uneven.whole", "values", true));
            assertThat(described.field("sample")).contains("the first of each shard only");
            assertThat(described.lines("columns").get(1)).contains("1 50%", "2 50%");
        });
    }

    @Test
    void aLocalTableIsSampledEvenIfAnotherNodeListedItsParts() throws IOException {
        CLUSTER.onEveryNode(
                "CREATE DATABASE named",
                "CREATE TABLE named.t (id UInt32, node UInt16) ENGINE = MergeTree PARTITION BY node ORDER BY id AS SELECT number, tcpPort() FROM numbers(300000)");
        try (RecordingProxy balancer = CLUSTER.balancer(Login.ADMIN);
                ToolCaller tools = new ToolCaller(balancer.dsn())) {
            // The parts are listed by the first node alone.
            balancer.always((request, link) -> link.forward(
                    request,
                    CLUSTER.shard(request.contains("mergeTreeIndex") ? 1 : 2).httpPort()));
            ToolCaller.Result described = tools.call("describe_schema", Map.of("table", "named.t", "values", true));
            assertThat(described.field("sample")).contains("places across the table");
            assertThat(described.lines("columns").get(1))
                    .endsWith(CLUSTER.shard(2).tcpPort() + " 100%");
        } finally {
            CLUSTER.onEveryNode("DROP DATABASE named SYNC");
        }
    }

    private static void withTable(String engine, Consumer<ToolCaller> test) {
        CLUSTER.onEveryNode(
                "CREATE DATABASE uneven",
                "CREATE TABLE uneven.part (id UInt32, shard UInt8) " + engine,
                "CREATE TABLE uneven.whole AS uneven.part ENGINE = Distributed(shards, uneven, part)");
        CLUSTER.shard(1).query("INSERT INTO uneven.part SELECT number, 1 FROM numbers(400000)");
        CLUSTER.shard(2).query("INSERT INTO uneven.part SELECT number, 2 FROM numbers(100000)");
        try (ToolCaller tools = new ToolCaller(CLUSTER.dsn(), Map.of("max_scan_rows", "100000"))) {
            test.accept(tools);
        } finally {
            CLUSTER.onEveryNode("DROP DATABASE uneven SYNC");
        }
    }
}
