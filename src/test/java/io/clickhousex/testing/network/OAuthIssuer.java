package io.clickhousex.testing.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import io.clickhousex.core.Json;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.HttpJar;
import io.clickhousex.testing.jar.JarServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** An OAuth provider's metadata and keys on loopback, and tokens signed with them. */
public final class OAuthIssuer implements AutoCloseable {
    public static final String AUDIENCE = "https://mcp.example.test/mcp";

    private final HttpServer server;
    private final AtomicInteger fetches = new AtomicInteger();
    private volatile RSAKey key = newKey(UUID.randomUUID().toString());
    private volatile boolean down;

    /** Publishes OpenID Connect's metadata. */
    public OAuthIssuer() throws IOException {
        this("/tenant/.well-known/openid-configuration");
    }

    public OAuthIssuer(String metadataPath) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        publish(metadataPath, () -> Json.write(Map.of("issuer", url(), "jwks_uri", url() + "/keys")));
        publish("/tenant/keys", () -> {
            fetches.incrementAndGet();
            return new JWKSet(key).toString();
        });
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/tenant";
    }

    /** A launch on the shared server that trusts this issuer. */
    public JarServer.Builder launch() {
        return HttpJar.launch()
                .env("MCP_CLICKHOUSE_DSN", TestClickHouse.shared().dsn())
                .env("MCP_CLICKHOUSE_HTTP_OAUTH_ISSUER", url())
                .env("MCP_CLICKHOUSE_HTTP_PUBLIC_URL", AUDIENCE);
    }

    public JWTClaimsSet.Builder claims(String subject, String scope) {
        return new JWTClaimsSet.Builder()
                .issuer(url())
                .audience(AUDIENCE)
                .subject(subject)
                .claim("scope", scope)
                .expirationTime(Date.from(Instant.now().plus(Duration.ofHours(1))));
    }

    public String token(String subject, String scope) {
        return sign(claims(subject, scope));
    }

    public String sign(JWTClaimsSet.Builder claims) {
        return sign(claims, key);
    }

    public static String sign(JWTClaimsSet.Builder claims, RSAKey with) {
        JWSHeader header = new JWSHeader.Builder(JWSAlgorithm.RS256)
                .keyID(with.getKeyID())
                .type(new JOSEObjectType("at+jwt"))
                .build();
        SignedJWT token = new SignedJWT(header, claims.build());
        try {
            token.sign(new RSASSASigner(with));
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
        return token.serialize();
    }

    public static RSAKey newKey(String id) {
        try {
            return new RSAKeyGenerator(2048).keyID(id).generate();
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
    }

    public RSAKey key() {
        return key;
    }

    /** Withdraws the key, and publishes another. */
    public void rotate() {
        key = newKey(UUID.randomUUID().toString());
    }

    public void setDown(boolean isDown) {
        down = isDown;
    }

    /** How often the keys have been fetched. */
    public int fetches() {
        return fetches.get();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void publish(String path, Supplier<String> document) {
        server.createContext(path, exchange -> {
            try (exchange) {
                byte[] body = (down ? "down" : document.get()).getBytes(UTF_8);
                exchange.sendResponseHeaders(down ? 500 : 200, body.length);
                exchange.getResponseBody().write(body);
            }
        });
    }
}
