package io.clickhousex.clickhouse.tls;

import static io.clickhousex.testing.TestClickHouse.withOption;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.clickhouse.GatewayCaller;
import io.clickhousex.clickhouse.MarkedStatement;
import io.clickhousex.config.input.Environment;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.network.RecordingProxy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class TlsConnectionTest {
    private static final String NAMED = "server_host_name=" + PrivateCa.SERVER_NAME;

    private static PrivateCa ca;

    private final TestClickHouse server = TestClickHouse.shared();

    @BeforeAll
    static void createAuthority(@TempDir Path folder) throws IOException {
        ca = PrivateCa.create(folder);
        String both = Files.readString(ca.file("ec.key")) + Files.readString(ca.file("ec.crt"));
        Files.writeString(ca.file("both.pem"), both);
        Files.writeString(ca.file("notepad.pem"), both.replace("\n", " \r\n"), UTF_16);
        Files.writeString(
                ca.file("bundle.crt"), Files.readString(ca.file("stranger.crt")) + Files.readString(ca.file("ca.crt")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "client_cert=@rsa.crt&client_cert_key=@rsa.key",
                "client_cert=@rsa.crt&client_cert_key=@rsa-pkcs1.key",
                "client_cert=@ec.crt&client_cert_key=@ec.key",
                "client_cert=@ec.crt&client_cert_key=@ec-pkcs8.key",
                "client_cert=@both.pem",
                "client_cert=@notepad.pem"
            })
    void aPrivateCaAnotherNameAndAClientCertificateWork(String identity) throws Exception {
        AtomicReference<List<SNIServerName>> sni = new AtomicReference<>();
        try (RecordingProxy relay = relay("named", true);
                GatewayCaller caller =
                        new GatewayCaller(dsn(relay, "ca_cert=@bundle.crt&tls_mode=proxy&" + NAMED + "&" + identity))) {
            relay.always((request, link) -> {
                sni.set(link.tls().getRequestedServerNames());
                link.forward(request);
            });
            assertThat(caller.text("SELECT 1")).isEqualTo("1");
            assertThat(relay.connections()).isEqualTo(1);
            assertThat(caller.write("DROP TABLE IF EXISTS tls_absent").rows()).isZero();
            assertThat(sni.get()).containsExactly(new SNIHostName(PrivateCa.SERVER_NAME));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            named    | ca_cert=@ca.crt                                        | another name. Set server_host_name
            named    | ca_cert=@ca.crt&server_host_name=other.test            | another name. Set server_host_name
            loopback | ca_cert=@ca.crt&server_host_name=other.test            | another name. Set server_host_name
            loopback | verify=true                                            | not trusted
            named    | ca_cert=@stranger.crt&server_host_name=clickhouse.test | not trusted
            loopback | ca_cert=@absent.crt                                    | ca_cert: The file does not exist
            loopback | ca_cert=@ca.key                                        | ca_cert: The file holds no PEM certificate
            loopback | client_cert=@ec.crt                                    | client_cert: The file holds no PEM private key
            loopback | client_cert=@ec.crt&client_cert_key=@locked.key        | client_cert_key: The file holds a key with a passphrase
            loopback | client_cert=@ec.crt&client_cert_key=@named.key         | does not match
            loopback | client_cert=@ec.crt&client_cert_key=@rsa.key           | does not match
            """)
    void nothingIsSentWhenTheSetUpIsWrong(String certificate, String options, String cause) throws Exception {
        try (RecordingProxy relay = relay(certificate, false);
                GatewayCaller caller = new GatewayCaller(dsn(relay, options))) {
            assertThat(caller.error("SELECT 1")).contains("'prod'", cause);
            assertThat(relay.requests("")).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "loopback, ca_cert=@ca.crt",
        "loopback, ca_cert=@ca.crt&server_host_name=127.0.0.1",
        "named, verify=false",
        "named, verify=false&server_host_name=under_score.test"
    })
    void connectsWithoutAClientCertificate(String certificate, String options) throws Exception {
        try (RecordingProxy relay = relay(certificate, false);
                GatewayCaller caller = new GatewayCaller(dsn(relay, options))) {
            assertThat(caller.text("SELECT 1")).isEqualTo("1");
        }
    }

    @Test
    void aMissingClientCertificateAndAPlainSchemeAreNamed() throws Exception {
        try (RecordingProxy relay = relay("loopback", true);
                GatewayCaller bare = new GatewayCaller(dsn(relay, "ca_cert=@ca.crt"));
                GatewayCaller plain = new GatewayCaller(relay.dsn())) {
            assertThat(bare.error("SELECT 1")).contains("'prod'", "client_cert");
            assertThat(plain.error("SELECT 1")).contains("'prod'", "scheme");
        }
    }

    /** The embedded engine has no TLS listener, so only what is sent can be checked. */
    @ParameterizedTest
    @CsvSource({"'', false", "&tls_mode=mutual, false", "&tls_mode=strict, true", "&tls_mode=proxy, true"})
    void theModeDecidesWhetherThePasswordIsSent(String mode, boolean password) throws Exception {
        try (RecordingProxy relay = relay("loopback", true);
                GatewayCaller caller = new GatewayCaller(dsn(relay, "ca_cert=@ca.crt&client_cert=@both.pem" + mode))) {
            relay.always((request, link) -> link.answer(403, ""));
            assertThat(caller.error("SELECT 1")).contains("HTTP 403");
            String request = relay.requests("").get(0);
            assertThat(request.contains("Authorization: Basic")).isEqualTo(password);
            assertThat(request.contains("x-clickhouse-ssl-certificate-auth: on"))
                    .isEqualTo(!password);
            assertThat(request.contains("X-ClickHouse-User: ")).isEqualTo(!password);
            assertThat(request).doesNotContainIgnoringCase("X-ClickHouse-Key");
        }
    }

    @Test
    void theSystemTrustStoreIsUsedUnlessItIsOffOrReplaced() throws Exception {
        SystemTrust system = SystemTrust.of(
                new Environment(Map.of("SSL_CERT_FILE", ca.file("ca.crt").toString())));
        try (RecordingProxy relay = relay("loopback", false);
                GatewayCaller on = new GatewayCaller(system, dsn(relay, "verify=true"));
                GatewayCaller off = new GatewayCaller(SystemTrust.none(), dsn(relay, "verify=true"));
                GatewayCaller replaced = new GatewayCaller(system, dsn(relay, "ca_cert=@stranger.crt"))) {
            assertThat(on.text("SELECT 1")).isEqualTo("1");
            assertThat(off.error("SELECT 1")).contains("not trusted");
            assertThat(replaced.error("SELECT 1")).contains("not trusted");
        }
        assertThat(SystemTrust.of(new Environment(Map.of())).authorities()).isNotEmpty();
    }

    @Test
    void aHalfReadAnswerIsDropped() throws Exception {
        try (RecordingProxy relay = relay("loopback", false);
                GatewayCaller caller = new GatewayCaller(dsn(relay, "ca_cert=@ca.crt"));
                MarkedStatement query = MarkedStatement.of(
                        "SELECT * FROM (SELECT number, repeat('z', 80) FROM numbers(1e15) WHERE number + sleep(0.05) < 60000)")) {
            assertThat(caller.read(query.sql(), 5).truncated()).isTrue();
            query.awaitRunning(0);
            relay.dropConnections();
            assertThat(caller.text("SELECT 1")).isEqualTo("1");
        }
    }

    @Test
    void aHandshakeThatHangsEndsAtConnectTimeout() throws IOException {
        try (ServerSocket mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                GatewayCaller caller = new GatewayCaller(
                        "https://127.0.0.1:" + mute.getLocalPort() + "?verify=false&connect_timeout=0.3")) {
            assertThat(caller.error("SELECT 1")).contains("'prod'", "connect_timeout");
        }
    }

    @Test
    void connectTimeoutDoesNotLimitAQuery() throws Exception {
        try (RecordingProxy relay = relay("loopback", false);
                GatewayCaller caller = new GatewayCaller(dsn(relay, "verify=false&connect_timeout=1"))) {
            assertThat(caller.text("SELECT sleep(1.2)")).isEqualTo("0");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aProxyWithAPasswordCarriesTheConnection(boolean secure) throws Exception {
        String credentials =
                "Proxy-Authorization: Basic " + Base64.getEncoder().encodeToString("me:p@ss".getBytes(UTF_8));
        try (RecordingProxy origin = secure ? relay("named", false) : new RecordingProxy(server.dsn());
                RecordingProxy proxy = new RecordingProxy(origin.dsn())) {
            proxy.always((request, link) -> {
                if (!request.contains(credentials)) {
                    link.answer(407, "Proxy-Authenticate: Basic realm=\"test\"\r\n");
                } else if (request.startsWith("CONNECT 127.0.0.1:" + origin.port())) {
                    link.tunnel();
                } else {
                    link.forward(request.replace(credentials + "\r\n", ""));
                }
            });
            String dsn = secure ? dsn(origin, "ca_cert=@ca.crt&" + NAMED) : origin.dsn();
            String option = secure ? "https_proxy" : "http_proxy";
            try (GatewayCaller right =
                            new GatewayCaller(withOption(dsn, option, "http://me:p%40ss@127.0.0.1:" + proxy.port()));
                    GatewayCaller wrong =
                            new GatewayCaller(withOption(dsn, option, "http://me:no@127.0.0.1:" + proxy.port()))) {
                assertThat(right.text("SELECT 1")).isEqualTo("1");
                right.write("DROP TABLE IF EXISTS tls_absent");
                assertThat(wrong.error("SELECT 1")).contains("HTTP 407", "proxy's user and password");
            }
            assertThat(origin.requests("tls_absent")).hasSize(1);
            assertThat(origin.requests("Proxy-Authorization")).isEmpty();
        }
    }

    private RecordingProxy relay(String certificate, boolean needsClientCertificate) throws Exception {
        return new RecordingProxy(server.dsn(), ca.listen(certificate, needsClientCertificate));
    }

    /** An {@code @} in the options stands for the authority's folder. */
    private static String dsn(RecordingProxy relay, String options) {
        return withOption(relay.dsn(), "secure", "true") + "&" + options.replace("@", ca.folder() + "/");
    }
}
