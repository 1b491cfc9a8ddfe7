package io.clickhousex.http.auth;

import static io.clickhousex.testing.jar.Generation.MODERN;
import static io.clickhousex.testing.network.OAuthIssuer.AUDIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jwt.JWTClaimsSet;
import io.clickhousex.clickhouse.tls.PemFile;
import io.clickhousex.clickhouse.tls.PrivateCa;
import io.clickhousex.clickhouse.tls.SystemTrust;
import io.clickhousex.config.Config;
import io.clickhousex.config.setting.ServerSettings;
import io.clickhousex.core.Json;
import io.clickhousex.http.exchange.HttpRefusal;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.StaffTables;
import io.clickhousex.testing.jar.HttpHost;
import io.clickhousex.testing.jar.HttpJar;
import io.clickhousex.testing.network.IntrospectionEndpoint;
import io.clickhousex.testing.network.OAuthIssuer;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hc.core5.ssl.SSLContextBuilder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One server as a company would run it: an issuer with a private certificate, Entra's kind of scopes, and roles. */
@Embedded
class CompanyTokensIT {
    private static final RSAKey KEY = OAuthIssuer.newKey("company");
    private static IntrospectionEndpoint issuer;
    private static HttpJar jar;

    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        PrivateCa ca = PrivateCa.create(home);
        issuer = new IntrospectionEndpoint(PemFile.read("certificate", ca.file("loopback.crt"))
                        .presentIn(
                                SSLContextBuilder.create(), Optional.of(PemFile.read("key", ca.file("loopback.key"))))
                        .build())
                .start();
        issuer.publish(
                "/.well-known/openid-configuration",
                Json.write(Map.of("issuer", issuer.url(""), "jwks_uri", issuer.url("/keys"))));
        issuer.publish("/keys", new JWKSet(KEY).toString());
        jar = HttpJar.start(
                HttpJar.launch()
                        .env("SSL_CERT_FILE", ca.file("ca.crt").toString())
                        .env("MCP_CLICKHOUSE_DSN", StaffTables.dsn("mapped_writer"))
                        .env("MCP_CLICKHOUSE_ROLE_MAP", StaffTables.ROLE_MAP)
                        .env("MCP_CLICKHOUSE_ALLOW_WRITE", "true")
                        .env("MCP_CLICKHOUSE_TOOLSETS", "export")
                        .env("MCP_CLICKHOUSE_HTTP_PUBLIC_URL", AUDIENCE)
                        .env("MCP_CLICKHOUSE_HTTP_OAUTH_ISSUER", issuer.url(""))
                        .env("MCP_CLICKHOUSE_HTTP_OAUTH_INTROSPECTION_URL", issuer.url("/introspect"))
                        .env("MCP_CLICKHOUSE_HTTP_OAUTH_CLIENT_ID", IntrospectionEndpoint.CLIENT)
                        .env("MCP_CLICKHOUSE_HTTP_OAUTH_CLIENT_SECRET", IntrospectionEndpoint.SECRET)
                        .env("MCP_CLICKHOUSE_HTTP_OAUTH_SCOPES", "ch.read")
                        .env("MCP_CLICKHOUSE_HTTP_OAUTH_ADVERTISED_SCOPES", "api://app/ch.read offline_access")
                        .env("MCP_CLICKHOUSE_HTTP_OAUTH_WRITE_SCOPE", "ch.write")
                        .env("MCP_CLICKHOUSE_HTTP_OAUTH_ADVERTISED_WRITE_SCOPE", "api://app/ch.write"),
                home);
    }

    @AfterAll
    static void stop() {
        jar.close();
        issuer.close();
    }

    @Test
    void hostsAreToldTheAdvertisedScopes() {
        assertThat(jar.anonymous(MODERN).query("SELECT 1").header("WWW-Authenticate"))
                .contains("scope=\"api://app/ch.read offline_access\"");
        assertThat(jar.anonymous(MODERN)
                        .at("/.well-known/oauth-protected-resource")
                        .send("GET")
                        .body())
                .contains("[\"api://app/ch.read\",\"offline_access\"]");
        assertThat(member("europe")
                        .call("run_command", Map.of("sql", "SELECT 1"))
                        .header("WWW-Authenticate"))
                .contains("scope=\"api://app/ch.read offline_access api://app/ch.write\"");
    }

    @Test
    void aJwtsRolesAndAddressTakeItToClickHouse() {
        String token = OAuthIssuer.sign(
                new JWTClaimsSet.Builder()
                        .issuer(issuer.url(""))
                        .audience(AUDIENCE)
                        .subject("u-1")
                        .expirationTime(Date.from(Instant.now().plusSeconds(600)))
                        .claim("roles", List.of("ch.write"))
                        .claim("email", "ann@example.com")
                        .claim("xms_edov", true),
                KEY);
        assertThat(jar.anonymous(MODERN)
                        .bearer(token)
                        .call("run_command", Map.of("sql", "INSERT INTO pay.notes VALUES ('signed in')"))
                        .text())
                .contains("\"written_rows\":1");
    }

    @Test
    void anOpaqueTokensGroupsDecideWhatItReads() {
        assertThat(member("europe").query("SELECT currentRoles() AS roles").text())
                .contains("['eu']");
        assertThat(member("europe").query("SELECT * FROM staff.everywhere").text())
                .contains("does not reach every shard");
        assertThat(member("chess").query("SELECT 1").text()).contains("has no ClickHouse role for bob");
    }

    @Test
    void anExportIsLostWithTheRoleThatMadeIt() {
        String url = Json.tree(member("europe")
                        .call("export_query", Map.of("sql", "SELECT * FROM staff.sales", "file", "sales.csv"))
                        .text())
                .path("url")
                .asText();
        assertThat(Stream.of("europe", "america", "chess")
                        .map(group -> member(group)
                                .at(URI.create(url).getPath())
                                .send("GET")
                                .status()))
                .containsExactly(200, 404, 404);
    }

    @Test
    void theLogSaysWhyATokenWasRefusedAndNotWhatItWas() {
        String foreign = issuer.issue(Map.of("sub", "bob", "aud", "https://other.test", "scope", "ch.read"));
        String narrow = issuer.issue(Map.of("sub", "bob", "aud", AUDIENCE, "scope", "openid"));
        assertThat(Stream.of(foreign, narrow)
                        .map(token -> jar.anonymous(MODERN)
                                .bearer(token)
                                .query("SELECT 1")
                                .status()))
                .containsExactly(401, 403);
        Eventually.holds(
                "both are logged", () -> jar.log().contains("It has the scopes [\"openid\"], and needs [\"ch.read\"]"));
        assertThat(jar.log())
                .contains("Refused a token: The token has another audience", "https://other.test")
                .doesNotContain(foreign, narrow, IntrospectionEndpoint.SECRET);
    }

    @Test
    void anIssuerWhoseCertificateIsNotTrustedVouchesForNobody() {
        Config config = Config.of(List.of())
                .with(ServerSettings.HTTP_OAUTH_ISSUER, issuer.url(""))
                .with(ServerSettings.HTTP_OAUTH_AUDIENCE, AUDIENCE);
        String token = OAuthIssuer.sign(new JWTClaimsSet.Builder().subject("u-1"), KEY);
        assertThatThrownBy(() ->
                        IssuedTokens.of(config, SystemTrust.none()).verify(token, cause -> new HttpRefusal(401, cause)))
                .hasMessageContaining("keys cannot be fetched");
    }

    private static HttpHost member(String group) {
        return jar.anonymous(MODERN)
                .bearer(issuer.issue(
                        Map.of("sub", "bob", "aud", AUDIENCE, "scope", "ch.read", "groups", List.of(group))));
    }
}
