package io.clickhousex.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.config.setting.SignInProvider;
import io.clickhousex.http.signin.ProviderStandIn;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.HttpJar;
import io.clickhousex.testing.jar.JarServer;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The official TypeScript client signs in through two replicas, in Chromium. Runs only when named, as docs/evidence.md shows. */
class SignInFlow {
    /** The script starts the real provider itself, in place of the stand-in for {@code oidc}. */
    @ParameterizedTest
    @CsvSource({"OIDC, group:analysts", "ENTRA, role:analysts", "GOOGLE, @example.com", "GITHUB, org:example"})
    void theOfficialClientSignsIn(SignInProvider kind, String allowed, @TempDir Path home)
            throws IOException, InterruptedException {
        NodeScripts node = NodeScripts.install();
        try (ProviderStandIn standIn = new ProviderStandIn(kind)) {
            String url;
            String issuer;
            // Each side must know both URLs before it listens. Two host names make the provider another site.
            try (ServerSocket balancer = OAuthFlow.freePort();
                    ServerSocket provider = OAuthFlow.freePort()) {
                url = "http://127.0.0.1:" + balancer.getLocalPort() + "/mcp";
                issuer = kind == SignInProvider.OIDC ? "http://localhost:" + provider.getLocalPort() : standIn.issuer();
            }
            JarServer.Builder launch = HttpJar.launch();
            standIn.variables().forEach(launch::env);
            launch.env("MCP_CLICKHOUSE_DSN", TestClickHouse.shared().dsn())
                    .env("MCP_CLICKHOUSE_ALLOW_WRITE", "true")
                    .env("MCP_CLICKHOUSE_SNAPSHOT_DIR", home.resolve("shared").toString())
                    .env("MCP_CLICKHOUSE_HTTP_PUBLIC_URL", url)
                    .env("MCP_CLICKHOUSE_HTTP_OAUTH_ISSUER", issuer)
                    .env("MCP_CLICKHOUSE_HTTP_OAUTH_ALLOW", allowed)
                    .env("MCP_CLICKHOUSE_HTTP_OAUTH_SCOPES", "ch:read")
                    .env("MCP_CLICKHOUSE_HTTP_OAUTH_WRITE_SCOPE", "ch:write");
            try (HttpJar one = HttpJar.start(launch, Files.createDirectory(home.resolve("one")));
                    HttpJar two = HttpJar.start(launch, Files.createDirectory(home.resolve("two")))) {
                NodeScripts.Run flow = node.run(
                        "node",
                        "sign-in.mjs",
                        kind.name().toLowerCase(Locale.ROOT),
                        issuer,
                        ProviderStandIn.CLIENT_ID,
                        ProviderStandIn.SECRET,
                        url,
                        one.url().toString(),
                        two.url().toString());
                System.out.println(flow.output());
                assertThat(flow.exitCode()).as(one.log() + two.log()).isZero();
                assertThat(one.log() + two.log()).doesNotContain(ProviderStandIn.SECRET);
            }
        }
    }
}
