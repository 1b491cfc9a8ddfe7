package io.clickhousex.http.auth;

import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_ADVERTISED_SCOPES;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_ADVERTISED_WRITE_SCOPE;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_ALLOW;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_PROVIDER;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_SCOPES;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_WRITE_SCOPE;
import static io.clickhousex.config.setting.ServerSettings.HTTP_PUBLIC_URL;
import static io.clickhousex.config.setting.ServerSettings.HTTP_SSE;

import io.clickhousex.config.Config;
import io.clickhousex.config.setting.Setting;
import io.clickhousex.core.Json;
import io.clickhousex.core.ProductInfo;
import io.clickhousex.core.Requester;
import io.clickhousex.core.UserException;
import io.clickhousex.http.exchange.HttpRefusal;
import io.clickhousex.http.exchange.HttpRoute;
import io.clickhousex.http.exchange.RequestHeaders;
import io.clickhousex.http.exchange.WebUrl;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An OAuth resource server: it tells clients where to sign in, and admits the tokens that they bring back. */
public record OAuthResourceServer(
        Optional<URI> publicUrl,
        ScopeNames required,
        ScopeNames advertised,
        TokenVerifier verifier,
        AdmissionList admission)
        implements HttpAuthenticator {
    public static final String METADATA = "oauth-protected-resource";

    private static final Pattern SSE_PATHS = Pattern.compile("/(sse|messages)/?$");

    /** A provider may want a scope asked for by another name than it writes into the token. */
    record ScopeNames(List<String> reading, Optional<String> writing) {
        static ScopeNames of(Config config, Setting<List<String>> reading, Setting<Optional<String>> writing) {
            config.get(reading).forEach(scope -> checkScope(scope, reading));
            config.get(writing).ifPresent(scope -> checkScope(scope, writing));
            return new ScopeNames(config.get(reading), config.get(writing));
        }

        ScopeNames or(ScopeNames other) {
            return new ScopeNames(reading.isEmpty() ? other.reading : reading, writing.or(other::writing));
        }

        List<String> all() {
            return Stream.concat(reading.stream(), writing.stream()).distinct().toList();
        }
    }

    static OAuthResourceServer of(Config config, TokenVerifier verifier) {
        ScopeNames required = ScopeNames.of(config, HTTP_OAUTH_SCOPES, HTTP_OAUTH_WRITE_SCOPE);
        ScopeNames advertised = ScopeNames.of(config, HTTP_OAUTH_ADVERTISED_SCOPES, HTTP_OAUTH_ADVERTISED_WRITE_SCOPE);
        return new OAuthResourceServer(
                WebUrl.of(config, HTTP_PUBLIC_URL),
                required,
                advertised.or(required),
                verifier,
                AdmissionList.of(config.get(HTTP_OAUTH_ALLOW), config.get(HTTP_OAUTH_PROVIDER)));
    }

    @Override
    public Requester admit(HttpServletRequest request, String origin) {
        URI resource = resource(request, origin);
        List<String> scopes = advertised.reading();
        String token = RequestHeaders.bearer("Authorization", request)
                .orElseThrow(
                        () -> challenge(401, "", "Sign in, and send Authorization: Bearer <token>.", scopes, resource));
        TokenVerifier.Grant grant = verifier.verify(token, cause -> {
            System.err.println("Refused a token: " + cause);
            return challenge(401, "invalid_token", cause, scopes, resource);
        });
        if (!admission.admits(grant.identity())) {
            System.err.println("Refused a token: " + AdmissionList.whyRefused(grant.identity()));
            throw new HttpRefusal(403, AdmissionList.REFUSAL);
        }
        // A broader scope implies the narrower ones. One that every call needs is no broader than the rest.
        boolean implied = required.writing()
                .filter(grant.scopes()::contains)
                .filter(scope -> !required.reading().contains(scope))
                .isPresent();
        if (!implied && !grant.scopes().containsAll(required.reading())) {
            System.err.println("Refused a token: It has the scopes " + Json.write(new TreeSet<>(grant.scopes()))
                    + ", and needs " + Json.write(required.reading()) + ".");
            throw lacking(scopes, resource);
        }
        return new Requester(
                true,
                Optional.of(grant.identity()),
                required.writing().map(grant.scopes()::contains).orElse(true),
                RequestHeaders.without("Authorization", request));
    }

    /** Leaves out the write scope, which a client asks for only once a write is denied. */
    @Override
    public Optional<Map<String, Object>> metadata(HttpServletRequest request, String origin) {
        Map<String, Object> metadata = new LinkedHashMap<>();
        metadata.put("resource", resource(request, origin).toString());
        metadata.put("resource_name", ProductInfo.NAME);
        WebUrl.parse(verifier.issuer())
                .ifPresent(issuer -> metadata.put("authorization_servers", List.of(verifier.issuer())));
        metadata.put("bearer_methods_supported", List.of("header"));
        if (!advertised.reading().isEmpty()) {
            metadata.put("scopes_supported", advertised.reading());
        }
        return Optional.of(metadata);
    }

    @Override
    public HttpRefusal writeDenied(HttpServletRequest request, String origin) {
        System.err.println("Refused a write: The token lacks the scope "
                + required.writing().orElseThrow() + ".");
        return lacking(advertised.all(), resource(request, origin));
    }

    @Override
    public Map<String, String> examine() {
        return verifier.examine();
    }

    private HttpRefusal lacking(List<String> needed, URI resource) {
        String text = "The token lacks a scope. Sign in again with: " + String.join(" ", needed);
        return challenge(403, "insufficient_scope", text, needed, resource);
    }

    private HttpRefusal challenge(int status, String error, String text, List<String> needed, URI resource) {
        String header = "Bearer "
                + (error.isEmpty() ? "" : "error=\"" + error + "\", error_description=\"" + text + "\", ")
                + (needed.isEmpty() ? "" : "scope=\"" + String.join(" ", needed) + "\", ")
                + "resource_metadata=\"" + WebUrl.wellKnown(resource, METADATA) + "\"";
        return new HttpRefusal(status, text, Map.of("WWW-Authenticate", header));
    }

    /** A client signs in only for the URL that it was given, so the deprecated transport is a resource of its own. */
    private URI resource(HttpServletRequest request, String origin) {
        URI url = publicUrl.orElseGet(() -> URI.create(origin + HttpRoute.MCP_PATH));
        return SSE_PATHS.matcher(String.valueOf(request.getPathInfo())).find() ? ofSse(url) : url;
    }

    private static URI ofSse(URI url) {
        return URI.create(url.getScheme() + "://" + url.getRawAuthority()
                + url.getRawPath().replaceFirst(HttpRoute.MCP_PATH + "/?$", "/sse"));
    }

    /** Clients add the slash to a bare host, or drop it, before they ask for a token. */
    static List<String> spellings(URI url, Config config) {
        return (config.get(HTTP_SSE) ? Stream.of(url, ofSse(url)) : Stream.of(url))
                .map(each -> WebUrl.withoutSlash(each.toString()))
                .flatMap(each -> Stream.of(each, each + "/"))
                .toList();
    }

    private static void checkScope(String scope, Setting<?> setting) {
        if (!scope.matches("[\\p{Graph}&&[^\"\\\\,]]+")) {
            throw new UserException(
                    setting.variable() + " is not valid. A scope is ASCII with no space, comma, quote or backslash.");
        }
    }
}
