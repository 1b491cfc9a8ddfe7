package io.clickhousex.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Json;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.NewerServer;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.ToolCaller.Result;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@OwnLogins
@NewerServer
class PipelineChecksTest {
    private static final TestClickHouse SERVER = TestClickHouse.shared();

    @BeforeEach
    void create() {
        run(
                "CREATE DATABASE piped",
                "CREATE TABLE piped.raw (n UInt8, text String) ENGINE = MergeTree ORDER BY n",
                "CREATE TABLE piped.clean (n UInt8) ENGINE = MergeTree ORDER BY n",
                "INSERT INTO piped.raw VALUES (1, 'one')");
    }

    @AfterEach
    void drop() {
        run("DROP DATABASE piped SYNC");
    }

    @Test
    void viewsThatNoLongerResolveAreNamedAndSoundOnesAreNot() {
        run(
                "CREATE MATERIALIZED VIEW piped.feed TO piped.clean AS SELECT length(text) AS n FROM piped.raw",
                "CREATE VIEW piped.picked AS SELECT text FROM piped.raw WHERE n = {n:UInt8}",
                "CREATE VIEW piped.nested AS SELECT (SELECT max(text) FROM piped.raw) AS last",
                "CREATE TABLE piped.gone (n UInt8) ENGINE = Memory",
                "CREATE MATERIALIZED VIEW piped.orphan TO piped.gone AS SELECT n FROM piped.clean",
                "CREATE VIEW piped.sound AS SELECT intDiv(n, (SELECT count() FROM piped.raw)) AS share FROM piped.raw WHERE n = {n:UInt8} SETTINGS max_threads = 1",
                "ALTER TABLE piped.raw RENAME COLUMN text TO body",
                "DROP TABLE piped.gone");

        assertThat(problems(status(Map.of())))
                .satisfiesExactlyInAnyOrder(
                        line -> assertThat(line)
                                .startsWith("Materialized view piped.feed no longer resolves, so inserts")
                                .contains("`text`"),
                        line -> assertThat(line)
                                .startsWith("Materialized view piped.orphan no longer resolves")
                                .contains("piped.gone"),
                        line -> assertThat(line).startsWith("View piped.picked no longer resolves"),
                        line -> assertThat(line).startsWith("View piped.nested no longer resolves"));
    }

    @Test
    void aViewThatThrowsIsNamedWithEitherLog() {
        run(
                "CREATE MATERIALIZED VIEW piped.`to number` TO piped.clean AS SELECT toUInt8(text) AS n FROM piped.raw",
                "CREATE MATERIALIZED VIEW piped.sibling ENGINE = Memory AS SELECT n FROM piped.raw");
        assertThatThrownBy(() -> run("INSERT INTO piped.raw SELECT 2, 'two'")).hasMessageContaining("Cannot parse");
        run(
                "INSERT INTO piped.raw SETTINGS materialized_views_ignore_errors = 1 SELECT 3, 'three'",
                "SYSTEM FLUSH LOGS",
                "CREATE VIEW piped.query_log AS SELECT * FROM system.query_log");

        assertThat(problems(status(Map.of())))
                .singleElement()
                .asString()
                .startsWith("Materialized view piped.`to number` failed on 2 inserts")
                .contains("Cannot parse");
        assertThat(problems(staged(1)))
                .singleElement()
                .asString()
                .startsWith("Materialized view piped.`to number` failed on 1 insert,");
        run("TRUNCATE TABLE system.query_views_log");
    }

    @Test
    void stalledRefreshesFailedDictionariesAndDetachedDataAreNamed() {
        String refreshing =
                "CREATE MATERIALIZED VIEW piped.%s REFRESH EVERY 1 YEAR SETTINGS refresh_retries = 0 ENGINE = Memory AS SELECT %s AS n FROM piped.raw";
        run(
                refreshing.formatted("failing", "toUInt8(text)"),
                refreshing.formatted("stopped", "1"),
                refreshing.formatted("sound", "1"),
                "SYSTEM WAIT VIEW piped.stopped",
                "SYSTEM STOP VIEW piped.stopped",
                "CREATE DICTIONARY piped.names (n UInt64, absent String) PRIMARY KEY n SOURCE(CLICKHOUSE(DB 'piped' TABLE 'raw' USER 'admin' PASSWORD '"
                        + Login.PASSWORD + "')) LAYOUT(FLAT()) LIFETIME(0)",
                "INSERT INTO piped.clean SELECT 1",
                "ALTER TABLE piped.clean DETACH PARTITION ALL",
                "CREATE TABLE piped.away (n UInt8) ENGINE = Log",
                "DETACH TABLE piped.away");
        assertThatThrownBy(() -> run("SYSTEM WAIT VIEW piped.failing")).hasMessageContaining("Cannot parse");
        assertThatThrownBy(() -> run("SYSTEM RELOAD DICTIONARY piped.names")).hasMessageContaining("absent");

        Result status = status(Map.of());
        run("ATTACH TABLE piped.away", "SYSTEM START VIEW piped.stopped");

        assertThat(status.text()).doesNotContain(Login.PASSWORD);
        assertThat(problems(status))
                .satisfiesExactly(
                        line -> assertThat(line)
                                .startsWith("Refreshable view piped.failing, never refreshed, fails: Cannot parse"),
                        line -> assertThat(line).endsWith("is stopped. Run SYSTEM START VIEW piped.stopped."),
                        line -> assertThat(line)
                                .startsWith("Dictionary piped.names failed to load")
                                .contains("absent"),
                        line -> assertThat(line).endsWith("Run ATTACH TABLE piped.away."),
                        line -> assertThat(line).startsWith("piped.clean has 1 detached part"));
        assertThat(problems(status(Map.of()))).hasSize(3);
    }

    /** The tests have no broker and cannot wait for hours, so copies of the system tables hold these rows. */
    @Test
    void hoursWidensTheWindowOfKafkaErrorsAndOfTheLog() {
        run("SYSTEM FLUSH LOGS");
        Stream.of("kafka_consumers", "view_refreshes", "query_log")
                .forEach(table -> run(
                        "CREATE TABLE piped.%1$s ENGINE = Memory EMPTY AS SELECT * FROM system.%1$s".formatted(table)));
        run(
                "INSERT INTO piped.kafka_consumers (database, table, `exceptions.time`, `exceptions.text`) VALUES"
                        + " ('piped', 'queue', [now() - 20000, now() - 10900], ['Timed out', 'Broker transport failure']), ('piped', 'sound', [], [])",
                "INSERT INTO piped.view_refreshes (database, view, status, next_refresh_time) VALUES"
                        + " ('piped', 'late', 'WaitingForDependencies', now() - 610), ('piped', 'sound', 'Running', now() - 610)",
                "INSERT INTO piped.query_log (type, event_date, event_time, is_initial_query, databases, user, exception_code, query)"
                        + " SELECT 'ExceptionWhileProcessing', today(), now() - 10900, 1, ['a'], ['ann', 'bob'][1 + number % 2], if(number < 3, 241, 60),"
                        + " 'SELECT \\'secret\\'' FROM numbers(4)");

        Result lastHour = staged(1);
        Result wider = staged(6);

        assertThat(problems(lastHour))
                .containsExactly(
                        "Refreshable view piped.late, never refreshed, is 10 min overdue (WaitingForDependencies).");
        assertThat(lastHour.lines("errors")).isEmpty();
        assertThat(problems(wider))
                .contains(
                        "The Kafka consumers of piped.queue had 2 errors, the last 3 h ago: Broker transport failure");
        assertThat(wider.lines("errors"))
                .containsExactly(
                        "MEMORY_LIMIT_EXCEEDED, 3 times for ann, bob, the last 3 h ago, as in: SELECT ?",
                        "UNKNOWN_TABLE, 1 time for bob, the last 3 h ago, as in: SELECT ?");
        assertThat(wider.lines("costliest")).singleElement().asString().contains("4 runs (4 failed) by ann, bob");
    }

    @Test
    void aCallersQueryIsCountedAndOurOwnAreNot() {
        try (ToolCaller tools = new ToolCaller(Login.READONLY_2)) {
            tools.query("SELECT max(n) AS asked FROM piped.raw WHERE text = 'One'");
            tools.call("describe_schema", Map.of("table", "piped.raw", "values", true));
            tools.findings("SELECT n FROM piped.raw");
            assertThat(tools.error("server_status", Map.of("hours", 0))).contains("from 1 to 720");
        }
        run(
                "SYSTEM FLUSH LOGS",
                "CREATE VIEW piped.query_log AS SELECT * FROM system.query_log WHERE user = 'readonly_2' AND has(databases, 'piped')");

        assertThat(staged(1).lines("costliest_last_hour"))
                .singleElement()
                .asString()
                .contains("by readonly_2", "AS asked");
    }

    private static void run(String... statements) {
        Stream.of(statements).forEach(SERVER::execute);
    }

    private static List<String> problems(Result status) {
        return status.lines("problems").stream()
                .filter(line -> line.contains("piped."))
                .toList();
    }

    private static Result status(Map<String, ?> arguments) {
        try (ToolCaller tools = new ToolCaller(Login.READONLY_1)) {
            return tools.call("server_status", arguments);
        }
    }

    private static Result staged(int hours) {
        try (ToolCaller tools = new ToolCaller(Login.READONLY_1);
                GatewayCall call = tools.gateways()
                        .of(Optional.empty())
                        .begin(CallContext.detached(), ProfileSettings.QUERY_TIMEOUT, Optional.empty())) {
            return new Result(
                    Json.write(new ServerHealth(call, "piped", hours).report().fields()));
        }
    }
}
