package io.clickhousex.mcp;

import io.clickhousex.testing.JarServer;
import io.clickhousex.testing.TestClickHouse;

final class Launches {
    private Launches() {}

    /** The JAR on the administrator's login, with flags that suit a short life. */
    static JarServer.Builder admin() {
        return JarServer.builder()
                .env("MCP_CLICKHOUSE_DSN", TestClickHouse.shared().dsn());
    }
}
