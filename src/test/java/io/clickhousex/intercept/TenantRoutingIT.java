package io.clickhousex.intercept;

import static io.clickhousex.testing.jar.Generation.CLASSIC;
import static io.clickhousex.testing.jar.Generation.MODERN;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.HttpHost;
import io.clickhousex.testing.jar.HttpJar;
import io.clickhousex.testing.jar.JarRun;
import io.clickhousex.testing.jar.JarServer;
import io.clickhousex.testing.jar.RawHost;
import io.clickhousex.testing.network.OAuthIssuer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example. The profile's own server never answers, so every result has come by the plugin's route. */
@OwnLogins
class TenantRoutingIT {
    private static final String WHO = "SELECT currentUser() || ' in ' || currentDatabase()";

    @TempDir
    static Path home;

    private static ServerSocket silent;
    private static String plugin;
    private static Map<String, String> variables;

    @BeforeAll
    static void build() throws IOException {
        silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        plugin = PluginJars.tenants(home).toString();
        String dsn = TestClickHouse.shared().dsn();
        String host = URI.create(dsn).getHost() + ":" + URI.create(dsn).getPort();
        Path tenants = Files.writeString(
                home.resolve("tenants.txt"),
                "\uFEFF# tenant host database user password\r\nacme %1$s system readonly_1 %2$s\r\n\r\nzeta %1$s default readonly_2 %2$s"
                        .formatted(host, Login.PASSWORD));
        variables = Map.of(
                "TENANTS_FILE", tenants.toString(),
                "MCP_CLICKHOUSE_TOOLSETS", "export",
                "MCP_CLICKHOUSE_DSN", dsn.replace(host, "127.0.0.1:" + silent.getLocalPort()));
    }

    @AfterAll
    static void stop() throws IOException {
        silent.close();
    }

    @Test
    void routesByHeaderAndKeepsEachTenantsFiles() {
        try (HttpJar jar = HttpJar.start(routed(HttpJar.withToken()), home)) {
            HttpHost acme = jar.host(MODERN).header("X-Tenant", "acme");
            HttpHost zeta = jar.host(CLASSIC).header("X-Tenant", "zeta");
            assertThat(acme.query(WHO).text()).contains("readonly_1 in system");
            assertThat(zeta.query(WHO).text()).contains("readonly_2 in default");
            assertThat(jar.host(MODERN).query(WHO).text()).startsWith("You belong to no tenant");

            Map<String, String> snapshot =
                    Map.of("uri", field(acme.call("run_query", Map.of("sql", WHO, "snapshot", true)), "snapshot_uri"));
            assertThat(acme.request(1, "resources/read", snapshot).join().body())
                    .contains("readonly_1 in system");
            assertThat(zeta.request(1, "resources/read", snapshot)
                            .join()
                            .messages()
                            .get(0)
                            .at("/error/code")
                            .asInt())
                    .isEqualTo(-32002);

            String link = field(acme.call("export_query", Map.of("sql", WHO, "file", "who.csv")), "url");
            assertThat(acme.at(link).send("GET").body()).contains("readonly_1 in system");
            assertThat(zeta.at(link).send("GET").status()).isEqualTo(404);
            assertThat(jar.host(MODERN).at(link).send("GET").status()).isEqualTo(403);
            assertThat(jar.log()).contains("\"outcome\":\"error\"").doesNotContain(Login.PASSWORD);
        }
    }

    @Test
    void theSubjectOutranksTheHeader() throws IOException {
        try (OAuthIssuer issuer = new OAuthIssuer();
                HttpJar jar = HttpJar.start(routed(issuer.launch()), home)) {
            HttpHost zeta = jar.anonymous(MODERN).bearer(issuer.token("zeta", ""));
            assertThat(zeta.header("X-Tenant", "acme").query(WHO).text()).contains("readonly_2 in default");
        }
    }

    @Test
    void routesOnStdio() {
        try (RawHost host = RawHost.start(routed(JarServer.builder()).env("TENANT", "acme"))) {
            for (Generation generation : Generation.values()) {
                assertThat(RawHost.text(host.call(generation, "run_query", Map.of("sql", WHO))))
                        .contains("readonly_1 in system");
            }
        }
    }

    @Test
    void twoPluginsRunInOrderAndAddUp() throws IOException {
        JarServer.Builder launch = HttpJar.withToken()
                .arguments("--plugin", PluginJars.scripted(home).toString());
        try (HttpJar jar = HttpJar.start(routed(launch), home)) {
            HttpHost host = jar.host(MODERN).header("X-Act", "setting");
            assertThat(host.header("X-Tenant", "zeta")
                            .query("SELECT currentUser() || ':' || toString(getSetting('max_threads'))")
                            .text())
                    .contains("readonly_2:3");
            assertThat(host.query(WHO).text()).startsWith("You belong to no tenant");
            assertThat(jar.log()).contains("error=true You belong to no tenant");
        }
    }

    @Test
    void refusesAListOnStdio() {
        try (RawHost host = RawHost.launch(routed(JarServer.builder()), Map.of())) {
            JsonNode reply = host.ask(host.request(MODERN, "tools/list", Map.of()));
            assertThat(reply.at("/error/message").asText()).startsWith("You belong to no tenant");
        }
    }

    @Test
    void doesNotServeWhenThePluginCannotStart() {
        JarRun run = JarRun.of(
                JarServer.builder()
                        .env(variables)
                        .env("TENANTS_FILE", home.resolve("absent").toString())
                        .arguments("--plugin", plugin),
                home);
        assertThat(run.exitCode()).isOne();
        assertThat(run.err()).hasLineCount(1).contains(plugin, "did not start", "absent");
    }

    private static JarServer.Builder routed(JarServer.Builder launch) {
        return launch.arguments("--plugin", plugin).env(variables);
    }

    private static String field(HttpHost.Answer answer, String name) {
        return answer.result().requiredAt("/structuredContent/" + name).asText();
    }
}
