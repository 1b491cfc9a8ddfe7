package io.clickhousex.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.clickhouse.tls.PrivateCa;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.JarServer;
import io.clickhousex.testing.network.RecordingProxy;
import java.io.IOException;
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
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Logins and TLS, with a TLS proxy before the test server. */
class OfficialConnectionIT {
    private static PrivateCa ca;

    @BeforeAll
    static void createAuthority(@TempDir Path folder) throws IOException {
        ca = PrivateCa.create(Files.createDirectory(folder.resolve("certs & keys")));
        Files.writeString(
                ca.file("both.pem"), Files.readString(ca.file("ec.key")) + Files.readString(ca.file("ec.crt")));
    }

    @Test
    void connectsWithAPrivateCaAnotherNameACertificateAndAPassword() throws Exception {
        AtomicReference<List<SNIServerName>> sni = new AtomicReference<>();
        try (RecordingProxy relay = relay("named", true)) {
            relay.always((request, link) -> {
                sni.set(link.tls().getRequestedServerNames());
                link.forward(request);
            });
            try (OfficialJar jar = OfficialJar.start(through(relay)
                    .env("CLICKHOUSE_CA_CERT", ca.file("ca.crt").toString())
                    .env("CLICKHOUSE_SERVER_HOST_NAME", PrivateCa.SERVER_NAME)
                    .env("CLICKHOUSE_CLIENT_CERT", ca.file("rsa.crt").toString())
                    .env("CLICKHOUSE_CLIENT_CERT_KEY", ca.file("rsa.key").toString())
                    .env("CLICKHOUSE_TLS_MODE", " Proxy "))) {
                assertThat(jar.rows("SELECT 1")).isEqualTo("[[1]]");
                assertThat(sni.get()).containsExactly(new SNIHostName(PrivateCa.SERVER_NAME));
            }
        }
    }

    /** The embedded engine has no TLS listener and no roles, so only what is sent can be checked. */
    @ParameterizedTest
    @CsvSource({"'', , false", "MUTUAL, unsent, false", "strict, ' p@ss:/?#&%41+é ', true", "strict, '', true"})
    void theModeDecidesWhetherThePasswordIsNeededAndSent(String mode, String password, boolean sent) throws Exception {
        try (RecordingProxy relay = relay("named", true)) {
            relay.always((request, link) -> link.answer(403, ""));
            Map<String, String> variables = behind(relay);
            variables.compute("CLICKHOUSE_PASSWORD", (name, usual) -> password);
            try (OfficialJar jar = OfficialJar.start(OfficialJar.bare()
                    .env(variables)
                    .env("CLICKHOUSE_USER", "me@org")
                    .env("CLICKHOUSE_ROLE", "read&only")
                    .env("CLICKHOUSE_VERIFY", "false")
                    .env("CLICKHOUSE_CLIENT_CERT", ca.file("both.pem").toString())
                    .env("CLICKHOUSE_TLS_MODE", mode))) {
                assertThat(jar.error("SELECT 1")).contains("HTTP 403");
            }
            String request = relay.requests("").get(0);

            assertThat(request).contains("role=read%26only").doesNotContain("unsent");
            assertThat(request.contains("x-clickhouse-ssl-certificate-auth: on"))
                    .isEqualTo(!sent);
            assertThat(request.contains("Authorization")).isEqualTo(sent);
            assertThat(request)
                    .contains(
                            sent
                                    ? Base64.getEncoder().encodeToString(("me@org:" + password).getBytes(UTF_8))
                                    : "me@org");
        }
    }

    @Test
    void theSystemTrustStoreIsUsedUnlessItIsDisabled() throws Exception {
        try (RecordingProxy relay = relay("loopback", false)) {
            JarServer.Builder launch =
                    through(relay).env("SSL_CERT_FILE", ca.file("ca.crt").toString());
            try (OfficialJar trusting = OfficialJar.start(launch);
                    OfficialJar wary = OfficialJar.start(launch.env("MCP_CLICKHOUSE_TRUSTSTORE_DISABLE", "1"))) {
                assertThat(trusting.rows("SELECT 1")).isEqualTo("[[1]]");
                assertThat(wary.error("SELECT 1")).contains("not trusted", "as CLICKHOUSE_CA_CERT");
                assertThat(wary.server().stderr()).isEmpty();
            }
        }
    }

    @Test
    void aRejectedLoginNamesItsVariables() {
        try (OfficialJar jar = OfficialJar.start(OfficialJar.launch().env("CLICKHOUSE_PASSWORD", "mistyped"))) {
            assertThat(jar.error("list_databases", Map.of()))
                    .endsWith("rejected the login. Check CLICKHOUSE_USER and CLICKHOUSE_PASSWORD.");
        }
    }

    private static RecordingProxy relay(String certificate, boolean needsClientCertificate) throws Exception {
        return new RecordingProxy(TestClickHouse.shared().dsn(), ca.listen(certificate, needsClientCertificate));
    }

    private static JarServer.Builder through(RecordingProxy relay) {
        return OfficialJar.bare().env(behind(relay));
    }

    /** TLS is the default. */
    private static Map<String, String> behind(RecordingProxy relay) {
        Map<String, String> variables = OfficialJar.variables(Login.ADMIN);
        variables.remove("CLICKHOUSE_SECURE");
        variables.put("CLICKHOUSE_HOST", "127.0.0.1");
        variables.put("CLICKHOUSE_PORT", String.valueOf(relay.port()));
        return variables;
    }
}
