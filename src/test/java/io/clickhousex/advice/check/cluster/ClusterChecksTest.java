package io.clickhousex.advice.check.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestCluster;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.network.RecordingProxy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each wrong answer of a cluster gets a note, and the note's mend gives the right one. */
@Embedded
class ClusterChecksTest {
    private static final TestCluster CLUSTER = TestCluster.shared();
    private static final ToolCaller ADMIN = new ToolCaller(CLUSTER.dsn());
    private static final ToolCaller NARROW = new ToolCaller(CLUSTER.dsn(Login.SELECT_ON_SHARDED));

    @BeforeAll
    static void createTables() {
        CLUSTER.onEveryNode("CREATE DATABASE spread");
        create("gone", "(id UInt8, ver UInt8, deleted UInt8) ENGINE = ReplacingMergeTree(ver, deleted)", "ver");
        create("bare", "(id UInt8, at UInt8) ENGINE = ReplacingMergeTree", "at");
        create("signed", "(id UInt8, n UInt8, sign Int8) ENGINE = CollapsingMergeTree(sign)", "sign > 0");
        create("sums", "(id UInt8, n UInt8) ENGINE = SummingMergeTree", "n");
        create("steady", "(id UInt8, owner UInt8, ver UInt8) ENGINE = ReplacingMergeTree(ver)", "owner");
        create("lines", "(id UInt64, n UInt8) ENGINE = MergeTree", "id");
        CLUSTER.onEveryNode(
                "CREATE VIEW spread.here AS SELECT * FROM d.events_local",
                "CREATE VIEW spread.paid AS SELECT * FROM d.pay FINAL",
                "CREATE TABLE spread.merged AS d.events_local ENGINE = Merge(d, '^events_local$')",
                "CREATE TABLE spread.all_pay AS d.pay_local ENGINE = Merge(d, '^pay$')",
                "CREATE TABLE spread.lenient AS d.users ENGINE = Distributed(shards, d, users_local) SETTINGS skip_unavailable_shards = 1");
        Stream.of(
                        "gone VALUES (1, 1, 0), (1, 2, 1), (2, 1, 0)",
                        "bare VALUES (1, 1), (1, 2)",
                        "signed VALUES (1, 5, 1), (1, 5, -1), (2, 7, 1)",
                        "sums VALUES (1, 1), (1, 2)",
                        "steady VALUES (1, 1, 1), (2, 2, 1)",
                        "steady VALUES (1, 1, 2)",
                        "lines SELECT intDiv(number, 2), 1 FROM numbers(1200)")
                .forEach(rows -> CLUSTER.insert("INSERT INTO spread." + rows));
    }

    private static void create(String name, String definition, String key) {
        CLUSTER.onEveryNode(
                "CREATE TABLE spread.%s_local %s ORDER BY id SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1"
                        .formatted(name, definition),
                "CREATE TABLE spread.%1$s AS spread.%1$s_local ENGINE = Distributed(shards, spread, %1$s_local, %2$s)"
                        .formatted(name, key));
    }

    @AfterAll
    static void dropTables() {
        ADMIN.close();
        NARROW.close();
        CLUSTER.onEveryNode("DROP DATABASE spread SYNC");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        d.ov | so query d.orders FINAL | d.orders FINAL | 1000
        d.events_local | 300000 of 600000. Query d.events instead | d.events | 600000
        d.orders_local FINAL | Query d.orders instead | d.orders FINAL | 1000
        spread.here | spread.here reads d.events_local, which | d.events | 600000
        spread.merged | spread.merged reads d.events_local, which | d.events | 600000
        d.users_local JOIN d.orders FINAL USING user_id | Use d.users, with GLOBAL | d.users GLOBAL JOIN d.orders FINAL USING user_id | 1000
        d.orders FINAL GLOBAL JOIN d.users_local USING user_id | Use d.users, with GLOBAL | d.orders FINAL GLOBAL JOIN d.users USING user_id | 1000
        d.orders FINAL JOIN d.users_local USING user_id | Write GLOBAL JOIN with d.users. That gives 1000, not 500 | d.orders FINAL GLOBAL JOIN d.users USING user_id | 1000
        d.orders FINAL WHERE user_id IN (SELECT user_id FROM d.users_local) | Write GLOBAL IN with d.users | d.orders FINAL WHERE user_id GLOBAL IN (SELECT user_id FROM d.users) | 1000
        d.events GLOBAL RIGHT JOIN d.users ON user_id = tenant | (SELECT * FROM d.events) in place of d.events | (SELECT * FROM d.events) AS e GLOBAL RIGHT JOIN d.users ON user_id = tenant | 600090
        d.events FULL JOIN d.users_local ON user_id = tenant | Use d.users, and (SELECT * FROM d.events) | (SELECT * FROM d.events) AS e FULL JOIN d.users ON user_id = tenant | 600090
        d.pay FINAL | argMax(column, ver), GROUP BY id | (SELECT id, argMax(status, ver) AS s FROM d.pay GROUP BY id) WHERE s = 'paid' | 1000
        d.pay | argMax(column, ver), GROUP BY id | (SELECT id FROM d.pay GROUP BY id) | 1000
        spread.paid | In place of spread.paid, read d.pay without FINAL | (SELECT id FROM d.pay GROUP BY id) | 1000
        cluster(shards, d.pay_local) FINAL | d.pay is sharded by rand() | (SELECT id FROM cluster(shards, d.pay_local) GROUP BY id) | 1000
        merge('d', '^events_local') | merge(…) reads d.events_local, which | d.events | 600000
        merge('d', '^pay$') FINAL | d.pay is sharded by rand() | (SELECT id FROM merge('d', '^pay$') GROUP BY id) | 1000
        spread.all_pay FINAL | d.pay is sharded by rand() | (SELECT id FROM spread.all_pay GROUP BY id) | 1000
        spread.all_pay | d.pay is sharded by rand() | (SELECT id FROM spread.all_pay GROUP BY id) | 1000
        cluster(shards, d.users) | Query d.users itself | d.users | 100
        spread.gone FINAL | HAVING argMax(deleted, ver) = 0 | (SELECT id FROM spread.gone GROUP BY id HAVING argMax(deleted, ver) = 0) | 1
        spread.bare FINAL | argMax(column, a time or version) | (SELECT id, argMax(at, at) AS last FROM spread.bare GROUP BY id) | 1
        spread.sums FINAL | aggregates each column, GROUP BY id | (SELECT id, sum(n) AS total FROM spread.sums GROUP BY id) WHERE total = 3 | 1
        spread.steady | Write spread.steady FINAL | spread.steady FINAL | 2
        """)
    void aWrongCountGetsOneNoteWhoseMendGivesTheRightCount(String from, String says, String mended, String right) {
        for (ToolCaller tools :
                from.contains("spread.") || from.contains("cluster(") ? List.of(ADMIN) : List.of(ADMIN, NARROW)) {
            ToolCaller.Result wrong = count(tools, from);
            assertThat(wrong.lines("notes"))
                    .singleElement()
                    .asString()
                    .contains(says)
                    .doesNotContain(" may ")
                    .hasSizeLessThan(290);
            assertThat(figure(wrong)).isNotEqualTo(right);
            assertRight(count(tools, mended), right);
        }
    }

    @Test
    void cancelledRowsOnAnotherShardAreWeighedByTheirSign() {
        assertThat(ADMIN.notes("SELECT sum(n) FROM spread.signed FINAL"))
                .singleElement()
                .asString()
                .contains("without FINAL, multiply sums by sign, and count with sum(sign)");
        assertRight(
                ADMIN.call("run_query", Map.of("sql", "SELECT sum(n * sign) * 10 + sum(sign) FROM spread.signed")),
                "71");
    }

    @Test
    void noMendLeadsToOneShardsTable() {
        assertThat(count(NARROW, "d.orders_local").lines("notes"))
                .hasSize(2)
                .last()
                .asString()
                .endsWith("Write d.orders FINAL (after any alias).");
        assertThat(NARROW.error("SELECT * FROM d.event"))
                .contains("Nearest: d.events, d.events_local (one shard of d.events)");
        assertThat(NARROW.error("SELECT country FROM d.orders")).contains("a column of d.users, which");
        try (ToolCaller old = new ToolCaller(CLUSTER.dsn(Login.OLD_ANALYZER))) {
            assertThat(count(old, "d.ov").lines("notes"))
                    .anyMatch(note -> note.startsWith("Outdated rows stay in d.orders,"));
            assertThat(count(old, "d.events_local").lines("notes"))
                    .singleElement()
                    .asString()
                    .contains("Query d.events instead");
        }
    }

    @Test
    void tablesThatAreShardedAlikeMayBeJoinedOnEachShard() {
        assertRight(count(ADMIN, "d.orders AS o FINAL JOIN spread.lines_local AS l ON l.id = o.id"), "1200");
        assertRight(count(ADMIN, "d.orders FINAL WHERE id IN (SELECT id FROM spread.lines_local)"), "600");
        assertRight(count(ADMIN, "d.orders AS o FINAL RIGHT JOIN spread.lines_local AS l ON l.id = o.id"), "1200");
    }

    @Test
    void inAClusterOfOneShardALocalTableHoldsEverything() {
        CLUSTER.onEveryNode(
                "CREATE TABLE spread.copy_local (id UInt8) ENGINE = ReplacingMergeTree ORDER BY id AS SELECT 1",
                "CREATE TABLE spread.copy AS spread.copy_local ENGINE = Distributed(unsharded, spread, copy_local, rand())");
        assertRight(count(ADMIN, "spread.copy_local"), "1");
        assertRight(count(ADMIN, "spread.copy FINAL"), "1");
        assertRight(count(ADMIN, "d.users AS u JOIN spread.copy_local AS c ON c.id = u.user_id"), "1");
        assertThat(ADMIN.call("describe_schema", Map.of("table", "spread.copy_local"))
                        .lines("notes"))
                .isEmpty();
    }

    @Test
    void probesOfAJoinOnEachShardCountTheRowsOfAllShards() {
        assertThat(ADMIN.notes(
                        "SELECT sum(amount) FROM d.orders AS o FINAL JOIN spread.lines_local AS l ON l.id = o.id"))
                .singleElement()
                .asString()
                .contains("turns 600 rows of d.orders into 1200");
        assertThat(count(
                                ADMIN,
                                "d.orders AS o FINAL LEFT JOIN spread.lines_local AS l ON l.id = o.id WHERE l.n IS NULL")
                        .lines("notes"))
                .singleElement()
                .asString()
                .startsWith("400 rows of d.orders have no match");
    }

    @Test
    void aProbeIsHeldToItsBudgetByTheRowsOfAllShards() {
        String sql =
                "SELECT count(site) FROM d.events GLOBAL LEFT JOIN d.users ON user_id = tenant + 95 WHERE user_id IS NULL";
        try (ToolCaller roomy = new ToolCaller(CLUSTER.dsn(Login.READONLY_1), Map.of("max_scan_rows", "700000"));
                ToolCaller tight = new ToolCaller(CLUSTER.dsn(Login.READONLY_1), Map.of("max_scan_rows", "400000"))) {
            assertThat(roomy.notesWithoutRunning(sql))
                    .singleElement()
                    .asString()
                    .startsWith("300000 rows of d.events have no match");
            assertThat(tight.notesWithoutRunning(sql))
                    .singleElement()
                    .asString()
                    .startsWith("Rows of d.events may have no match");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        d.orders FINAL WHERE user_id IN (SELECT user_id FROM d.users) | GLOBAL IN | d.orders FINAL WHERE user_id GLOBAL IN (SELECT user_id FROM d.users) | 1000
        d.orders FINAL WHERE user_id NOT IN (SELECT user_id FROM d.users) | GLOBAL NOT IN | d.orders FINAL WHERE user_id GLOBAL NOT IN (SELECT user_id FROM d.users) | 0
        d.orders FINAL JOIN d.users USING user_id | GLOBAL JOIN | d.orders FINAL GLOBAL JOIN d.users USING user_id | 1000
        d.events, d.users WHERE user_id = tenant | GLOBAL CROSS JOIN | d.events GLOBAL CROSS JOIN d.users WHERE user_id = tenant | 600000
        d.events RIGHT JOIN d.users ON user_id = tenant | (SELECT * FROM first) AS alias | (SELECT * FROM d.events) AS e RIGHT JOIN d.users ON user_id = tenant | 600090
        """)
    void theErrorOnTwoDistributedTablesLeadsToTheWholeAnswer(String from, String says, String mended, String right) {
        assertThat(NARROW.error("SELECT count() FROM " + from)).contains(says).doesNotContain("You may rewrite");
        assertRight(count(NARROW, mended), right);
    }

    @Test
    void theLocalProductModeGetsANote() {
        try (ToolCaller local = new ToolCaller(CLUSTER.dsn() + "&distributed_product_mode=local")) {
            assertThat(count(local, "d.orders FINAL WHERE user_id IN (SELECT user_id FROM d.users)")
                            .lines("notes"))
                    .singleElement()
                    .asString()
                    .contains(
                            "distributed_product_mode is local",
                            "Write GLOBAL IN with d.users. That gives 1000, not 500.");
            assertRight(count(local, "d.orders FINAL WHERE user_id GLOBAL IN (SELECT user_id FROM d.users)"), "1000");
        }
    }

    @Test
    void aSkippedShardIsAnErrorOrElseIsNamed(@TempDir Path folder) {
        try (ToolCaller byLogin = new ToolCaller(CLUSTER.dsn(Login.SKIPS_SHARDS), Map.of(), folder);
                ToolCaller byDsn = new ToolCaller(CLUSTER.dsn() + "&skip_unavailable_shards=1");
                ToolCaller locked = new ToolCaller(CLUSTER.dsn(Login.READONLY_1_SKIPS_SHARDS), Map.of(), folder)) {
            assertRight(count(locked, "d.users"), "100");
            CLUSTER.shard(2).whileStopped(() -> {
                String failed = "ALL_CONNECTION_TRIES_FAILED";
                assertThat(byLogin.error("SELECT count() FROM d.users")).contains(failed);
                assertThat(byDsn.error("SELECT count() FROM d.users")).contains(failed);
                assertThat(byLogin.error("export_query", Map.of("sql", "SELECT * FROM d.users", "file", "none.csv")))
                        .contains(failed);
                assertThat(Stream.of(
                                count(locked, "d.users"),
                                count(locked, "d.ov"),
                                count(locked, "cluster(shards, d.users_local)"),
                                count(ADMIN, "spread.lenient"),
                                locked.call("export_query", Map.of("sql", "SELECT * FROM d.users", "file", "half.csv")),
                                locked.call(
                                        "export_query",
                                        Map.of("sql", "SELECT * FROM d.users", "file", "half.parquet"))))
                        .allSatisfy(result -> assertThat(result.lines("notes"))
                                .first()
                                .asString()
                                .contains("This result is incomplete", "shard 2 of 2"));
                ToolCaller.Result described =
                        locked.call("describe_schema", Map.of("table", "d.events", "values", true));
                assertThat(described.field("table")).contains("size unknown");
                assertThat(described.lines("notes"))
                        .containsExactly("No sample: there is no answer from shard 2 of 2.");
                assertThat(locked.call("describe_schema", Map.of("database", "d"))
                                .lines("tables"))
                        .anyMatch(line -> line.startsWith("d.events Distributed size unknown on 2 shards"));
            });
        }
    }

    @Test
    void aTableOrAColumnOnOneNodeOnlyIsSaidToDiffer() throws IOException {
        CLUSTER.shard(1).query("CREATE TABLE spread.half (id UInt8) ENGINE = Memory");
        try (RecordingProxy balancer = CLUSTER.balancer(Login.ADMIN);
                ToolCaller tools = new ToolCaller(balancer.dsn())) {
            // The login is asked about on the first node, so the query goes to the second and the search to the first.
            assertThat(tools.error("SELECT * FROM spread.half"))
                    .contains("servers behind this address differ", "ON CLUSTER")
                    .doesNotContain("Nearest");
            CLUSTER.shard(2).query("CREATE TABLE spread.half (id UInt8) ENGINE = Memory");
            assertRight(count(tools, "spread.half"), "0");
        }
        create("wider", "(id UInt8) ENGINE = MergeTree", "id");
        CLUSTER.shard(1).query("ALTER TABLE spread.wider ADD COLUMN extra UInt8");
        CLUSTER.shard(1).query("ALTER TABLE spread.wider_local ADD COLUMN extra UInt8");
        assertThat(ADMIN.error("SELECT sum(extra) FROM spread.wider"))
                .contains(
                        "The servers differ",
                        "knows extra",
                        ":" + CLUSTER.shard(2).tcpPort());
        CLUSTER.shard(2).query("ALTER TABLE spread.wider_local ADD COLUMN extra UInt8");
        assertRight(ADMIN.call("run_query", Map.of("sql", "SELECT sum(extra) FROM spread.wider")), "0");
    }

    private static ToolCaller.Result count(ToolCaller tools, String from) {
        return tools.call("run_query", Map.of("sql", "SELECT count() FROM " + from));
    }

    private static String figure(ToolCaller.Result result) {
        return result.field("data").lines().toList().get(1);
    }

    private static void assertRight(ToolCaller.Result result, String figure) {
        assertThat(result.lines("notes")).isEmpty();
        assertThat(figure(result)).isEqualTo(figure);
    }
}
