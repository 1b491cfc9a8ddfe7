package io.clickhousex.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.core.Json;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.RawHttp;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.TestCluster;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@Embedded
class ClusterDoctorTest {
    private static final TestCluster CLUSTER = TestCluster.shared();

    @Test
    void showsTheNodesAndTheDistributedTables() {
        assertThat(TextReport.of(examine(CLUSTER.dsn())))
                .contains("server_status covers cluster shards, 2 nodes in 2 shards")
                .containsPattern("shards +shard 2 +" + CLUSTER.shard(2).address() + " +answers")
                .containsPattern("d.orders +shards +d.orders_local")
                .doesNotContain("still needs");
    }

    /** The status of a login with just these grants is tested to be whole. */
    @Test
    void listsTheGrantsThatALoginLacks() {
        // A log has no table until it is first written.
        CLUSTER.onEveryNode("SYSTEM FLUSH LOGS query_views_log");
        List<String> held = RawHttp.query(CLUSTER.dsn(Login.CLUSTER_STATUS), "SHOW GRANTS", Map.of())
                .lines()
                .filter(grant -> !grant.contains("d.*"))
                // The embedded engine has no such table.
                .filter(grant -> !grant.contains("asynchronous_metrics"))
                .map(grant -> grant.replace("cluster_status", "`select_on_sharded`;"))
                .toList();

        assertThat(missingGrants(Login.SELECT_ON_SHARDED)).containsExactlyInAnyOrderElementsOf(held);
        assertThat(missingGrants(Login.CLUSTER_STATUS)).isEmpty();
    }

    @Test
    void saysNothingOfALoneServer() {
        assertThat(TextReport.of(examine(TestClickHouse.shared().dsn()))).doesNotContain("server_status covers");
    }

    private static List<String> missingGrants(Login login) {
        return Json.tree(JsonReport.of(examine(CLUSTER.dsn(login))))
                .requiredAt("/profiles/0/cluster/missing_grants")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    private static DoctorReport examine(String dsn) {
        return DoctorReport.of(Config.of(List.of(Profile.of(Profile.DEFAULT_NAME, Map.of("dsn", dsn)))));
    }
}
