package io.clickhousex.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.HttpJar;
import io.clickhousex.testing.jar.JarServer;
import io.clickhousex.testing.network.RecordingProxy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Even a connection wakes an idle ClickHouse Cloud service, which is then billed. */
class IdleServiceIT {
    @Test
    void nothingConnectsBeforeTheFirstCall() throws IOException {
        try (RecordingProxy service = new RecordingProxy(TestClickHouse.shared().dsn());
                JarServer jar = JarServer.start(Map.of("MCP_CLICKHOUSE_DSN", service.dsn()))) {
            assertThat(jar.client().listTools().tools()).isNotEmpty();
            jar.client().listResources();
            jar.call("list_profiles", Map.of());
            assertThat(service.connections()).isZero();

            assertThat(jar.reply("run_query", Map.of("sql", "SELECT 41 + 1")).text())
                    .contains("42");
        }
    }

    @Test
    void theLivenessCheckLeavesClickHouseAlone(@TempDir Path home) throws IOException {
        try (RecordingProxy service = new RecordingProxy(TestClickHouse.shared().dsn());
                HttpJar jar = HttpJar.start(HttpJar.withToken().env("MCP_CLICKHOUSE_DSN", service.dsn()), home)) {
            assertThat(jar.anonymous(Generation.CLASSIC)
                            .at("/health/live")
                            .send("GET")
                            .status())
                    .isEqualTo(200);
            assertThat(service.connections()).isZero();

            jar.anonymous(Generation.CLASSIC).at("/health").send("GET");
            assertThat(service.connections()).isPositive();
        }
    }
}
