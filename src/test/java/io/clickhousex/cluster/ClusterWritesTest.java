package io.clickhousex.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.TestCluster;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.ToolCaller.Result;
import io.clickhousex.testing.network.RecordingProxy;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Embedded
class ClusterWritesTest {
    private static final Map<String, String> WRITES = Map.of("allow_write", "true");
    private static final TestCluster CLUSTER = TestCluster.shared();

    private final ToolCaller tools = new ToolCaller(CLUSTER.dsn(), WRITES);

    @BeforeEach
    void create() {
        CLUSTER.onEveryNode(
                "CREATE DATABASE writes",
                "CREATE TABLE writes.part (id UInt64) ENGINE = MergeTree ORDER BY id",
                "CREATE TABLE writes.whole AS writes.part ENGINE = Distributed(shards, writes, part, id)");
    }

    @AfterEach
    void drop() {
        tools.close();
        CLUSTER.onEveryNode("DROP DATABASE writes SYNC");
    }

    @Test
    void anInsertSaysThatRowsAreQueuedAndGivesNoWrongCount() {
        Result selected = run("INSERT INTO writes.whole SELECT number FROM numbers(100)");
        Result given = run("INSERT INTO writes.whole VALUES (1), (2), (4)");

        assertThat(selected.text()).doesNotContain("written_").contains("queued on", "No count is given");
        assertThat(given.field("written_rows")).isEqualTo("3");
        assertThat(given.lines("notes"))
                .singleElement()
                .asString()
                .contains("queued", "distributed_foreground_insert = 1");
    }

    @Test
    void anInsertThatWaitsForTheShardsNeedsNoNote() {
        Result result = run("INSERT INTO writes.whole SETTINGS distributed_foreground_insert = 1 VALUES (1), (2), (4)");

        assertThat(result.field("written_rows")).isEqualTo("3");
        assertThat(result.lines("notes")).isEmpty();
        assertThat(CLUSTER.query("SELECT count() FROM writes.whole")).isEqualTo("3\n");
    }

    @Test
    void aViewOnTheLocalTableLeavesTheCountUnknown() {
        CLUSTER.query("CREATE MATERIALIZED VIEW writes.copy ENGINE = Memory AS SELECT * FROM writes.part");

        assertThat(run("INSERT INTO writes.whole VALUES (1), (2), (4)").text()).doesNotContain("written_rows");
    }

    @Test
    void anInsertIntoOneShardNamesTheDistributedTable() {
        Result result = tools.call("run_command", Map.of("sql", "INSERT INTO part VALUES (1)", "database", "writes"));

        assertThat(result.field("written_rows")).isEqualTo("1");
        assertThat(result.lines("notes"))
                .singleElement()
                .asString()
                .contains("one server only", "insert into writes.whole");
    }

    @Test
    void truncatingADistributedTableSaysThatItRemovedNothing() {
        CLUSTER.insert("INSERT INTO writes.whole SELECT number FROM numbers(10)");

        assertThat(run("TRUNCATE writes.whole").text())
                .contains("No rows were removed", "TRUNCATE writes.part ON CLUSTER shards");
        assertThat(CLUSTER.query("SELECT count() FROM writes.whole")).isEqualTo("10\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "DELETE FROM writes.part WHERE id < 5 | DELETE FROM writes.part ON CLUSTER shards WHERE id < 5",
                "ALTER TABLE writes.part ADD COLUMN n UInt8 | ALTER TABLE writes.part ON CLUSTER shards ADD COLUMN n UInt8",
                "ALTER TABLE writes.whole ADD COLUMN n UInt8 | writes.part, which needs the same change",
                "CREATE TABLE writes.t (n UInt8) ENGINE = Memory | CREATE TABLE writes.t ON CLUSTER shards …",
                "DROP TABLE writes.whole | DROP TABLE writes.whole ON CLUSTER shards"
            })
    void aChangeOnOneServerGetsTheFormForAll(String sql, String form) {
        assertThat(run(sql).lines("notes")).singleElement().asString().contains("reached one server only", form);
        assertThat(CLUSTER.shard(2)
                        .query("SELECT table, name FROM system.columns WHERE database = 'writes' ORDER BY ALL"))
                .isEqualTo("part\tid\nwhole\tid\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"DELETE FROM %s WHERE id = 1", "ALTER TABLE %s UPDATE id = 1 WHERE 1", "OPTIMIZE TABLE %s FINAL"
            })
    void aRefusedMutationIsLedToTheLocalTables(String sql) {
        assertThat(tools.error("run_command", Map.of("sql", sql.formatted("writes.whole"))))
                .endsWith(sql.formatted("writes.part ON CLUSTER shards"));
    }

    @Test
    void aTableThatOnlyThisNodeHasNeedsNoNoteOnOtherNodes() {
        CLUSTER.query("CREATE TABLE writes.scratch (n UInt8) ENGINE = Memory");

        assertThat(List.of(
                        "INSERT INTO writes.scratch VALUES (1)",
                        "TRUNCATE writes.scratch",
                        "DROP TABLE writes.scratch"))
                .flatMap(sql -> run(sql).lines("notes"))
                .singleElement()
                .asString()
                .startsWith("TRUNCATE removes 1 of 1 rows");
    }

    @Test
    void cloudCarriesAChangeToEveryNodeByItself() {
        try (ToolCaller cloud = new ToolCaller(TestClickHouse.withOption(CLUSTER.dsn(), "cloud_mode", "1"), WRITES)) {
            assertThat(cloud.call("run_command", Map.of("sql", "TRUNCATE writes.part"))
                            .lines("notes"))
                    .isEmpty();
        }
    }

    @Test
    void aTableThatAShardLacksIsNamed() {
        CLUSTER.shard(2).query("DROP TABLE writes.part");

        assertThat(tools.error("SELECT * FROM writes.whole"))
                .contains("The servers differ", CLUSTER.shard(2).address(), "ON CLUSTER");
        assertThat(tools.call("server_status", Map.of()).lines("problems"))
                .anyMatch(line -> line.startsWith(
                        "writes.part was not found on " + CLUSTER.shard(2).address()));
    }

    @Test
    void aWriteOfUnknownOutcomeIsFoundFromAnyNode() throws IOException {
        try (RecordingProxy relay = new RecordingProxy(CLUSTER.shard(2).dsn(Login.ADMIN));
                ToolCaller cutOff = new ToolCaller(relay.dsn(), WRITES)) {
            relay.once("INSERT INTO", (request, link) -> link.forwardAndCut(request, 0));
            String error = cutOff.error("run_command", Map.of("sql", "INSERT INTO writes.part VALUES (1)"));
            CLUSTER.onEveryNode("SYSTEM FLUSH LOGS");

            assertThat(error).contains("outcome is unknown", "finding nothing on one proves nothing");
            assertThat(tools.query(error.replaceFirst(".* run (SELECT .*'), before .*", "$1"))
                            .toString())
                    .contains("QueryFinish");
        }
    }

    @Test
    void aLoneServerIsAskedOnceAndGetsNoNewWords() throws IOException {
        try (RecordingProxy relay = new RecordingProxy(TestClickHouse.shared().dsn());
                ToolCaller lone = new ToolCaller(relay.dsn(), WRITES)) {
            assertThat(List.of(
                            "CREATE TABLE lone_rows (n UInt8) ENGINE = Null",
                            "INSERT INTO lone_rows SELECT 1",
                            "DROP TABLE lone_rows"))
                    .allSatisfy(sql -> assertThat(lone.result("run_command", Map.of("sql", sql))
                                    .fieldNames())
                            .toIterable()
                            .containsExactly("written_rows", "written_bytes", "query_id"));
            assertThat(relay.requests("system.clusters")).hasSize(1);
            assertThat(lone.call("server_status", Map.of()).text())
                    .doesNotContain("\"cluster\"", "one node", "\"On ", "queues");
        }
    }

    private Result run(String sql) {
        return tools.call("run_command", Map.of("sql", sql));
    }
}
