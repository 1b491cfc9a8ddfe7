package io.clickhousex.http.auth;

import static io.clickhousex.testing.jar.Generation.CLASSIC;
import static io.clickhousex.testing.jar.Generation.MODERN;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import io.clickhousex.clickhouse.MarkedStatement;
import io.clickhousex.core.Json;
import io.clickhousex.http.BareConnection;
import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.HttpHost;
import io.clickhousex.testing.jar.HttpJar;
import io.clickhousex.testing.network.OAuthIssuer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OAuthSignInIT {
    private static final String METADATA =
            "resource_metadata=\"https://mcp.example.test/.well-known/oauth-protected-resource/mcp\"";

    private static OAuthIssuer issuer;
    private static HttpJar jar;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        issuer = new OAuthIssuer();
        jar = HttpJar.start(
                issuer.launch()
                        .arguments("--sse")
                        .env("MCP_CLICKHOUSE_HTTP_OAUTH_SCOPES", "ch:read")
                        .env("MCP_CLICKHOUSE_HTTP_OAUTH_WRITE_SCOPE", "ch:write")
                        .env("MCP_CLICKHOUSE_HTTP_MAX_CALLS", "2")
                        .env("MCP_CLICKHOUSE_MAX_CONCURRENT_QUERIES", "2")
                        .env("MCP_CLICKHOUSE_DESTRUCTIVE", "confirm")
                        .env("MCP_CLICKHOUSE_ALLOW_WRITE", "true"),
                home);
    }

    @AfterAll
    static void stop() {
        jar.close();
        issuer.close();
    }

    @Test
    void tellsAClientWhereToSignIn() {
        HttpHost.Answer challenge = jar.anonymous(MODERN).query("SELECT 1");
        assertThat(challenge.status()).isEqualTo(401);
        assertThat(challenge.header("WWW-Authenticate")).isEqualTo("Bearer scope=\"ch:read\", " + METADATA);
        for (String path : List.of("", "/mcp")) {
            JsonNode metadata = Json.tree(jar.anonymous(CLASSIC)
                    .at("/.well-known/oauth-protected-resource" + path)
                    .send("GET")
                    .body());
            assertThat(metadata.path("resource").asText()).isEqualTo(OAuthIssuer.AUDIENCE);
            assertThat(metadata.at("/authorization_servers/0").asText()).isEqualTo(issuer.url());
            assertThat(metadata.path("scopes_supported")).hasToString("[\"ch:read\"]");
        }
    }

    @Test
    void anSseClientSignsInForTheUrlThatItWasGiven() {
        String resource = "https://mcp.example.test/sse";
        String metadata = "/.well-known/oauth-protected-resource/sse";
        HttpHost client = jar.anonymous(CLASSIC);
        assertThat(client.at("/sse").send("GET").header("WWW-Authenticate")).endsWith(metadata + "\"");
        assertThat(Json.tree(client.at(metadata).send("GET").body())
                        .path("resource")
                        .asText())
                .isEqualTo(resource);
        assertThat(client.bearer(issuer.sign(good().audience(resource)))
                        .initialize()
                        .status())
                .isEqualTo(200);
    }

    @Test
    void refusesEveryBadToken() throws JOSEException {
        SignedJWT symmetric = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.HS256)
                        .keyID(issuer.key().getKeyID())
                        .build(),
                good().build());
        symmetric.sign(new MACSigner(issuer.key().toPublicKey().getEncoded()));
        Map<String, String> tokens = new LinkedHashMap<>();
        tokens.put(
                "expired",
                issuer.sign(good().expirationTime(Date.from(Instant.now().minusSeconds(120)))));
        tokens.put(
                "not yet valid",
                issuer.sign(good().notBeforeTime(Date.from(Instant.now().plusSeconds(600)))));
        tokens.put("never expiring", issuer.sign(good().expirationTime(null)));
        tokens.put("unsigned", new PlainJWT(good().build()).serialize());
        tokens.put(
                "wrongly signed",
                OAuthIssuer.sign(good(), OAuthIssuer.newKey(issuer.key().getKeyID())));
        tokens.put("signed with the public key", symmetric.serialize());
        tokens.put("wrong audience", issuer.sign(good().audience("https://other.example.test/mcp")));
        tokens.put("no audience", issuer.sign(good().audience((String) null)));
        tokens.put("wrong issuer", issuer.sign(good().issuer(issuer.url() + "2")));
        tokens.put("no subject", issuer.sign(good().subject(null)));
        tokens.put("opaque", "2YotnFZFEjr1zCsicMWpAA");
        tokens.put("a null header", "bnVsbA.e30.e30");
        tokens.put("null claims", issuer.sign(good()).replaceFirst("\\..*\\.", ".bnVsbA."));
        tokens.forEach((fault, token) -> {
            HttpHost.Answer answer = jar.anonymous(MODERN).bearer(token).query("SELECT 1");
            assertThat(answer.status()).as(fault).isEqualTo(401);
            assertThat(answer.header("WWW-Authenticate")).contains("error=\"invalid_token\"", METADATA);
            assertThat(answer.body() + jar.log()).doesNotContain(token);
        });
    }

    @Test
    void needsTheScopeInEitherClaim() {
        HttpHost.Answer denied = as("ann", "ch:reader ch:writer", MODERN).query("SELECT 1");
        assertThat(denied.status()).isEqualTo(403);
        assertThat(denied.header("WWW-Authenticate"))
                .contains("error=\"insufficient_scope\"", "scope=\"ch:read\"", METADATA);
        String listed = issuer.sign(issuer.claims("ann", null).claim("scp", List.of("openid", "ch:read")));
        assertThat(jar.anonymous(MODERN).bearer(listed).query("SELECT 6 * 7").text())
                .contains("42");
    }

    @ParameterizedTest
    @EnumSource
    void aWriteNeedsTheWriteScope(Generation generation) {
        String name = "oauth_" + UUID.randomUUID().toString().replace("-", "");
        Map<String, String> create = Map.of("sql", "CREATE DATABASE " + name);
        HttpHost.Answer denied = as("ann", "ch:read", generation).call("run_command", create);
        assertThat(denied.status()).isEqualTo(403);
        assertThat(denied.header("WWW-Authenticate")).contains("insufficient_scope", "scope=\"ch:read ch:write\"");
        assertThat(TestClickHouse.shared().query("EXISTS DATABASE " + name).strip())
                .isEqualTo("0");
        assertThat(as("ann", "ch:write ch:read", generation)
                        .call("run_command", create)
                        .text())
                .contains("written_rows");
        TestClickHouse.shared().execute("DROP DATABASE " + name);
    }

    @ParameterizedTest
    @EnumSource
    void theWriteScopeImpliesReading(Generation generation) {
        assertThat(as("ann", "ch:write", generation).query("SELECT 6 * 7").text())
                .contains("42");
    }

    @Test
    void aWriteInABatchNeedsTheWriteScope() {
        assertThat(as("ann", "ch:read", CLASSIC).post("""
                [{"jsonrpc": "2.0", "id": 1, "method": "ping"},
                 {"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "run_command"}}]""").status()).isEqualTo(403);
    }

    @Test
    void anOlderClientCannotBeAskedToApprove() {
        HttpHost.Answer answer = as("ann", "ch:read ch:write", CLASSIC)
                .inSession()
                .call("run_command", Map.of("sql", "DROP TABLE IF EXISTS never_made"));
        assertThat(answer.messages()).hasSize(1);
        assertThat(answer.text()).contains("this host cannot ask");
    }

    @Test
    void aCallerAtItsLimitStarvesNobodyAndCanStillCancel() {
        HttpHost hog = as("hog", "ch:read", CLASSIC).inSession();
        try (MarkedStatement query = MarkedStatement.silent()) {
            var calls = IntStream.range(10, 13)
                    .mapToObj(id -> hog.begin(id, "run_query", Map.of("sql", query.sql())))
                    .toList();
            HttpHost.Answer third =
                    (HttpHost.Answer) CompletableFuture.anyOf(calls.toArray(CompletableFuture<?>[]::new))
                            .join();
            assertThat(third.status()).isEqualTo(429);
            assertThat(third.header("Retry-After")).isEqualTo("1");
            query.awaitRunning(1);

            HttpHost other = as("bob", "ch:read", CLASSIC)
                    .header("Mcp-Session-Id", hog.headers().get("Mcp-Session-Id"));
            IntStream.range(10, 13).forEach(other::cancel);
            assertThat(other.query("SELECT 6 * 7, sleep(0.3)").text()).contains("42");
            assertThat(calls).filteredOn(CompletableFuture::isDone).hasSize(1);
            assertThat(query.running()).isOne();

            IntStream.range(10, 13)
                    .forEach(id -> assertThat(hog.cancel(id).status()).isEqualTo(202));
            calls.forEach(CompletableFuture::join);
            query.awaitRunning(0);
            assertThat(hog.query("SELECT 6 * 7").text()).contains("42");
        }
    }

    @Test
    void anSseSessionBelongsToItsCallerAndEndsWithItsStream() throws IOException {
        assertThat(jar.log()).contains("Warning: the SSE transport");
        assertThat(jar.anonymous(CLASSIC).at("/sse").send("GET").status()).isEqualTo(401);
        HttpHost owner = as("sse", "ch:read", CLASSIC);
        try (MarkedStatement cancelled = MarkedStatement.silent();
                MarkedStatement left = MarkedStatement.silent()) {
            try (InputStream stream = owner.at("/sse").open()) {
                String endpoint = BareConnection.readThrough(stream, "\n\n")
                        .replace("event: endpoint\ndata:", "")
                        .strip();
                HttpHost session = owner.at(endpoint);
                assertThat(as("bob", "ch:read", CLASSIC)
                                .at(endpoint)
                                .query("SELECT 1")
                                .status())
                        .isEqualTo(404);
                assertThat(session.call("run_command", Map.of("sql", "SELECT 1"))
                                .status())
                        .isEqualTo(403);
                assertThat(session.query("SELECT 'forty' || 'two'").status()).isEqualTo(202);
                assertThat(BareConnection.readThrough(stream, "\n\n"))
                        .startsWith("event: message")
                        .contains("fortytwo");

                session.begin(2, "run_query", Map.of("sql", cancelled.sql())).join();
                cancelled.awaitRunning(1);
                session.cancel(2);
                cancelled.awaitRunning(0);
                session.begin(3, "run_query", Map.of("sql", left.sql())).join();
                left.awaitRunning(1);
            }
            left.awaitRunning(0);
        }
    }

    @Test
    void recoversFromAnIssuerOutageAndFollowsKeyRotation(@TempDir Path home) throws IOException {
        try (OAuthIssuer own = new OAuthIssuer("/.well-known/oauth-authorization-server/tenant")) {
            own.setDown(true);
            try (HttpJar server =
                    HttpJar.start(own.launch().env("MCP_CLICKHOUSE_HTTP_OAUTH_AUDIENCE", "api://ch"), home)) {
                Function<String, Integer> status = token ->
                        server.anonymous(CLASSIC).bearer(token).initialize().status();
                String old = own.sign(own.claims("ann", "").audience(List.of("other", "api://ch")));
                assertThat(status.apply(old)).isEqualTo(503);
                own.setDown(false);
                Eventually.holds("the keys are fetched", () -> status.apply(old) == 200);
                assertThat(status.apply(own.token("ann", "")))
                        .as("for the public URL")
                        .isEqualTo(401);
                assertThat(own.fetches()).isOne();

                own.rotate();
                String fresh = own.sign(own.claims("ann", "").audience("api://ch"));
                Eventually.holds("the new key counts", () -> status.apply(fresh) == 200);
                for (int i = 0; i < 40; i++) {
                    assertThat(status.apply(old)).isEqualTo(401);
                }
                assertThat(own.fetches()).as("fetches for a withdrawn key").isLessThan(20);
            }
        }
    }

    private static JWTClaimsSet.Builder good() {
        return issuer.claims("ann", "ch:read");
    }

    private static HttpHost as(String subject, String scope, Generation generation) {
        return jar.anonymous(generation).bearer(issuer.token(subject, scope));
    }
}
