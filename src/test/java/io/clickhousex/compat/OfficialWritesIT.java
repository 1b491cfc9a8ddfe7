package io.clickhousex.compat;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.clickhousex.clickhouse.MarkedStatement;
import io.clickhousex.core.Json;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.JarServer;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OfficialWritesIT {
    private static final String NO_ROWS = "{\"columns\":[],\"rows\":[]}";
    private static OfficialJar jar;

    @BeforeAll
    static void start() {
        TestClickHouse.shared().execute("CREATE DATABASE written");
        jar = OfficialJar.start(writable());
        jar.query("CREATE TABLE kept ENGINE = MergeTree ORDER BY n AS SELECT 1 AS n, 2 AS v");
    }

    @AfterAll
    static void stop() {
        jar.close();
        TestClickHouse.shared().execute("DROP DATABASE written");
    }

    @Test
    void writesRunAndTheToolSaysThatItMayWrite() {
        assertThat(jar.query("CREATE TABLE notes (n UInt8, s String) ENGINE = MergeTree ORDER BY n"))
                .isEqualTo(NO_ROWS);
        assertThat(jar.query("INSERT INTO notes FORMAT CSV\n1,it's %(raw)s")).isEqualTo(NO_ROWS);
        assertThat(jar.text(
                        "run_query",
                        Map.of(
                                "query",
                                "INSERT INTO notes VALUES (2, {drop:String})",
                                "params",
                                Map.of("drop", "DROP"))))
                .isEqualTo(NO_ROWS);

        assertThat(jar.rows("SELECT * FROM notes ORDER BY n")).isEqualTo("[[1,\"it's %(raw)s\"],[2,\"DROP\"]]");
        assertThat(jar.tools().get(2).annotations().readOnlyHint()).isFalse();
    }

    @Test
    void aStatementWhoseEffectEndsWithTheCallSaysSo() {
        assertThat(jar.query("USE system")).contains("USE does not outlast this call; write db.table.");
        assertThat(jar.query("SET max_threads = 1")).contains("SET does not outlast this call");
    }

    @Test
    void onlyWhatTheGuardRefusesTakesTheWritePath() {
        assertThat(jar.rows("SELECT getSetting('readonly')")).isEqualTo("[[1]]");
        assertThat(jar.rows("SELECT getSetting('readonly'), getSetting('max_block_size') SETTINGS max_block_size = 7"))
                .isEqualTo("[[0,7]]");
    }

    @Test
    void safeSettingsTakeTheReadPathUnlessOnlyTheWritePathCanRunTheQuery() {
        assertThat(jar.rows("SELECT getSetting('readonly'), getSetting('final') SETTINGS final = 1"))
                .isEqualTo("[[1,true]]");
        assertThat(jar.rows("SELECT count() FROM format(CSV, '1') SETTINGS final = 1"))
                .isEqualTo("[[1]]");
        try (OfficialJar limited = OfficialJar.start(writable().env(OfficialJar.variables(Login.CHANGEABLE_BREAK)))) {
            assertThat(limited.rows("SELECT max(number) FROM numbers(200000) SETTINGS max_rows_to_read = 1e6"))
                    .isEqualTo("[[199999]]");
        }
    }

    @Test
    void theWritePathReturnsRowsAsTheReadPathDoes() {
        assertThat(jar.rows("CHECK TABLE kept SETTINGS check_query_single_value_result = 1"))
                .isEqualTo("[[1]]");
        assertThat(jar.query("SELECT 9007199254740993 AS n, NULL AS z FORMAT JSON SETTINGS max_threads = 1"))
                .isEqualTo("{\"columns\":[\"n\",\"z\"],\"rows\":[[\"9007199254740993\",null]]}");
        assertThat(jar.query("SELECT 'a' AS s FROM kept GROUP BY n WITH TOTALS SETTINGS max_threads = 1"))
                .endsWith("[[\"a\"]],\"totals\":[\"a\"]}");
        assertThat(jar.rows("SELECT arrayJoin(['a', '', 'b']) SETTINGS max_threads = 1"))
                .isEqualTo("[[\"a\"],[\"\"],[\"b\"]]");
    }

    @Test
    void anEndlessSelectOnTheWritePathIsCutAndStopped() {
        try (MarkedStatement endless = MarkedStatement.of(
                "SELECT * FROM (SELECT number, repeat('z', 20) FROM numbers(1e15) WHERE number + sleep(0.05) < 200000)")) {
            JsonNode result = Json.tree(jar.query(endless.sql() + " SETTINGS max_threads = 1"));

            assertThat(result.path("rows").size()).isEqualTo(10_000);
            assertThat(result.path("truncated").asBoolean()).isTrue();
            endless.awaitRunning(0);
        }
    }

    @Test
    void outputThatWouldBeMisreadIsAnError() {
        assertThat(jar.error("SELECT 'x' SETTINGS max_threads = 1, extremes = 1"))
                .contains("extremes is refused");
        assertThat(jar.error("(SELECT NULL SETTINGS format_tsv_null_representation = '')"))
                .contains("is refused");
        assertThat(jar.error("SELECT 1 SETTINGS max_threads = 1 FORMAT ODBCDriver2"))
                .contains("its own output format");
        assertThat(jar.rows("SELECT 1, 2 AS extremes SETTINGS max_threads = 1")).isEqualTo("[[1,2]]");
    }

    @Test
    void anErrorAfterRowsIsAnError() {
        assertThat(
                        jar.error(
                                "SELECT repeat('z', 100), throwIf(number = 9000, 'late') FROM numbers(9001) SETTINGS max_block_size = 100"))
                .contains("late");
    }

    /** The embedded engine shares the test's loopback. */
    @Test
    @Embedded
    void urlIsRead() throws IOException {
        HttpServer site = ChdbToolIT.site();
        try {
            assertThat(jar.rows("SELECT * FROM url('http://127.0.0.1:%d/', CSV, 'n UInt8')"
                            .formatted(site.getAddress().getPort())))
                    .isEqualTo("[[7]]");
        } finally {
            site.stop(0);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DROP TABLE kept",
                "drop/**/database written",
                "ALTER TABLE kept DROP PARTITION tuple()",
                "ALTER TABLE kept DROP PART 'all_1_1_0'",
                "ALTER TABLE kept DROP COLUMN v",
                "TRUNCATE kept",
                "DELETE FROM kept WHERE 1",
                "UPDATE kept SET v = 0 WHERE 1",
                "ALTER TABLE kept DELETE WHERE 1",
                "ALTER TABLE kept UPDATE v = 0 WHERE 1",
                "REPLACE TABLE kept (n UInt8) ENGINE = Null",
                "CREATE OR REPLACE TABLE kept (n UInt8) ENGINE = Null",
                "ALTER TABLE kept REPLACE PARTITION tuple() FROM other",
                "ALTER TABLE kept CLEAR COLUMN v",
                "ALTER TABLE kept CLEAR INDEX i",
                "ALTER TABLE kept CLEAR PROJECTION p",
                "DETACH TABLE kept PERMANENTLY"
            })
    void aDestructiveStatementNeedsAllowDrop(String sql) {
        assertThat(jar.error(sql)).contains("was not run", "CLICKHOUSE_ALLOW_DROP=true");
        assertThat(jar.rows("SELECT * FROM kept")).isEqualTo("[[1,2]]");
    }

    @Test
    void aChangeThatWouldLoseValuesIsRefusedAndAnotherComesWithItsFindings() {
        jar.query("CREATE TABLE wide ENGINE = MergeTree ORDER BY () AS SELECT 300 AS n");

        assertThat(jar.error("ALTER TABLE wide MODIFY COLUMN n UInt8"))
                .contains("CLICKHOUSE_ALLOW_DROP=true", "300 becomes 44");
        assertThat(jar.texts("run_query", Map.of("query", "ALTER TABLE wide DETACH PARTITION ALL")))
                .hasSize(2)
                .startsWith(NO_ROWS)
                .last()
                .asString()
                .contains("takes out 1 of 1 rows");
    }

    @Test
    void destructiveWordsInStringsNamesAndCommentsAreIgnored() {
        jar.query(
                "CREATE TABLE words (`drop table` String, \"delete\" String) ENGINE = MergeTree ORDER BY () -- DROP TABLE x");
        jar.text(
                "run_query",
                Map.of(
                        "query",
                        "ALTER TABLE {truncate:Identifier} /* UPDATE */ COMMENT COLUMN `delete` 'DROP TABLE'",
                        "params",
                        Map.of("truncate", "words")));

        assertThat(jar.rows("DESCRIBE words")).contains("\"DROP TABLE\"");
    }

    @Test
    void allowDropLetsDestructiveStatementsRun() {
        try (OfficialJar free = OfficialJar.start(writable().env("CLICKHOUSE_ALLOW_DROP", "True"))) {
            free.query("CREATE TABLE brief (n UInt8) ENGINE = Null");

            assertThat(free.query("DROP TABLE brief")).isEqualTo(NO_ROWS);
            assertThat(free.rows("EXISTS brief")).isEqualTo("[[0]]");
        }
    }

    private static JarServer.Builder writable() {
        return OfficialJar.launch().env("CLICKHOUSE_DATABASE", "written").env("CLICKHOUSE_ALLOW_WRITE_ACCESS", "TRUE");
    }
}
