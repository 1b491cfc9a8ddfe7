package io.clickhousex.status;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Json;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestCluster;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.ToolCaller.Result;
import io.clickhousex.testing.network.RecordingProxy;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Embedded
class ClusterStatusTest {
    private static final TestCluster CLUSTER = TestCluster.shared();
    private static final String FIRST = CLUSTER.shard(1).address() + " (shard 1)";
    private static final String SECOND = CLUSTER.shard(2).address() + " (shard 2)";

    @AfterEach
    void drop() {
        CLUSTER.onEveryNode("DROP DATABASE IF EXISTS staged SYNC");
    }

    @ParameterizedTest
    @EnumSource(names = {"ADMIN", "READONLY_1", "CLUSTER_STATUS"})
    void aHealthyClusterIsCoveredThroughABalancer(Login login) throws IOException {
        CLUSTER.onEveryNode("SYSTEM FLUSH LOGS");
        try (RecordingProxy balancer = CLUSTER.balancer(login)) {
            Result status = status(balancer.dsn(), Map.of());

            assertThat(status.field("cluster")).isEqualTo("shards, 2 nodes in 2 shards, all answering");
            assertThat(status.field("fine"))
                    .contains(
                            "replicas",
                            "distribution queues",
                            "replication queues",
                            "parts",
                            "columns",
                            "view definitions of this node");
            assertThat(status.lines("costliest_last_hour")).isNotEmpty();
            assertThat(status.lines("not_seen"))
                    .containsExactly("memory (system.asynchronous_metrics): no such table on this server");
            assertThat(status.lines("notes")).isEmpty();
        }
    }

    @Test
    void aLoginWithoutTheGrantsIsToldWhichNodeItSees() {
        Result status = status(CLUSTER.shard(2).dsn(Login.SELECT_ON_SHARDED), Map.of());

        assertThat(status.lines("notes"))
                .singleElement()
                .asString()
                .contains("the view of one node", ":" + CLUSTER.shard(2).tcpPort(), "system.clusters");
        assertThat(status.field("cluster")).isEmpty();
    }

    @Test
    void aClusterInTheProfileThatDoesNotExistGetsThoseThatDo() {
        assertThat(status(CLUSTER.dsn(), Map.of("cluster", "it's")).lines("notes"))
                .singleElement()
                .asString()
                .contains("the view of one node", "no cluster", "The clusters are: shards, unsharded, with_secret.");
    }

    @Test
    void columnsThatDifferAreNamedWithTheirNodes() {
        CLUSTER.onEveryNode(
                "CREATE DATABASE staged",
                "CREATE TABLE staged.t (id UInt8) ENGINE = Memory",
                "CREATE TABLE staged.u (id UInt8) ENGINE = MergeTree ORDER BY ()");
        CLUSTER.shard(2).query("ALTER TABLE staged.t ADD COLUMN note String");
        CLUSTER.shard(2).query("ALTER TABLE staged.u MODIFY COLUMN id UInt64");
        CLUSTER.shard(2).query("CREATE TABLE staged.only_here (id UInt8) ENGINE = Memory");

        assertThat(status(CLUSTER.dsn(), Map.of()).lines("problems"))
                .filteredOn(line -> line.contains("staged."))
                .containsExactly(
                        "The columns of staged.t differ: note String on " + SECOND + "; not on " + FIRST
                                + ". Repeat the missing ALTER with ON CLUSTER.",
                        "The columns of staged.u differ: id UInt8 on " + FIRST + "; id UInt64 on " + SECOND
                                + ". Repeat the missing ALTER with ON CLUSTER.");
    }

    @Test
    void aQueueThatWasStoppedGetsItsMend() {
        CLUSTER.onEveryNode(
                "CREATE DATABASE staged",
                "CREATE TABLE staged.part (id UInt8) ENGINE = Memory",
                "CREATE TABLE staged.whole AS staged.part ENGINE = Distributed(shards, staged, part, id)");
        CLUSTER.shard(2).query("SYSTEM STOP DISTRIBUTED SENDS staged.whole");
        CLUSTER.shard(2).query("INSERT INTO staged.whole VALUES (0)");

        assertThat(status(CLUSTER.dsn(), Map.of()).lines("problems"))
                .anyMatch(line -> line.startsWith("On " + SECOND + ": Inserts into staged.whole for shard 1")
                        && line.contains("SYSTEM START DISTRIBUTED SENDS"));
        CLUSTER.shard(2).query("SYSTEM START DISTRIBUTED SENDS");
        Eventually.holds(
                "the row arrives",
                () -> CLUSTER.query("SELECT count() FROM staged.whole").equals("1\n"));
    }

    /** The embedded engine cannot replicate, so real tables with the columns of its system tables hold these rows. */
    @Test
    void troubleWithReplicationIsNamedWithItsNode() {
        CLUSTER.onEveryNode("CREATE DATABASE staged");
        for (String table : List.of("replicas", "replication_queue", "distributed_ddl_queue")) {
            String columns = CLUSTER.query(
                    "SELECT arrayStringConcat(groupArray('`' || name || '` ' || type), ', ') FROM system.columns WHERE database = 'system' AND table = '"
                            + table + "' FORMAT TSVRaw");
            CLUSTER.onEveryNode("CREATE TABLE staged." + table + " (" + columns + ") ENGINE = Memory");
        }
        CLUSTER.onEveryNode(
                "INSERT INTO staged.replicas (database, table, is_readonly) VALUES ('a', 'off', 1), ('a', 'well', 0)");
        CLUSTER.shard(2)
                .query(
                        "INSERT INTO staged.replicas (database, table, absolute_delay, queue_size) VALUES ('a', 'late', 600, 9)");
        CLUSTER.shard(2)
                .query(
                        "INSERT INTO staged.replication_queue (database, table, create_time, num_tries, last_exception) VALUES ('a', 'late', now() - 600, 50, 'No active replica has part'), ('a', 'well', now(), 1, '')");
        CLUSTER.query(
                "INSERT INTO staged.distributed_ddl_queue (entry, host, port, status, query_create_time, query) VALUES ('q1', 'ch3', 9000, 'Inactive', now() - 600, 'ALTER TABLE t DELETE WHERE a = \\'secret\\''), ('q1', 'well', 9000, 'Finished', now() - 600, ''), ('q2', 'well', 9000, 'Active', now(), '')");

        try (ToolCaller tools = new ToolCaller(CLUSTER.dsn());
                GatewayCall call = tools.gateways()
                        .of(Optional.empty())
                        .begin(CallContext.detached(), ProfileSettings.QUERY_TIMEOUT, Optional.empty())) {
            assertThat(new Result(Json.write(
                                    new ServerHealth(call, "staged", 1).report().fields()))
                            .lines("problems"))
                    .containsExactly(
                            "On " + FIRST + ", " + SECOND
                                    + ": Replica a.off is read-only: check its connection to Keeper.",
                            "On " + SECOND
                                    + ": Replica a.late lags 10 min with 9 queued: see system.replication_queue.",
                            "On " + SECOND
                                    + ": Replication of a.late has 1 task stuck for up to 10 min: No active replica has part",
                            "On ch3:9000: 1 ON CLUSTER statement unfinished after 10 min, which blocks later ones. The first: ALTER TABLE t DELETE WHERE a = ?");
        }
    }

    private static Result status(String dsn, Map<String, String> fields) {
        try (ToolCaller tools = new ToolCaller(dsn, fields)) {
            return tools.call("server_status", Map.of());
        }
    }

    @Test
    void aBrokenPipelineIsNamedWithItsNode() {
        CLUSTER.onEveryNode(
                "CREATE DATABASE staged", "CREATE TABLE staged.t ENGINE = MergeTree ORDER BY () AS SELECT 1 AS n");
        CLUSTER.shard(2).query("ALTER TABLE staged.t DETACH PARTITION ALL");

        assertThat(status(CLUSTER.dsn(Login.READONLY_1), Map.of()).lines("problems"))
                .anyMatch(line -> line.startsWith("On " + SECOND + ": staged.t has 1 detached part"));
    }
}
