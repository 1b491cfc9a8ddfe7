package io.clickhousex.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Json;
import io.clickhousex.testing.CommonLogins;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.ToolCaller.Result;
import io.clickhousex.testing.Warehouse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

class ServerHealthTest {
    private static final TestClickHouse SERVER = Warehouse.load();

    @BeforeAll
    static void create() {
        SERVER.execute("CREATE DATABASE ailing");
    }

    @AfterAll
    static void drop() {
        SERVER.execute("DROP DATABASE ailing SYNC");
    }

    @OwnLogins
    @ParameterizedTest
    @CommonLogins
    void aRestrictedLoginIsToldOfTheOverPartitionedTable(Login login) {
        Result status = status(login);

        assertThat(status.text()).hasSizeLessThan(5_000).startsWith("{\"problems\":");
        assertThat(status.lines("problems")).anyMatch(line -> line.startsWith("dw.api_calls has 372 partitions"));
        assertThat(status.text().contains("no grant")).isEqualTo(login.name().endsWith("SELECT_ONLY"));
    }

    @Test
    @OwnLogins
    void aCheckThatCouldNotRunIsNotCalledFine() {
        Result status = status(Login.READONLY_1_SELECT_ONLY);

        assertThat(status.field("fine")).isEqualTo("view definitions");
        assertThat(String.join(" ", status.lines("not_seen")))
                .contains(
                        "system.disks",
                        "system.replicas",
                        "system.mutations",
                        "system.processes",
                        "system.query_log",
                        "system.asynchronous_metrics");
    }

    @Test
    void findsTooManyPartsAndAStuckMutation() {
        SERVER.execute("CREATE TABLE ailing.`drip fed` (n UInt16) ENGINE = MergeTree ORDER BY n");
        SERVER.execute("SYSTEM STOP MERGES ailing.`drip fed`");
        SERVER.execute(
                "INSERT INTO ailing.`drip fed` SELECT number FROM numbers(301) SETTINGS max_block_size = 1, min_insert_block_size_rows = 1");
        SERVER.execute("CREATE TABLE ailing.stuck ENGINE = MergeTree ORDER BY tuple() AS SELECT 'x' AS text");
        // The statement waits until the mutation has failed once.
        assertThatThrownBy(() -> SERVER.execute(
                        "ALTER TABLE ailing.stuck DELETE WHERE toUInt8(text) = 1 SETTINGS mutations_sync = 1"))
                .hasMessageContaining("Cannot parse");

        assertThat(status(Login.ADMIN).lines("problems"))
                .anyMatch(line -> line.startsWith("ailing.`drip fed` has 301 parts in one partition"))
                .anyMatch(line ->
                        line.matches("Mutation \\S+ of ailing.stuck has 1 part to do .* is stuck.*Cannot parse.*"));
    }

    /** One healthy server has none of these, so copies of its system tables hold them. */
    @Test
    void describesEveryOtherProblemWithinTheSizeLimit() {
        List.of("disks", "replicas", "mutations", "processes", "parts", "query_log")
                .forEach(table -> {
                    SERVER.execute("SYSTEM FLUSH LOGS");
                    SERVER.execute("CREATE TABLE ailing.%1$s ENGINE = Memory EMPTY AS SELECT * FROM system.%1$s"
                            .formatted(table));
                });
        SERVER.execute("CREATE TABLE ailing.asynchronous_metrics (metric String, value Float64) ENGINE = Memory");
        assertThat(staged().field("fine")).startsWith("disks, replicas, memory, parts, mutations, running queries");

        SERVER.execute(
                "INSERT INTO ailing.asynchronous_metrics VALUES ('MemoryResident', 900), ('OSMemoryTotal', 9000), ('CGroupMemoryTotal', 1000)");
        SERVER.execute(
                "INSERT INTO ailing.disks (name, free_space, total_space) VALUES ('hot', 50, 1000), ('cold', 500, 1000)");
        SERVER.execute(
                "INSERT INTO ailing.replicas (database, table, is_readonly, absolute_delay, queue_size) VALUES ('a', 'off', 1, 0, 0), ('a', 'late', 0, 600, 9), ('a', 'well', 0, 1, 1)");
        SERVER.execute(
                "INSERT INTO ailing.mutations (database, table, mutation_id, create_time, parts_to_do) SELECT 'a', 'slow', toString(number), now() - 10800, 2 FROM numbers(99)");
        SERVER.execute(
                "INSERT INTO ailing.parts (database, table, partition_id, active) SELECT 'a', toString(number % 99), '', 1 FROM numbers(40000)");
        SERVER.execute(
                "INSERT INTO ailing.processes (query_id, user, elapsed, query) SELECT toString(number), 'ann', 300, 'SELECT \\'secret\\'' || repeat(' + a', 500) FROM numbers(99)");
        SERVER.execute(
                "INSERT INTO ailing.query_log (type, event_date, event_time, is_initial_query, databases, normalized_query_hash, query_duration_ms, query)"
                        + " SELECT 'QueryFinish', today(), now(), 1, ['a'], number % 9, number % 9, 'SELECT \\'secret\\'' || repeat(' + a', 500) FROM numbers(18)");
        Result status = staged();

        assertThat(status.text())
                .hasSizeLessThan(5_000)
                .containsSubsequence(
                        "Disk hot has 50 B free of 1000 B",
                        "a.off is read-only",
                        "a.late lags 10 min with 9 queued",
                        "uses 900 B of 1000 B",
                        "parts in one partition",
                        "2 parts to do after 3 h",
                        "of ann has run 5 min",
                        "16 ms in 2 runs",
                        "14 ms in 2 runs")
                .contains("Not listed: ", " more in system.processes")
                .doesNotContain("cold", "a.well", "secret");
    }

    @Test
    void readsTheServersOwnQueryLog() {
        SERVER.execute("SYSTEM FLUSH LOGS");

        assertThat(status(Login.ADMIN).lines("costliest_last_hour"))
                .isNotEmpty()
                .allMatch(line -> line.matches("\\d+ ms in \\d+ runs?.*, read .*, peak .*: .+"));
    }

    private static Result status(Login login) {
        try (ToolCaller caller = new ToolCaller(login)) {
            return caller.call("server_status", Map.of());
        }
    }

    private static Result staged() {
        try (ToolCaller caller = new ToolCaller(Login.ADMIN);
                GatewayCall call = caller.gateways()
                        .of(Optional.empty())
                        .begin(CallContext.detached(), ProfileSettings.QUERY_TIMEOUT, Optional.empty())) {
            return new Result(
                    Json.write(new ServerHealth(call, "ailing", 1).report().fields()));
        }
    }
}
