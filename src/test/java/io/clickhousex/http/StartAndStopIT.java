package io.clickhousex.http;

import static io.clickhousex.testing.jar.Generation.CLASSIC;
import static io.clickhousex.testing.jar.Generation.MODERN;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.clickhouse.MarkedStatement;
import io.clickhousex.clickhouse.tls.PemFile;
import io.clickhousex.clickhouse.tls.PrivateCa;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.HttpJar;
import io.clickhousex.testing.jar.JarRun;
import io.clickhousex.testing.jar.JarServer;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StartAndStopIT {
    @TempDir
    Path home;

    @Test
    void exitsWhenNoAuthenticationIsConfigured() {
        JarRun run = JarRun.of(HttpJar.launch(), home);
        assertThat(run.exitCode()).isOne();
        assertThat(run.err())
                .hasLineCount(1)
                .contains(
                        "MCP_CLICKHOUSE_HTTP_AUTH_TOKEN",
                        "MCP_CLICKHOUSE_HTTP_OAUTH_ISSUER",
                        "MCP_CLICKHOUSE_HTTP_AUTH_DISABLED");
    }

    @Test
    void stdioLoadsNothingOfWhatIsNotSwitchedOn() throws IOException {
        JarServer.Builder launch = JarServer.builder()
                .jvmFlags("-Xlog:class+load:file=\"" + home.resolve("classes") + "\"")
                .arguments(
                        "--config",
                        Files.writeString(home.resolve("config.json"), "{\"server\": {\"port\": 1}}")
                                .toString())
                .env("MCP_CLICKHOUSE_DSN", TestClickHouse.shared().dsn());
        try (JarServer server = launch.start()) {
            assertThat(server.reply("run_query", Map.of("sql", "SELECT 6 * 7")).text())
                    .contains("42");
        }
        List<String> loaded = Files.readAllLines(home.resolve("classes"));
        assertThat(loaded).anyMatch(line -> line.contains("io.clickhousex.tools.RunQuery"));
        assertThat(loaded)
                .filteredOn(Pattern.compile(
                                "jetty|[sS]ervlet|nimbus|commonmark|clickhousex\\.(context|http|intercept|plugin)"
                                        + "|dhatim|\\.workbook\\.|tools\\.(analysis|chart|TakingInputs)|query\\.inputs|QueryProgress")
                        .asPredicate())
                .isEmpty();
    }

    @Test
    void servesTlsAndWarnsOfNoAuthentication() throws IOException, GeneralSecurityException {
        PrivateCa ca = PrivateCa.create(home);
        JarServer.Builder launch = HttpJar.launch()
                .env("MCP_CLICKHOUSE_DSN", TestClickHouse.shared().dsn())
                .env("MCP_CLICKHOUSE_HTTP_AUTH_DISABLED", "true")
                .env("MCP_CLICKHOUSE_HTTP_TLS_CERT", ca.file("loopback.crt").toString())
                .env("MCP_CLICKHOUSE_HTTP_TLS_KEY", ca.file("loopback.key").toString());
        try (HttpJar jar = HttpJar.start(launch, home);
                MarkedStatement query = MarkedStatement.silent()) {
            assertThat(jar.url().getScheme()).isEqualTo("https");
            assertThat(jar.log()).contains("Warning: authentication is off");
            try (BareConnection wire = new BareConnection(trusting(ca)
                    .getSocketFactory()
                    .createSocket(InetAddress.getLoopbackAddress(), jar.url().getPort()))) {
                wire.send(jar.anonymous(MODERN)
                        .wire(
                                1,
                                "tools/call",
                                Map.of(
                                        "name",
                                        "run_query",
                                        "arguments",
                                        Map.of("sql", "SELECT 'forty' || 'two', sleep(0.3)"))));
                assertThat(wire.readThrough("\r\n0\r\n\r\n")).contains("fortytwo");
                wire.send(jar.anonymous(MODERN)
                        .wire(2, "tools/call", Map.of("name", "run_query", "arguments", Map.of("sql", query.sql()))));
                query.awaitRunning(1);
            }
            query.awaitRunning(0);
        }
    }

    /** The client's timeout is far shorter than these calls, and must end neither. */
    @Test
    void sigtermLetsCallsFinishAndThenStopsTheRest() {
        JarServer.Builder launch = HttpJar.withToken()
                .env("MCP_CLICKHOUSE_HTTP_CLIENT_TIMEOUT_SECONDS", "2")
                .env("MCP_CLICKHOUSE_MAX_CONCURRENT_QUERIES", "2");
        try (HttpJar jar = HttpJar.start(launch, home);
                MarkedStatement endless = MarkedStatement.silent();
                MarkedStatement brief =
                        MarkedStatement.of("SELECT 'forty' || 'two', sum(sleep(2.5)) FROM numbers_mt(100000)")) {
            var stopped = jar.host(MODERN).begin(1, "run_query", Map.of("sql", endless.sql()));
            endless.awaitRunning(1);
            var finished = jar.host(CLASSIC).begin(2, "run_query", Map.of("sql", brief.sql()));
            brief.awaitRunning(1);
            assertThat(jar.anonymous(CLASSIC).at("/health").send("GET").status())
                    .as("with a full queue")
                    .isEqualTo(200);
            jar.process().destroy();
            assertThat(finished.join().text()).contains("fortytwo");
            assertThat(jar.host(CLASSIC)
                            .begin(3, "list_profiles", Map.of())
                            .handle((answer, refused) -> refused != null || answer.status() == 503)
                            .join())
                    .isTrue();
            assertThat(stopped.join().text()).containsIgnoringCase("cancelled");
            jar.process().onExit().join();
            endless.awaitRunning(0);
            assertThat(jar.log().lines().filter(line -> !line.startsWith("{")))
                    .as("lines besides the audit's")
                    .hasSize(1);
        }
    }

    private static SSLContext trusting(PrivateCa ca) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setCertificateEntry(
                "ca", PemFile.read("ca", ca.file("ca.crt")).certificates().get(0));
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }
}
