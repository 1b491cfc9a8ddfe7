package io.clickhousex.advice.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.catalog.Catalog;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.login.ServerVersion;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.sql.Guard;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The plan is the real engine's. Only the version is made up. */
class OlderServerFindingsTest {
    @Test
    void tryIndexIsAdvisedOnlyWhereItRuns() {
        TestClickHouse server = TestClickHouse.shared();
        server.execute(
                "CREATE TABLE idle_index (id UInt64, k UInt8, INDEX by_k k TYPE minmax) ENGINE = MergeTree ORDER BY id AS SELECT number, number % 9 FROM numbers(100000)");
        try (ToolCaller tools = new ToolCaller(server.dsn(), Map.of());
                GatewayCall call = tools.gateways()
                        .of(Optional.empty())
                        .begin(CallContext.detached(), ProfileSettings.QUERY_TIMEOUT, Optional.empty())) {
            ScanEstimate estimate = new ScanEstimate(
                    call, Guard.select("SELECT sum(id) FROM idle_index WHERE k = 4", Map.of(), new Catalog(call)));
            assertThat(PlanFindings.of(call, estimate, new ServerVersion("26.6.1.1")))
                    .hasSize(2)
                    .allMatch(finding -> finding.contains("try_index"));
            assertThat(PlanFindings.of(call, estimate, new ServerVersion("25.8.9.20")))
                    .hasSize(2)
                    .noneMatch(finding -> finding.contains("try_index"));
        }
    }
}
