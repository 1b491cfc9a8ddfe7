package io.clickhousex.advice.change;

import static io.clickhousex.advice.change.ChangeLab.count;
import static io.clickhousex.advice.change.ChangeLab.harm;
import static io.clickhousex.advice.change.ChangeLab.note;
import static io.clickhousex.advice.change.ChangeLab.run;
import static io.clickhousex.advice.change.ChangeLab.value;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Login;
import io.clickhousex.testing.NewerServer;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.network.RecordingProxy;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What the findings mean for a write that is sent, and the limits on measuring. */
@OwnLogins
@NewerServer
@ExtendWith(ChangeLab.class)
class CheckedWritesTest {
    private static final String NARROW = "ALTER TABLE lab.t MODIFY COLUMN n UInt8";

    @BeforeEach
    void fill() {
        run(
                "CREATE TABLE t (id UInt32, n UInt32) ENGINE = MergeTree ORDER BY id SETTINGS index_granularity = 100",
                "INSERT INTO t SELECT number, number FROM numbers(1000)");
    }

    @Test
    void aLossIsRefusedWithItsFiguresAndAHarmlessChangeRuns() {
        try (ToolCaller tools = writer("destructive", "refuse")) {
            assertThat(tools.error("run_command", Map.of("sql", NARROW)))
                    .contains("MODIFY COLUMN was not run", "744 of 1,000 rows");
            assertThat(tools.call("run_command", Map.of("sql", "ALTER TABLE lab.t MODIFY COLUMN n UInt16"))
                            .lines("notes"))
                    .isEmpty();
        }
        assertThat(value("SELECT sum(n), any(toTypeName(n)) FROM t")).isEqualTo("499500\tUInt16");
    }

    @Test
    void underAllowItRunsWithTheFindingsAsNotes() {
        try (ToolCaller tools = writer("destructive", "allow")) {
            assertThat(tools.call("run_command", Map.of("sql", NARROW)).lines("notes"))
                    .singleElement()
                    .asString()
                    .contains("744 of 1,000 rows");
        }
        assertThat(count("t WHERE n != id")).isEqualTo(744);
    }

    @Test
    void whatTheScanBudgetRefusesIsNotMeasuredAndCountsAsDestructive() {
        try (ToolCaller tools = new ToolCaller(
                Login.ADMIN, Map.of("allow_write", "true", "destructive", "refuse", "max_scan_rows", "300"))) {
            assertThat(tools.error("run_command", Map.of("sql", NARROW)))
                    .contains("was not run", "Not measured: which values of n fit UInt8", "max_scan_rows");
            assertThat(tools.call("analyze_query", Map.of("sql", "DELETE FROM lab.t WHERE id < 5"))
                            .field("matched_rows"))
                    .isEqualTo("5");
            assertThat(tools.call("run_command", Map.of("sql", "ALTER TABLE lab.t MODIFY COLUMN n UInt64"))
                            .lines("notes"))
                    .isEmpty();
        }
    }

    @Test
    void aMeasurementThatRunsOutOfTimeCountsAsDestructive() {
        try (ToolCaller tools = new ToolCaller(
                Login.ADMIN,
                Map.of("allow_write", "true", "destructive", "refuse", "query_command_timeout_seconds", "1"))) {
            assertThat(tools.error(
                            "run_command",
                            Map.of(
                                    "sql",
                                    "ALTER TABLE lab.t MODIFY TTL toDate('2090-01-01') + id + sleepEachRow(0.002)")))
                    .contains("MODIFY TTL was not run", "Not measured: the rows that the TTL expires");
        }
    }

    @Test
    void whatTheGuardRefusesIsNotMeasured() {
        assertThat(harm("DELETE FROM t WHERE id IN (SELECT id FROM file('ids.csv'))"))
                .startsWith("Not measured: the rows that DELETE matches.")
                .contains("refused");
    }

    @Test
    void rowsThatAreHiddenFromTheLoginAreSaidToBeUnseen() {
        try (ToolCaller tools = new ToolCaller(TestClickHouse.withOption(
                TestClickHouse.shared().dsn(), "additional_table_filters", "{'lab.t': 'id < 10'}"))) {
            ToolCaller.Result result = tools.call("analyze_query", Map.of("sql", NARROW));
            assertThat(result.lines("findings"))
                    .singleElement()
                    .asString()
                    .startsWith("Not seen: 990 stored rows of lab.t");
            assertThat(result.field("destructive")).isEqualTo("true");
        }
    }

    @Test
    void aDeleteOrUpdateReportsItsRowsAndItsMutation() {
        try (ToolCaller tools = writer("destructive", "allow")) {
            ToolCaller.Result deleted = tools.call(
                    "run_command",
                    Map.of(
                            "sql",
                            "DELETE FROM {t:Identifier} WHERE id < {most:UInt8} AND n != %(not)s",
                            "database",
                            "lab",
                            "parameters",
                            Map.of("t", "t", "most", 10, "not", 3)));
            assertThat(List.of(deleted.field("matched_rows"), deleted.field("mutation_done")))
                    .containsExactly("9", "true");
            assertThat(count("t")).isEqualTo(991);

            run("SYSTEM STOP MERGES t");
            ToolCaller.Result waiting = tools.call(
                    "run_command",
                    Map.of("sql", "ALTER TABLE lab.t UPDATE n = 0 WHERE id > 997 SETTINGS mutations_sync = 0"));
            assertThat(List.of(waiting.field("matched_rows"), waiting.field("mutation_done")))
                    .containsExactly("2", "false");
            String note = waiting.lines("notes").get(1);
            assertThat(value(note.substring(note.indexOf("SELECT")))).isEqualTo("0");
        }
    }

    @Test
    void aPlainInsertIsOneRequestAndNoPasswordIsSentAsAString() throws IOException {
        try (RecordingProxy proxy = new RecordingProxy(TestClickHouse.shared().dsn());
                ToolCaller tools = new ToolCaller(proxy.dsn(), Map.of("allow_write", "true"))) {
            // The first write learns whether the server is part of a cluster.
            tools.call("run_command", Map.of("sql", "INSERT INTO lab.t VALUES (0, 0)"));
            tools.call("analyze_query", Map.of("sql", NARROW));
            int before = proxy.requests("").size();
            tools.call("run_command", Map.of("sql", "INSERT INTO lab.t VALUES (1, 1)"));
            assertThat(proxy.requests("")).hasSize(before + 1);

            tools.call(
                    "analyze_query",
                    Map.of(
                            "sql",
                            "CREATE TABLE lab.far (id UInt8) ENGINE = MySQL('host', 'db', 't', 'user', 'hunter2')"));
            assertThat(proxy.requests(""))
                    .anyMatch(body -> body.contains("MySQL"))
                    .noneMatch(body -> body.contains("hunter2"));
        }
    }

    @Test
    void aStatementThatCannotRunIsNotPassedAsHarmless() {
        assertThat(note("ALTER TABLE absent MODIFY COLUMN n UInt8")).contains("absent does not exist");
        assertThat(harm("DELETE FROM t WHERE absent = 1")).contains("Not measured", "Unknown", "absent");
        try (ToolCaller tools = new ToolCaller(Login.READONLY_1)) {
            assertThat(tools.error("analyze_query", Map.of("sql", "ALTER TABLE lab.t MODIFY COLUM n UInt8")))
                    .contains("Syntax error");
        }
    }

    private static ToolCaller writer(String field, String value) {
        return new ToolCaller(Login.ADMIN, Map.of("allow_write", "true", field, value));
    }
}
