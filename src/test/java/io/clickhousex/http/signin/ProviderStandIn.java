package io.clickhousex.http.signin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.pkce.CodeChallenge;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.oauth2.sdk.util.URLUtils;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.clickhousex.config.setting.SignInProvider;
import io.clickhousex.core.Json;
import io.clickhousex.testing.network.OAuthIssuer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** Entra, Google, GitHub or a plain OpenID provider on loopback, as its documentation describes it. It has no login page. */
public final class ProviderStandIn implements AutoCloseable {
    public static final String CLIENT_ID = "our-app";
    public static final String SECRET = "s3cr~t+of/ours";
    static final String TENANT = "72f988bf-0000-41af-91ab-2d7cd011db47";

    /** Every token that it issues starts with this. */
    static final String TOKEN_PREFIX = "upstream-";

    private static final RSAKey KEY = OAuthIssuer.newKey("stand-in");

    /** The claims of whoever signs in. For GitHub they are id, emails, orgs and teams, as its API gives them. */
    final Map<String, Object> person = new ConcurrentHashMap<>();

    /** Claims that replace those of the ID token only. */
    final Map<String, Object> idToken = new ConcurrentHashMap<>();

    /** Paths that end in one of these answer 503. */
    final Set<String> down = ConcurrentHashMap.newKeySet();

    volatile boolean disabled;
    volatile boolean refreshes = true;
    volatile Map<String, String> lastVisit = Map.of();

    private final SignInProvider kind;
    private final HttpServer server;
    private final Map<String, Map<String, String>> codes = new ConcurrentHashMap<>();
    private final Set<String> tokens = ConcurrentHashMap.newKeySet();

    private record Reply(int status, Object json) {}

    public ProviderStandIn(SignInProvider kind) throws IOException {
        this.kind = kind;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::serve);
        server.start();
        reset();
    }

    void reset() {
        disabled = false;
        refreshes = true;
        down.clear();
        idToken.clear();
        person.clear();
        person.putAll(SamplePerson.at(kind));
    }

    public String issuer() {
        return site() + (kind == SignInProvider.ENTRA ? "/" + TENANT + "/v2.0" : "");
    }

    /** Those that point a server at it. */
    public Map<String, String> variables() {
        return Map.of(
                "MCP_CLICKHOUSE_HTTP_OAUTH_PROVIDER",
                kind.name().toLowerCase(Locale.ROOT),
                "MCP_CLICKHOUSE_HTTP_OAUTH_ISSUER",
                issuer(),
                "MCP_CLICKHOUSE_HTTP_OAUTH_CLIENT_ID",
                CLIENT_ID,
                "MCP_CLICKHOUSE_HTTP_OAUTH_CLIENT_SECRET",
                SECRET);
    }

    @Override
    public void close() {
        server.stop(0);
    }

    static Map<String, String> fields(String encoded) {
        return URLUtils.parseParameters(encoded).entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, field -> field.getValue().get(0)));
    }

    private String site() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            Reply reply = down.stream().anyMatch(path::endsWith) ? new Reply(503, "down") : route(path, exchange);
            byte[] body = Json.write(reply.json()).getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "application/json; charset=utf-8");
            // A connection that is kept open would wait for a delayed acknowledgement at each request.
            exchange.getResponseHeaders().set("Connection", "close");
            exchange.sendResponseHeaders(reply.status(), body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private Reply route(String path, HttpExchange exchange) throws IOException {
        Map<String, String> query = fields(exchange.getRequestURI().getRawQuery());
        String credentials = String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"));
        if (path.endsWith("/.well-known/openid-configuration") && kind != SignInProvider.GITHUB) {
            return new Reply(200, metadata());
        }
        return switch (path) {
            case "/keys" -> new Reply(200, new JWKSet(KEY).toJSONObject());
            case "/login/oauth/authorize" -> authorize(query, exchange);
            case "/login/oauth/access_token" ->
                token(fields(new String(exchange.getRequestBody().readAllBytes(), UTF_8)), credentials);
            case "/userinfo", "/api/v3/user", "/api/v3/user/emails", "/api/v3/user/orgs", "/api/v3/user/teams" ->
                disabled || !tokens.contains(credentials.replace("Bearer ", ""))
                        ? new Reply(401, Map.of("message", "Bad credentials"))
                        : new Reply(200, about(path, query));
            default -> new Reply(404, Map.of());
        };
    }

    private Map<String, Object> metadata() {
        return Map.of(
                "issuer",
                issuer(),
                "authorization_endpoint",
                site() + "/login/oauth/authorize",
                "token_endpoint",
                site() + "/login/oauth/access_token",
                "userinfo_endpoint",
                site() + "/userinfo",
                "jwks_uri",
                site() + "/keys",
                "response_types_supported",
                List.of("code"),
                "subject_types_supported",
                List.of("public"),
                "id_token_signing_alg_values_supported",
                List.of("RS256"),
                "scopes_supported",
                kind == SignInProvider.GOOGLE
                        ? List.of("openid", "email", "profile")
                        : List.of("openid", "email", "profile", "offline_access"));
    }

    private Reply authorize(Map<String, String> query, HttpExchange exchange) {
        lastVisit = query;
        String code = UUID.randomUUID().toString();
        codes.put(code, query);
        exchange.getResponseHeaders()
                .set("Location", query.get("redirect_uri") + "?code=" + code + "&state=" + query.get("state"));
        return new Reply(302, "");
    }

    private Reply token(Map<String, String> form, String credentials) {
        String basic = new ClientSecretBasic(new ClientID(CLIENT_ID), new Secret(SECRET)).toHTTPAuthorizationHeader();
        if (kind == SignInProvider.OIDC
                ? !credentials.equals(basic)
                : !(CLIENT_ID.equals(form.get("client_id")) && SECRET.equals(form.get("client_secret")))) {
            return error(401, "invalid_client", "incorrect_client_credentials");
        }
        if (form.containsKey("refresh_token")) {
            // Google keeps its refresh token, and the others replace theirs. A plain provider need send no new ID
            // token.
            boolean keeps = kind == SignInProvider.GOOGLE;
            return !disabled
                            && (keeps
                                    ? tokens.contains(form.get("refresh_token"))
                                    : tokens.remove(form.get("refresh_token")))
                    ? issue(!keeps, kind != SignInProvider.OIDC, null)
                    : error(400, "invalid_grant", "bad_refresh_token");
        }
        Map<String, String> visit = codes.remove(form.get("code"));
        if (visit == null
                || !visit.get("redirect_uri").equals(form.get("redirect_uri"))
                || !CodeChallenge.compute(CodeChallengeMethod.S256, new CodeVerifier(form.get("code_verifier")))
                        .getValue()
                        .equals(visit.get("code_challenge"))) {
            return error(400, "invalid_grant", "bad_verification_code");
        }
        boolean offline = kind == SignInProvider.GITHUB
                || "offline".equals(visit.get("access_type"))
                || visit.get("scope").contains("offline_access");
        return issue(offline && refreshes, true, visit.get("nonce"));
    }

    private Reply error(int status, String code, String gitHubCode) {
        return kind == SignInProvider.GITHUB
                ? new Reply(200, Map.of("error", gitHubCode))
                : new Reply(status, Map.of("error", code));
    }

    private Reply issue(boolean withRefresh, boolean withId, String nonce) {
        Map<String, Object> reply = new HashMap<>(
                Map.of("access_token", newToken(), "token_type", "bearer", "scope", "read:org,user:email"));
        if (withRefresh) {
            reply.put("refresh_token", newToken());
        }
        if (withId && kind != SignInProvider.GITHUB) {
            JWTClaimsSet.Builder claims = new JWTClaimsSet.Builder()
                    .issuer(issuer())
                    .audience(CLIENT_ID)
                    .issueTime(Date.from(Instant.now()))
                    .expirationTime(Date.from(Instant.now().plusSeconds(3_600)))
                    .claim("nonce", nonce);
            person.forEach(claims::claim);
            idToken.forEach(claims::claim);
            SignedJWT token = new SignedJWT(
                    new JWSHeader.Builder(JWSAlgorithm.RS256)
                            .keyID(KEY.getKeyID())
                            .type(JOSEObjectType.JWT)
                            .build(),
                    claims.build());
            try {
                token.sign(new RSASSASigner(KEY));
            } catch (JOSEException e) {
                throw new IllegalStateException(e);
            }
            reply.put("id_token", token.serialize());
        }
        return new Reply(200, reply);
    }

    private String newToken() {
        String token = TOKEN_PREFIX + UUID.randomUUID();
        tokens.add(token);
        return token;
    }

    private Object about(String path, Map<String, String> query) {
        if (!(person.get(StringUtils.substringAfterLast(path, "/")) instanceof List<?> items)) {
            return person;
        }
        long size = Long.parseLong(query.getOrDefault("per_page", "30"));
        return items.stream()
                .skip((Long.parseLong(query.getOrDefault("page", "1")) - 1) * size)
                .limit(size)
                .toList();
    }
}
