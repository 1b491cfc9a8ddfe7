package io.clickhousex.mcp;

import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.JarServer;

public final class JarLaunches {
    private JarLaunches() {}

    /** The JAR on the administrator's login, with flags that suit a short life. */
    public static JarServer.Builder admin() {
        return JarServer.builder()
                .env("MCP_CLICKHOUSE_DSN", TestClickHouse.shared().dsn());
    }
}
