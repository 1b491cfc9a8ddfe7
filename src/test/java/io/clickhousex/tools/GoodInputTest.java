package io.clickhousex.tools;

import static io.clickhousex.testing.TestClickHouse.withOption;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls as hosts and models really make them are answered, or told what does work. */
class GoodInputTest {
    private static final TestClickHouse SERVER = TestClickHouse.shared();
    private static final ToolCaller TOOLS = new ToolCaller(SERVER.dsn(), Map.of("allow_write", "true"));

    @AfterAll
    static void close() {
        TOOLS.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "toolCallId",
                "sessionId",
                "chatInput",
                "action",
                "random_string",
                "_meta",
                "id",
                "tool",
                "wait_for_previous",
                "task_progress",
                "request_heartbeat",
                "explanation"
            })
    void anArgumentThatTheHostAddsIsIgnored(String name) {
        assertThat(TOOLS.call("run_query", Map.of("sql", "SELECT 7 AS n", name, "x"))
                        .field("data"))
                .isEqualTo("n\r\n7\r\n");
        assertThat(TOOLS.reply("list_profiles", Map.of(name, Map.of())).isError())
                .isFalse();
        assertThat(TOOLS.call("describe_schema", Map.of("table", "system.one", name, 1))
                        .text())
                .contains("dummy");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "profil",
                "porfile",
                "Profile",
                "profile_name",
                "profilename",
                "prof",
                "connection",
                "db",
                "dbName",
                "data_base",
                "databse",
                "params",
                "parameter",
                "slq",
                "snapshots",
                "max_rows",
                "limit",
                "dry_run"
            })
    void anArgumentThatWasMeantForTheToolIsRefused(String name) {
        assertThat(TOOLS.error("run_query", Map.of("sql", "SELECT 1", name, "x")))
                .startsWith("Unknown argument '" + name + "'. Use: sql,");
    }

    @ParameterizedTest
    @ValueSource(strings = {"`eu.test-1`", "\"eu.test-1\"", "`it\\`s é`"})
    void aDatabaseIsFoundByItsQuotedName(String database) {
        SERVER.execute("CREATE DATABASE " + database);
        try {
            TOOLS.call(
                    "run_command",
                    Map.of("database", database, "sql", "CREATE TABLE visits ENGINE = Memory AS SELECT 7 AS n"));
            Map<String, String> select = Map.of("database", database, "sql", "SELECT n FROM visits");
            assertThat(TOOLS.call("run_query", select).field("data")).isEqualTo("n\r\n7\r\n");
            assertThat(TOOLS.call("analyze_query", select).field("plan")).contains("Memory");
            for (Map<String, String> arguments : List.of(
                    Map.of("database", database),
                    Map.of("database", database, "table", "visits"),
                    Map.of("database", database, "search", "visits"))) {
                assertThat(TOOLS.call("describe_schema", arguments).text()).contains(".visits");
            }
        } finally {
            SERVER.execute("DROP DATABASE " + database);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            toDateTime(1735787046)                    | 2025-01-02T03:04:05Z             | 3
            toNullable(toDateTime64(1735787046, 3))   | 2025-01-02T05:04:05.123456+02:00 | 6
            toDate('2025-01-03')                      | 2025-01-02 03:04:05.5Z           | 3
            """)
    void aTimeThatAnOlderServerCannotReadGetsMendsThatWork(String column, String time, int scale) {
        String sql = "SELECT count() AS n FROM (SELECT materialize(" + column + ") AS ts) WHERE ts > ";
        String typed = "DateTime64(" + scale + ")}";
        Map<String, String> values = Map.of("t", time);
        try (ToolCaller older = new ToolCaller(withOption(SERVER.dsn(), "compatibility", "25.8"), Map.of())) {
            for (String bare : new String[] {"%(t)s", "toDateTime(%(t)s)"}) {
                assertThat(older.error("run_query", Map.of("sql", sql + bare, "parameters", values)))
                        .contains("{name:" + typed, "parseDateTime64BestEffort(…, " + scale + ")");
            }
            for (String mended : new String[] {"{t:" + typed, "parseDateTime64BestEffort(%(t)s, " + scale + ")"}) {
                assertThat(older.call("run_query", Map.of("sql", sql + mended, "parameters", values))
                                .field("data"))
                        .isEqualTo("n\r\n1\r\n");
            }
        }
    }

    @Test
    void whatIsAdvisedInPlaceOfSetWorks() {
        assertThat(TOOLS.call("run_command", Map.of("sql", "SET max_block_size = 77"))
                        .lines("notes"))
                .singleElement()
                .asString()
                .contains("a write its own SETTINGS clause", "DSN");
        SERVER.execute("CREATE OR REPLACE TABLE set_advice (n UInt64) ENGINE = Memory");
        TOOLS.call(
                "run_command",
                Map.of(
                        "sql",
                        "INSERT INTO set_advice SELECT getSetting('max_block_size') SETTINGS max_block_size = 77"));
        try (ToolCaller reader = new ToolCaller(withOption(SERVER.dsn(), "max_block_size", "77"), Map.of())) {
            assertThat(reader.call(
                                    "run_query",
                                    Map.of("sql", "SELECT n, getSetting('max_block_size') AS m FROM set_advice"))
                            .field("data"))
                    .isEqualTo("n,m\r\n77,77\r\n");
        }
    }

    @ParameterizedTest
    @CsvSource({"p.csv, true", "p.tsv, true", "p.xlsx, true", "p.jsonl, false", "p.parquet, false"})
    void anExportGivesATuplesFieldsUnlessTheFileNamesThem(String file, boolean noted, @TempDir Path folder) {
        try (ToolCaller exporter = new ToolCaller(SERVER.dsn(), Map.of("export_dir", folder.toString()))) {
            String sql = "SELECT CAST((119, 100) AS Tuple(gross UInt8, net UInt8)) AS price";
            assertThat(exporter.call("export_query", Map.of("sql", sql, "file", file))
                            .lines("notes"))
                    .isEqualTo(noted ? List.of("Tuple fields are in this order: price (gross, net).") : List.of());
        }
    }
}
