package io.clickhousex.clickhouse.transport;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.network.RecordingProxy;
import java.io.IOException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an agent hears when a write fails halfway. */
class FailedWritesTest {
    private static final TestClickHouse SERVER = TestClickHouse.shared();

    @AutoClose
    private final ToolCaller tools = new ToolCaller(SERVER.dsn(), Map.of("allow_write", "true"));

    @BeforeEach
    void createTable() {
        SERVER.execute("DROP DATABASE IF EXISTS halfway");
        SERVER.execute("CREATE DATABASE halfway");
        SERVER.execute("CREATE TABLE halfway.t (n UInt64, s String) ENGINE = MergeTree ORDER BY n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "1"})
    void anInsertThatFailsLateSaysHowManyRowsItMayHaveLeft(String progressHeaders) {
        String dsn = TestClickHouse.withOption(SERVER.dsn(), "send_progress_in_http_headers", progressHeaders);
        try (ToolCaller caller = new ToolCaller(dsn, Map.of("allow_write", "true"))) {
            String error = caller.error(
                    "run_command",
                    Map.of(
                            "sql",
                            "INSERT INTO halfway.t (n) SELECT toUInt64(if(number = 2400000, 'x', '1')) FROM numbers(2500000)"));

            Matcher count =
                    Pattern.compile("Up to (\\d+) rows may have been written").matcher(error);
            assertThat(count.find()).as(error).isTrue();
            assertThat(rows()).isPositive().isLessThanOrEqualTo(Long.parseLong(count.group(1)));
            assertThat(error).startsWith("Cannot parse").contains("Query id: mcp-clickhousex-");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "1"})
    void anInsertWhoseViewFailsSaysThatRowsMayBeThere(String asynchronous) {
        SERVER.execute("CREATE MATERIALIZED VIEW halfway.v ENGINE = Memory AS SELECT toUInt8(s) FROM halfway.t");

        assertThat(error("INSERT INTO halfway.t SETTINGS async_insert = " + asynchronous + " VALUES (1, 'x')"))
                .contains("may have been written", "Query id");
    }

    @Test
    void anInsertThatNeverStartedSaysNothingOfRows() {
        assertThat(error("INSERT INTO halfway.t SELECT nope")).contains("nope").doesNotContain("written");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE halfway.t UPDATE s = toString(toUInt8(s)) WHERE 1 SETTINGS mutations_sync = 1",
                "DELETE FROM halfway.t WHERE toUInt8(s) = 1",
                "ALTER TABLE halfway.t MODIFY COLUMN s UInt8"
            })
    void aFailedMutationGivesItsCauseAndTheStatementThatEndsIt(String sql) {
        SERVER.execute("INSERT INTO halfway.t VALUES (1, 'x')");

        String error = error(sql);
        assertThat(error)
                .contains("Cannot parse string 'x'", "stays pending", "blocks later")
                .doesNotContain("0x", "DB::")
                .hasSizeLessThan(600);

        tools.call("run_command", Map.of("sql", error.substring(error.indexOf("KILL MUTATION"))));
        assertThat(SERVER.query("SELECT count() FROM system.mutations WHERE database = 'halfway' AND NOT is_done"))
                .isEqualTo("0\n");
    }

    /** The engine here counts an asynchronous insert, so the relay answers as an older one does. */
    @Test
    void anInsertThatReportsNoRowsSaysThatItsCountIsUnknown() throws IOException {
        try (RecordingProxy relay = new RecordingProxy(SERVER.dsn());
                ToolCaller caller = new ToolCaller(relay.dsn(), Map.of("allow_write", "true"))) {
            relay.once(
                    "VALUES",
                    (request, link) -> link.answer(
                            200, "X-ClickHouse-Query-Id: q\r\nX-ClickHouse-Summary: {\"written_rows\":\"0\"}\r\n"));

            var uncounted = caller.call("run_command", Map.of("sql", "INSERT INTO halfway.t VALUES (1, 'a')"));
            var empty = caller.call("run_command", Map.of("sql", "INSERT INTO halfway.t SELECT 1, '' WHERE 0"));

            assertThat(uncounted.lines("notes")).singleElement().asString().startsWith("The count is unknown");
            assertThat(empty.lines("notes")).isEmpty();
        }
    }

    private String error(String sql) {
        return tools.error("run_command", Map.of("sql", sql));
    }

    private static long rows() {
        return Long.parseLong(SERVER.query("SELECT count() FROM halfway.t").strip());
    }
}
