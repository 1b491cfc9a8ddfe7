package io.clickhousex.http.signin;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Joiner;
import com.nimbusds.oauth2.sdk.pkce.CodeChallenge;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.oauth2.sdk.util.URLUtils;
import io.clickhousex.core.Json;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.HttpHost;
import java.net.HttpCookie;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.lang3.StringUtils;

/** A host and its person's browser. Each request for the public URL goes to the next replica. */
final class SigningInHost {
    static final String SITE = "https://mcp.example.test";
    static final String RESOURCE = SITE + "/mcp";
    static final String REDIRECT = "http://127.0.0.1:4000/back";
    static final String STATE = "a b&c=d/é";

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final CodeVerifier VERIFIER = new CodeVerifier();

    final Map<String, String> cookies = new ConcurrentHashMap<>();

    /** All that the replicas have answered. */
    final List<String> seen = new CopyOnWriteArrayList<>();

    String clientId;

    private final List<URI> replicas;
    private final AtomicInteger turn = new AtomicInteger();

    record Reply(int status, String body, java.net.http.HttpHeaders headers) {
        String field(String name) {
            return Json.tree(body).path(name).asText();
        }

        String header(String name) {
            return headers.firstValue(name).orElse("");
        }

        String location() {
            assertThat(status).as(body).isIn(302, 303);
            return header("Location");
        }

        /** Those with which the browser is sent on. */
        Map<String, String> parameters() {
            return ProviderStandIn.fields(URI.create(location()).getRawQuery());
        }
    }

    SigningInHost(List<URI> replicas) {
        this.replicas = replicas;
        clientId = register(Map.of()).field("client_id");
    }

    Reply register(Map<String, Object> changes) {
        Map<String, Object> metadata = new HashMap<>(Map.of(
                "client_name", "Test host", "redirect_uris", List.of(REDIRECT), "token_endpoint_auth_method", "none"));
        metadata.putAll(changes);
        return send(SITE + "/register", Json.write(metadata), "Content-Type", "application/json");
    }

    /** The changes are names and values in turn, and an empty value removes a parameter. */
    Reply authorize(String... changes) {
        return get(SITE + "/authorize?"
                + form(
                        Map.of(
                                "response_type",
                                "code",
                                "client_id",
                                clientId,
                                "redirect_uri",
                                REDIRECT,
                                "state",
                                STATE,
                                "resource",
                                RESOURCE,
                                "code_challenge",
                                CodeChallenge.compute(CodeChallengeMethod.S256, VERIFIER)
                                        .getValue(),
                                "code_challenge_method",
                                "S256"),
                        changes));
    }

    static String question(Reply page) {
        assertThat(page.status()).as(page.body()).isEqualTo(200);
        return StringUtils.substringBetween(page.body(), "name=\"consent\" value=\"", "\"");
    }

    Reply decide(String question, String decision) {
        return post("/consent", Map.of("consent", question, "decision", decision));
    }

    /** Consents and visits the provider, which answers with this URL. */
    String callback(String... changes) {
        return get(decide(question(authorize(changes)), "allow").location()).location();
    }

    /** What the host gets at its redirect URI. */
    Map<String, String> outcome(String... changes) {
        return get(callback(changes)).parameters();
    }

    String code(String... changes) {
        Map<String, String> outcome = outcome(changes);
        assertThat(outcome).containsKey("code");
        return outcome.get("code");
    }

    Reply redeem(String code, String... changes) {
        return post(
                "/token",
                Map.of(
                        "grant_type",
                        "authorization_code",
                        "code",
                        code,
                        "client_id",
                        clientId,
                        "redirect_uri",
                        REDIRECT,
                        "code_verifier",
                        VERIFIER.getValue(),
                        "resource",
                        RESOURCE),
                changes);
    }

    Reply signIn(String... changes) {
        Reply tokens = redeem(code(changes));
        assertThat(tokens.status()).as(tokens.body()).isEqualTo(200);
        return tokens;
    }

    Reply refresh(Reply tokens, String... changes) {
        return post(
                "/token",
                Map.of(
                        "grant_type",
                        "refresh_token",
                        "refresh_token",
                        tokens.field("refresh_token"),
                        "client_id",
                        clientId),
                changes);
    }

    /** The status of an MCP request with this token. */
    int use(String token) {
        return new HttpHost(replica(), Generation.MODERN, Map.of())
                .bearer(token)
                .request(1, "tools/list", Map.of())
                .join()
                .status();
    }

    int use(Reply tokens) {
        return use(tokens.field("access_token"));
    }

    Reply get(String url) {
        return send(url, null);
    }

    Reply post(String path, Map<String, String> fields, String... changes) {
        return send(
                SITE + path,
                form(fields, changes),
                "Content-Type",
                "application/x-www-form-urlencoded",
                "Origin",
                SITE);
    }

    Reply send(String url, String body, String... headers) {
        URI target = url.startsWith(SITE) ? replica().resolve(url.substring(SITE.length())) : URI.create(url);
        assertThat(target).hasHost("127.0.0.1");
        HttpRequest.Builder request = HttpRequest.newBuilder(target);
        if (body != null) {
            request.POST(HttpRequest.BodyPublishers.ofString(body)).headers(headers);
        }
        if (!cookies.isEmpty()) {
            request.header("Cookie", Joiner.on("; ").withKeyValueSeparator("=").join(cookies));
        }
        HttpResponse<String> response = HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        for (String line : response.headers().allValues("Set-Cookie")) {
            HttpCookie cookie = HttpCookie.parse(line).get(0);
            cookies.compute(cookie.getName(), (name, old) -> cookie.hasExpired() ? null : cookie.getValue());
        }
        if (url.startsWith(SITE)) {
            seen.add(response.headers().map() + response.body());
        }
        return new Reply(response.statusCode(), response.body(), response.headers());
    }

    private URI replica() {
        return replicas.get(turn.getAndIncrement() % replicas.size());
    }

    private static String form(Map<String, String> fields, String... changes) {
        Map<String, List<String>> all = new HashMap<>();
        fields.forEach((name, value) -> all.put(name, List.of(value)));
        for (int i = 0; i < changes.length; i += 2) {
            all.put(changes[i], List.of(changes[i + 1]));
        }
        all.values().removeIf(List.of("")::equals);
        return URLUtils.serializeParameters(all);
    }
}
