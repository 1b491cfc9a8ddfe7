package io.clickhousex.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestClickHouse;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The chart's view in headless Chromium. Runs only when named, as docs/evidence.md shows. */
class ChartInBrowser {
    @Test
    void everyKindIsDrawnAndInteractive() throws IOException, InterruptedException {
        NodeScripts.Run run = NodeScripts.install()
                .run(
                        "env",
                        "MCP_CLICKHOUSE_DSN=" + TestClickHouse.shared().dsn(Login.READONLY_1),
                        "node",
                        "chart.mjs",
                        Path.of("target", "mcp-clickhousex.jar")
                                .toAbsolutePath()
                                .toString(),
                        System.getProperty("chromium", "/usr/bin/chromium"));
        System.out.println(run.output());
        assertThat(run.exitCode()).as(run.output()).isZero();
    }
}
