package io.clickhousex.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.HttpJar;
import io.clickhousex.testing.jar.JarServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The official TypeScript client signs in at a real provider. Runs only when named, as docs/evidence.md shows. */
class OAuthFlow {
    @Test
    void theOfficialClientSignsIn(@TempDir Path home) throws IOException, InterruptedException {
        NodeScripts node = NodeScripts.install();
        String dsn = TestClickHouse.shared().dsn();
        int port;
        String issuer;
        // Each side must know both URLs before it listens.
        try (ServerSocket ours = freePort();
                ServerSocket theirs = freePort()) {
            port = ours.getLocalPort();
            issuer = "http://127.0.0.1:" + theirs.getLocalPort();
        }
        String url = "http://127.0.0.1:" + port + "/mcp";
        JarServer.Builder launch = HttpJar.launch()
                .env("MCP_CLICKHOUSE_DSN", dsn)
                .env("MCP_CLICKHOUSE_ALLOW_WRITE", "true")
                .env("MCP_CLICKHOUSE_HTTP_PORT", String.valueOf(port))
                .env("MCP_CLICKHOUSE_HTTP_SSE", "true")
                .env("MCP_CLICKHOUSE_HTTP_PUBLIC_URL", url)
                .env("MCP_CLICKHOUSE_HTTP_OAUTH_ISSUER", issuer)
                .env("MCP_CLICKHOUSE_HTTP_OAUTH_SCOPES", "ch:read")
                .env("MCP_CLICKHOUSE_HTTP_OAUTH_WRITE_SCOPE", "ch:write");
        try (HttpJar jar = HttpJar.start(launch, home)) {
            NodeScripts.Run flow = node.run("node", "oauth.mjs", url, issuer);
            System.out.println(flow.output());
            assertThat(flow.exitCode()).as(jar.log()).isZero();
        }
    }

    static ServerSocket freePort() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }
}
