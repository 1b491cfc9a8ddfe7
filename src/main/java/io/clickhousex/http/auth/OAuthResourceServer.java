package io.clickhousex.http.auth;

import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_AUDIENCE;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_ISSUER;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_SCOPES;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_WRITE_SCOPE;
import static io.clickhousex.config.setting.ServerSettings.HTTP_PUBLIC_URL;
import static io.clickhousex.config.setting.ServerSettings.HTTP_SSE;

import io.clickhousex.config.Config;
import io.clickhousex.config.setting.Setting;
import io.clickhousex.core.ProductInfo;
import io.clickhousex.core.Requester;
import io.clickhousex.core.UserException;
import io.clickhousex.core.VerifiedIdentity;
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
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An OAuth resource server: it tells clients where to sign in, and admits the tokens that they bring back. */
public record OAuthResourceServer(
        String issuer, Optional<URI> publicUrl, List<String> scopes, Optional<String> writeScope, JwtVerifier verifier)
        implements HttpAuthenticator {
    public static final String METADATA = "oauth-protected-resource";

    private static final Pattern SSE_PATHS = Pattern.compile("/(sse|messages)/?$");

    static OAuthResourceServer of(Config config) {
        URI issuer = WebUrl.of(config, HTTP_OAUTH_ISSUER).orElseThrow();
        if (!WebUrl.isProtected(issuer)) {
            throw new UserException(
                    HTTP_OAUTH_ISSUER.variable() + " must start with https://, unless it is on this machine.");
        }
        Optional<URI> publicUrl = WebUrl.of(config, HTTP_PUBLIC_URL);
        List<String> audiences = config.get(HTTP_OAUTH_AUDIENCE)
                .map(List::of)
                .or(() -> publicUrl.map(url -> spellings(url, config.get(HTTP_SSE))))
                .orElseThrow(
                        () -> new UserException("OAuth needs an audience, or tokens for other services would pass. Set "
                                + HTTP_PUBLIC_URL.variable() + " or " + HTTP_OAUTH_AUDIENCE.variable() + "."));
        config.get(HTTP_OAUTH_SCOPES).forEach(scope -> checkScope(scope, HTTP_OAUTH_SCOPES));
        config.get(HTTP_OAUTH_WRITE_SCOPE).ifPresent(scope -> checkScope(scope, HTTP_OAUTH_WRITE_SCOPE));
        return new OAuthResourceServer(
                issuer.toString(),
                publicUrl,
                config.get(HTTP_OAUTH_SCOPES),
                config.get(HTTP_OAUTH_WRITE_SCOPE),
                new JwtVerifier(issuer, audiences));
    }

    @Override
    public Requester admit(HttpServletRequest request, String origin) {
        URI resource = resource(request, origin);
        String token = RequestHeaders.bearer("Authorization", request)
                .orElseThrow(
                        () -> challenge(401, "", "Sign in, and send Authorization: Bearer <token>.", scopes, resource));
        JwtVerifier.Grant grant =
                verifier.verify(token, cause -> challenge(401, "invalid_token", cause, scopes, resource));
        // A broader scope implies the narrower ones. One that every call needs is no broader than the rest.
        boolean implied = writeScope
                .filter(grant.scopes()::contains)
                .filter(scope -> !scopes.contains(scope))
                .isPresent();
        if (!implied && !grant.scopes().containsAll(scopes)) {
            throw lacking(scopes, resource);
        }
        return new Requester(
                true,
                Optional.of(new VerifiedIdentity(issuer, grant.subject())),
                writeScope.map(grant.scopes()::contains).orElse(true),
                RequestHeaders.without("Authorization", request));
    }

    /** Leaves out the write scope, which a client asks for only once a write is denied. */
    @Override
    public Optional<Map<String, Object>> metadata(HttpServletRequest request, String origin) {
        Map<String, Object> metadata = new LinkedHashMap<>();
        metadata.put("resource", resource(request, origin).toString());
        metadata.put("resource_name", ProductInfo.NAME);
        metadata.put("authorization_servers", List.of(issuer));
        metadata.put("bearer_methods_supported", List.of("header"));
        if (!scopes.isEmpty()) {
            metadata.put("scopes_supported", scopes);
        }
        return Optional.of(metadata);
    }

    @Override
    public HttpRefusal writeDenied(HttpServletRequest request, String origin) {
        return lacking(
                Stream.concat(scopes.stream(), writeScope.stream()).distinct().toList(), resource(request, origin));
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
    private static List<String> spellings(URI url, boolean withSse) {
        return (withSse ? Stream.of(url, ofSse(url)) : Stream.of(url))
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
