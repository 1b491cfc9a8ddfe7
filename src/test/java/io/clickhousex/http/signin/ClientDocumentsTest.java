package io.clickhousex.http.signin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.InetAddresses;
import com.nimbusds.oauth2.sdk.client.ClientMetadata;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.clickhousex.clickhouse.tls.ClientTls;
import io.clickhousex.clickhouse.tls.PemFile;
import io.clickhousex.clickhouse.tls.PrivateCa;
import io.clickhousex.clickhouse.tls.SystemTrust;
import io.clickhousex.config.input.Environment;
import io.clickhousex.config.setting.SignInProvider;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.SSLContext;
import org.apache.hc.core5.ssl.SSLContextBuilder;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClientDocumentsTest {
    private static final String DOCUMENT =
            "{\"client_id\": \"%s\", \"client_name\": \"Desk\", \"redirect_uris\": [\"http://localhost/back\"]%s}";
    private static final AtomicInteger REQUESTS = new AtomicInteger();
    private static final ExecutorService THREADS = Executors.newCachedThreadPool();

    private static HttpsServer site;
    private static SSLContext trusting;

    private final ClientDocuments documents =
            new ClientDocuments(trusting, InetAddress::isLoopbackAddress, Duration.ofSeconds(30));

    @BeforeAll
    static void publish(@TempDir Path folder) throws IOException, GeneralSecurityException {
        PrivateCa ca = PrivateCa.create(folder);
        trusting = ClientTls.trusting(SystemTrust.of(
                new Environment(Map.of("SSL_CERT_FILE", ca.file("ca.crt").toString()))));
        site = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        site.setHttpsConfigurator(new HttpsConfigurator(PemFile.read("certificate", ca.file("loopback.crt"))
                .presentIn(SSLContextBuilder.create(), Optional.of(PemFile.read("key", ca.file("loopback.key"))))
                .build()));
        site.setExecutor(THREADS);
        site.createContext("/", ClientDocumentsTest::serve);
        site.start();
    }

    @AfterAll
    static void stop() {
        site.stop(0);
        THREADS.shutdownNow();
    }

    @ParameterizedTest
    @CsvSource({"/good, 1", "/no-store, 2"})
    void aDocumentIsCachedAsItsSiteSays(String path, int requests) {
        REQUESTS.set(0);
        assertThat(List.of(documents.fetch(url(path)), documents.fetch(url(path))))
                .extracting(ClientMetadata::getName)
                .containsOnly("Desk");
        assertThat(REQUESTS).hasValue(requests);
    }

    @ParameterizedTest
    @CsvSource({
        "/others, not its own URL",
        "/moved, status 302",
        "/endless, over 16 KiB",
        "/html, not valid JSON",
        "/secret, auth_method none"
    })
    void aFaultyDocumentIsRefused(String path, String cause) {
        assertThatThrownBy(() -> documents.fetch(url(path))).hasMessageContaining(cause);
    }

    @Test
    void aTricklingDocumentIsGivenUp() {
        assertThatThrownBy(() -> new ClientDocuments(trusting, InetAddress::isLoopbackAddress, Duration.ofMillis(300))
                        .fetch(url("/trickle")))
                .hasMessageContaining("in time");
    }

    @Test
    void aSiteThatIsNotPublicIsNotAsked() {
        REQUESTS.set(0);
        assertThatThrownBy(() -> new ClientDocuments(trusting, PublicAddresses::contains, ClientDocuments.PATIENCE)
                        .fetch(url("/good")))
                .hasMessageContaining("public address");
        assertThat(REQUESTS).hasValue(0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0.0.0.0",
                "10.1.2.3",
                "100.100.100.200",
                "127.0.0.2",
                "168.63.129.16",
                "169.254.169.254",
                "172.31.255.255",
                "192.0.0.192",
                "192.168.0.1",
                "198.19.0.1",
                "224.0.0.1",
                "255.255.255.255",
                "::",
                "::1",
                "::10.0.0.1",
                "::ffff:10.0.0.1",
                "64:ff9b::a00:1",
                "2001::1",
                "2002:a00:1::",
                "fd00:ec2::254",
                "fe80::1",
                "ff02::1"
            })
    void theseAddressesAreNotPublic(String address) {
        assertThat(PublicAddresses.contains(InetAddresses.forString(address))).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1.2.3.4",
                "100.128.0.1",
                "172.32.0.1",
                "223.255.255.1",
                "::ffff:1.2.3.4",
                "2001:4860::1",
                "2a00::1"
            })
    void theseAddressesArePublic(String address) {
        assertThat(PublicAddresses.contains(InetAddresses.forString(address))).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://a.test/c",
                "https://a.test",
                "https://a.test/",
                "https://me@a.test/c",
                "https://a.test/c#d",
                "https://a.test/b/../c",
                "https://a.test/%2e/c",
                "file:///c"
            })
    void theseAreNotUrlsOfDocuments(String id) {
        assertThat(ClientDocuments.location(id)).isEmpty();
    }

    @Test
    void aHostSignsInWithItsDocumentsUrlAsItsId(@TempDir Path home) throws Exception {
        try (SignInReplicas replicas = new SignInReplicas(SignInProvider.OIDC, home)) {
            Server lenient = serving(new SignInServer(replicas.config(), trusting, InetAddress::isLoopbackAddress));
            try {
                SigningInHost host = new SigningInHost(List.of(
                        URI.create("http://127.0.0.1:" + lenient.getURI().getPort())));
                host.clientId = url("/desk");
                String redirect = "http://localhost:4000/back";
                assertThat(host.authorize("redirect_uri", redirect).body())
                        .contains("Desk", "is published by 127.0.0.1");
                assertThat(host.authorize().body()).contains("not one that this application registered");
                assertThat(replicas.host()
                                .use(host.refresh(
                                        host.redeem(host.code("redirect_uri", redirect), "redirect_uri", redirect))))
                        .isEqualTo(200);
                assertThat(replicas.host().authorize("client_id", url("/desk")).body())
                        .contains("public address");
            } finally {
                lenient.stop();
            }
        }
    }

    /** No setting lets a real server fetch a document from loopback. */
    private static Server serving(SignInServer signIn) throws Exception {
        ServletContextHandler context = new ServletContextHandler();
        context.addServlet(
                new HttpServlet() {
                    @Override
                    protected void service(HttpServletRequest request, HttpServletResponse response)
                            throws IOException {
                        signIn.answers(request.getPathInfo(), request, response);
                    }
                },
                "/*");
        Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        server.setHandler(context);
        server.start();
        return server;
    }

    private static String url(String path) {
        return "https://127.0.0.1:" + site.getAddress().getPort() + path;
    }

    private static void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            REQUESTS.incrementAndGet();
            String path = exchange.getRequestURI().getPath();
            exchange.getResponseHeaders()
                    .set("Cache-Control", path.equals("/no-store") ? "no-store" : "public, max-age=600");
            exchange.getResponseHeaders().set("Location", url("/good"));
            exchange.sendResponseHeaders(path.equals("/moved") ? 302 : 200, 0);
            OutputStream out = exchange.getResponseBody();
            String more = path.equals("/secret") ? ", \"token_endpoint_auth_method\": \"client_secret_post\"" : "";
            out.write((path.equals("/html")
                            ? "<html>"
                            : DOCUMENT.formatted(url(path.equals("/others") ? "/good" : path), more))
                    .getBytes(UTF_8));
            while (path.equals("/endless") || path.equals("/trickle")) {
                out.write(" ".repeat(path.equals("/endless") ? 8_192 : 1).getBytes(UTF_8));
                out.flush();
                LockSupport.parkNanos(20_000_000);
            }
        }
    }
}
