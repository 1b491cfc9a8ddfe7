package io.clickhousex.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.TestCluster;
import io.clickhousex.testing.ToolCaller;
import java.util.Map;
import org.junit.jupiter.api.Test;

@Embedded
class ShardedScanBudgetTest {
    private static final TestCluster CLUSTER = TestCluster.shared();

    @Test
    void aScanBudgetLetsEachShardStopItselfAndRefusesThePartialResult() {
        try (ToolCaller budgeted = new ToolCaller(CLUSTER.dsn(), Map.of("max_scan_rows", "150000"))) {
            assertThat(budgeted.error("SELECT DISTINCT tenant FROM d.events LIMIT 20"))
                    .contains("max_scan_rows");
            assertThat(budgeted.call("run_query", Map.of("sql", "SELECT ts FROM d.events LIMIT 2"))
                            .field("row_count"))
                    .isEqualTo("2");
        }
        CLUSTER.shard(2).query("SYSTEM FLUSH LOGS");
        assertThat(CLUSTER.shard(2).query("""
                SELECT type, Settings['max_rows_to_read'], Settings['max_rows_to_read_leaf'] FROM system.query_log
                WHERE NOT is_initial_query AND type != 'QueryStart' AND query LIKE 'SELECT DISTINCT%tenant%LIMIT%20%'""")).isEqualToIgnoringNewLines("QueryFinish\t\t150001");
    }
}
