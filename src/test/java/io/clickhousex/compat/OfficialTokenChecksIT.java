package io.clickhousex.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.config.input.Environment;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.HttpJar;
import io.clickhousex.testing.network.IntrospectionEndpoint;
import io.clickhousex.testing.network.OAuthIssuer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OfficialTokenChecksIT {
    private static final String JWT = "fastmcp.server.auth.providers.jwt.JWTVerifier";
    private static final String INTROSPECTION =
            "fastmcp.server.auth.providers.introspection.IntrospectionTokenVerifier";

    @TempDir
    Path home;

    @Test
    void theJwtVerifiersVariablesAdmitTheSameTokens() throws IOException {
        try (OAuthIssuer issuer = new OAuthIssuer("/unpublished");
                HttpJar jar = serve(
                        JWT,
                        Map.of(
                                "JWT_JWKS_URI",
                                issuer.url() + "/keys",
                                "JWT_ISSUER",
                                "acme-auth",
                                "JWT_AUDIENCE",
                                "[\"other\", \"" + OAuthIssuer.AUDIENCE + "\"]",
                                "JWT_REQUIRED_SCOPES",
                                "read,list"))) {
            assertThat(statuses(
                            jar,
                            issuer.sign(issuer.claims("ann", "list read").issuer("acme-auth")),
                            issuer.sign(issuer.claims("ann", "read").issuer("acme-auth")),
                            issuer.token("ann", "list read")))
                    .containsExactly(200, 403, 401);
        }
    }

    @Test
    void theIntrospectionVariablesAdmitActiveTokensThatNameNoOtherAudience() throws IOException {
        try (IntrospectionEndpoint issuer = new IntrospectionEndpoint().start();
                HttpJar jar = serve(
                        INTROSPECTION,
                        Map.of(
                                "INTROSPECTION_INTROSPECTION_URL",
                                issuer.url("/introspect"),
                                "INTROSPECTION_CLIENT_ID",
                                IntrospectionEndpoint.CLIENT,
                                "INTROSPECTION_CLIENT_SECRET",
                                IntrospectionEndpoint.SECRET))) {
            assertThat(statuses(
                            jar,
                            issuer.issue(Map.of("client_id", "agent")),
                            issuer.issue(Map.of("client_id", "agent", "aud", "other")),
                            "unknown"))
                    .containsExactly(200, 401, 401);
            assertThat(jar.log()).contains("tokens that name no audience are accepted");
        }
    }

    @Test
    void namesEachVariableThatIsMissing() {
        assertThatThrownBy(() -> new OfficialMode(
                        new Environment(variables(JWT, Map.of("JWT_ISSUER", "[\"a\",\"b\"]"))), Optional.empty()))
                .hasMessageContainingAll(
                        "FASTMCP_SERVER_AUTH_JWT_JWKS_URI", "FASTMCP_SERVER_AUTH_JWT_AUDIENCE", "several issuers");
        assertThatThrownBy(
                        () -> new OfficialMode(new Environment(variables(INTROSPECTION, Map.of())), Optional.empty()))
                .hasMessageContainingAll(
                        "_INTROSPECTION_URL is not set", "_CLIENT_ID is not set", "_CLIENT_SECRET is not set");
    }

    private HttpJar serve(String classPath, Map<String, String> given) {
        return HttpJar.start(
                OfficialJar.bare()
                        .env(variables(classPath, given))
                        .env("CLICKHOUSE_MCP_SERVER_TRANSPORT", "http")
                        .env("CLICKHOUSE_MCP_BIND_PORT", "0"),
                home);
    }

    private static Map<String, String> variables(String classPath, Map<String, String> given) {
        Map<String, String> variables = OfficialJar.variables(Login.ADMIN);
        variables.put("FASTMCP_SERVER_AUTH", classPath);
        given.forEach((name, value) -> variables.put("FASTMCP_SERVER_AUTH_" + name, value));
        return variables;
    }

    private static Stream<Integer> statuses(HttpJar jar, String... tokens) {
        return Stream.of(tokens)
                .map(token -> jar.anonymous(Generation.MODERN)
                        .bearer(token)
                        .call("run_query", Map.of("query", "SELECT 1"))
                        .status());
    }
}
