package io.clickhousex.advice.change;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestCluster;
import io.clickhousex.testing.ToolCaller;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** The engine here cannot run ON CLUSTER, so the figures are compared with a read of the Distributed table. */
@Embedded
class ClusterChangesTest {
    private static final TestCluster CLUSTER = TestCluster.shared();
    private static final ToolCaller TOOLS = new ToolCaller(CLUSTER.dsn(Login.READONLY_1));

    @AfterAll
    static void close() {
        TOOLS.close();
    }

    @Test
    void theFiguresCoverTheShardsThatTheStatementReaches() {
        assertThat(CLUSTER.query("SELECT count() FROM d.users WHERE user_id >= 40"))
                .isEqualTo("60\n");
        assertThat(findings("DELETE FROM d.users_local ON CLUSTER 'shards' WHERE user_id >= 40"))
                .contains("60 of 100 rows of d.users_local on all shards");
        assertThat(findings("DELETE FROM d.users_local WHERE user_id >= 40"))
                .contains("10 of 50 rows of d.users_local on this shard");
        assertThat(findings("ALTER TABLE d.events_local ON CLUSTER shards DROP PARTITION 202601"))
                .contains("267,840 of 600,000 rows");
    }

    @Test
    void aValueThatOnlyAnotherShardHoldsIsFound() {
        String narrow = "ALTER TABLE d.users_local %s MODIFY COLUMN user_id Enum8("
                + IntStream.range(0, 50).mapToObj(i -> "'" + i + "' = " + i).collect(joining(", ")) + ")";
        assertThat(findings(narrow.formatted("ON CLUSTER shards")))
                .contains("in 50 of 100 rows of d.users_local on all shards");
        assertThat(findings(narrow.formatted(""))).doesNotContain("rows of");
    }

    @Test
    void shardsThatCannotBeReadAreSaidToBeUnseen() {
        ToolCaller.Result result = TOOLS.call(
                "analyze_query", Map.of("sql", "DELETE FROM d.users_local ON CLUSTER absent WHERE user_id > 90"));
        assertThat(result.lines("findings"))
                .singleElement()
                .asString()
                .startsWith("Not seen: the rows on other shards");
        assertThat(result.field("matched_rows")).isEmpty();
    }

    @Test
    void aDistributedTableIsToldFromItsShards() {
        assertThat(findings("TRUNCATE d.users")).contains("removes no stored rows", "d.users_local");
        assertThat(findings("ALTER TABLE d.users_local RENAME COLUMN country TO land"))
                .contains("d.users (Distributed table: inserts would fail");
        assertThat(TOOLS.call("describe_schema", Map.of("table", "d.orders_local"))
                        .lines("feeds"))
                .containsExactly("d.orders (Distributed table)", "d.ov (view, via d.orders)");
    }

    private static String findings(String sql) {
        return String.join("\n", TOOLS.findings(sql));
    }

    @Test
    void aViewsValuesAreSaidToBeMeasuredOnOneShard() {
        String view =
                "CREATE MATERIALIZED VIEW d.copies ON CLUSTER shards TO d.users_local AS SELECT %s AS user_id FROM d.users_local";
        assertThat(findings(view.formatted("toInt64(user_id)")))
                .contains("Not seen: whether the view's values fit its target on other shards");
        assertThat(findings(view.formatted("user_id"))).doesNotContain("Not seen");
    }
}
