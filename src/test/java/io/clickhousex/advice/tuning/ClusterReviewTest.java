package io.clickhousex.advice.tuning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.clickhousex.core.Json;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestCluster;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.ToolCaller.Result;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@Embedded
class ClusterReviewTest {
    private static final TestCluster CLUSTER = TestCluster.shared();

    @AfterEach
    void drop() {
        CLUSTER.onEveryNode("DROP DATABASE IF EXISTS spread SYNC");
    }

    @Test
    void aDistributedTableIsReviewedFromTheLogsOfAllNodes() {
        CLUSTER.onEveryNode(
                "CREATE DATABASE spread",
                "CREATE TABLE spread.part (n UInt32, session UInt32, code UInt64) ENGINE = MergeTree ORDER BY n SETTINGS index_granularity = 1024",
                "CREATE TABLE spread.whole AS spread.part ENGINE = Distributed(shards, spread, part, n)",
                "INSERT INTO spread.part SELECT number, intDiv(number, 9), cityHash64(number) % 4000 FROM numbers(100000)");
        CLUSTER.shard(2).query("INSERT INTO spread.part SELECT 1, 1, 5000000000");
        IntStream.rangeClosed(1, 6)
                .forEach(i -> CLUSTER.shard(2).query("SELECT max(code) FROM spread.whole WHERE session = " + i * 1000));
        CLUSTER.onEveryNode("SYSTEM FLUSH LOGS");

        Result review;
        try (ToolCaller tools = new ToolCaller(CLUSTER.dsn(Login.READONLY_1))) {
            review = tools.call("review_table", Map.of("table", "spread.whole"));
        }

        assertThat(review.field("workload")).startsWith("6 queries");
        assertThat(review.lines("not_seen")).isEmpty();
        assertThat(review.lines("notes")).containsExactly("Gains are measured on the shard of one node.");
        // The value on the other shard rules out a narrower type.
        assertThat(review.lines("advice"))
                .singleElement()
                .asString()
                .contains("ALTER TABLE spread.part ON CLUSTER shards ADD INDEX ix_session session TYPE minmax");
        AdviceReplay.statements(review.lines("advice").get(0))
                .forEach(statement -> CLUSTER.onEveryNode(
                        statement.replace(" ON CLUSTER shards", "") + " SETTINGS mutations_sync = 1"));
        assertThat(Json.tree(CLUSTER.query("SELECT max(code) FROM spread.whole WHERE session = 7777 FORMAT JSON"))
                        .path("statistics")
                        .path("rows_read")
                        .asDouble())
                .isCloseTo(2 * AdviceReplay.promisedRows(review.lines("advice").get(0)), withinPercentage(10));
    }
}
