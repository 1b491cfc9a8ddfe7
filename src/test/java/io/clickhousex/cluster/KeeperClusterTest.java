package io.clickhousex.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.ContainerServer;
import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.RawHttp;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.ToolCaller.Result;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.testcontainers.clickhouse.ClickHouseContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.images.builder.Transferable;
import org.testcontainers.lifecycle.Startables;

/** Replication and {@code ON CLUSTER}, which need Keeper. The two containers are both two shards and two replicas. */
@Tag("containers")
class KeeperClusterTest {
    private static final String CONFIG = """
            <clickhouse>%s
              <zookeeper><node><host>one</host><port>9181</port></node></zookeeper>
              <macros><replica>%s</replica></macros>
              <interserver_http_host>%2$s</interserver_http_host>
              <remote_servers replace="1">
                <shards><shard>%3$s</shard><shard>%4$s</shard></shards>
                <copies><shard>%3$s%4$s</shard></copies>
              </remote_servers>
            </clickhouse>""";
    private static final String KEEPER = """
            <keeper_server>
              <tcp_port>9181</tcp_port><server_id>1</server_id>
              <log_storage_path>/var/lib/clickhouse/coordination/log</log_storage_path>
              <snapshot_storage_path>/var/lib/clickhouse/coordination/snapshots</snapshot_storage_path>
              <raft_configuration><server><id>1</id><hostname>localhost</hostname><port>9234</port></server></raft_configuration>
            </keeper_server>""";
    private static final String REPLICA = "<replica><host>%s</host><port>9000</port><user>admin</user><password>"
            + Login.PASSWORD + "</password></replica>";

    private static final Network NETWORK = Network.newNetwork();
    private static final ClickHouseContainer ONE = node("one", KEEPER);
    private static final ClickHouseContainer TWO = node("two", "");

    private static ClickHouseContainer node(String name, String keeper) {
        return ContainerServer.container(System.getProperty("testcontainers.clickhouse.image"))
                .withNetwork(NETWORK)
                .withNetworkAliases(name)
                .withCreateContainerCmdModifier(create -> create.withHostName(name))
                .withCopyToContainer(
                        Transferable.of(
                                CONFIG.formatted(keeper, name, REPLICA.formatted("one"), REPLICA.formatted("two"))),
                        "/etc/clickhouse-server/config.d/cluster.xml");
    }

    @BeforeAll
    static void start() {
        Startables.deepStart(ONE, TWO).join();
    }

    @AfterAll
    static void stop() {
        TWO.stop();
        ONE.stop();
        NETWORK.close();
    }

    @Test
    void theFormInANoteReachesEveryShard() {
        sql(ONE, "CREATE TABLE part ON CLUSTER shards (id UInt8) ENGINE = MergeTree ORDER BY id");
        sql(ONE, "CREATE TABLE whole ON CLUSTER shards AS part ENGINE = Distributed(shards, default, part, id)");
        sql(ONE, "INSERT INTO whole SETTINGS distributed_foreground_insert = 1 VALUES (1), (2)");
        try (ToolCaller tools = tools("shards")) {
            String form = String.join(" ", notes(tools, "TRUNCATE whole")).replaceFirst(".*For every shard: ", "");

            assertThat(notes(tools, form)).singleElement().asString().contains("all 2 rows", "on all shards");
            assertThat(sql(TWO, "SELECT count() FROM whole")).isEqualTo("0\n");
        }
    }

    @Test
    void aChangeThatReplicasPassOnNeedsNoNote() {
        replicate("copied");
        try (ToolCaller tools = tools("copies")) {
            assertThat(notes(tools, "ALTER TABLE copied ADD COLUMN n UInt8")).isEmpty();
            Eventually.holds(
                    "the other replica has the column",
                    () -> sql(TWO, "DESCRIBE copied").lines().count() == 2);
            assertThat(notes(tools, "DROP TABLE copied"))
                    .singleElement()
                    .asString()
                    .contains("ON CLUSTER copies");
        }
    }

    @Test
    void aReadOnlyReplicaIsNamedWithItsNode() {
        replicate("orphan");
        sql(TWO, "DETACH TABLE orphan SYNC");
        sql(ONE, "SYSTEM DROP REPLICA 'two' FROM TABLE default.orphan");
        sql(TWO, "ATTACH TABLE orphan");
        try (ToolCaller tools = tools("copies")) {
            Result status = tools.call("server_status", Map.of());

            assertThat(status.lines("problems"))
                    .anyMatch(line -> line.startsWith("On two:9000 (shard 1): Replica default.orphan is read-only"));
            assertThat(status.field("fine")).contains("DDL queue", "replication queues");
        }
    }

    @Test
    void aLaggingReplicaIsNamedWithItsNode() {
        replicate("late");
        sql(TWO, "SYSTEM STOP FETCHES late");
        sql(ONE, "INSERT INTO late VALUES (1)");
        // Lag counts as a problem after a minute, and each wait allows one.
        for (int seconds : List.of(30, 62)) {
            Eventually.holds(
                    "the replica lags",
                    () -> sql(TWO, "SELECT absolute_delay > " + seconds + " FROM system.replicas WHERE table = 'late'")
                            .equals("1\n"));
        }
        try (ToolCaller tools = tools("copies")) {
            assertThat(tools.call("server_status", Map.of()).lines("problems"))
                    .anyMatch(line -> line.startsWith("On two:9000 (shard 1): Replica default.late lags"));
        }
    }

    private static void replicate(String table) {
        sql(
                ONE,
                "CREATE TABLE %1$s ON CLUSTER copies (id UInt8) ENGINE = ReplicatedMergeTree('/tables/%1$s', '{replica}') ORDER BY id"
                        .formatted(table));
    }

    private static List<String> notes(ToolCaller tools, String sql) {
        return tools.call("run_command", Map.of("sql", sql)).lines("notes");
    }

    private static ToolCaller tools(String cluster) {
        return new ToolCaller(ContainerServer.dsn(ONE, Login.ADMIN), Map.of("allow_write", "true", "cluster", cluster));
    }

    private static String sql(ClickHouseContainer node, String sql) {
        return RawHttp.query(ContainerServer.dsn(node, Login.ADMIN), sql, Map.of());
    }
}
