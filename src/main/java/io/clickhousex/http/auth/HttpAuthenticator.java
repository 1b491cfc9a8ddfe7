package io.clickhousex.http.auth;

import static io.clickhousex.config.setting.ServerSettings.HTTP_AUTH_DISABLED;
import static io.clickhousex.config.setting.ServerSettings.HTTP_AUTH_HEADER;
import static io.clickhousex.config.setting.ServerSettings.HTTP_AUTH_TOKEN;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_ADVERTISED_SCOPES;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_ADVERTISED_WRITE_SCOPE;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_ALLOW;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_AUDIENCE;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_CLIENT_ID;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_CLIENT_SECRET;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_INTROSPECTION_URL;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_ISSUER;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_JWKS_URL;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_JWT_ALGORITHM;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_JWT_KEY;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_PROVIDER;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_PROVIDER_SCOPES;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_REDIRECT_URIS;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_SCOPES;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_WRITE_SCOPE;

import io.clickhousex.clickhouse.tls.SystemTrust;
import io.clickhousex.config.Config;
import io.clickhousex.config.setting.Setting;
import io.clickhousex.core.Requester;
import io.clickhousex.core.UserException;
import io.clickhousex.core.UserMessage;
import io.clickhousex.http.exchange.HttpRefusal;
import io.clickhousex.http.exchange.RequestHeaders;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Who may call: one of the three ways. */
public interface HttpAuthenticator {
    /**
     * Throws a {@link HttpRefusal} for one who may not.
     *
     * @param origin the scheme and host by which the client reached us
     */
    Requester admit(HttpServletRequest request, String origin);

    /** The protected-resource metadata of RFC 9728, where there is any. */
    default Optional<Map<String, Object>> metadata(HttpServletRequest request, String origin) {
        return Optional.empty();
    }

    /** What {@code doctor} shows. Throws a {@link UserException} if the issuer cannot be used with these settings. */
    default Map<String, String> examine() {
        return Map.of();
    }

    /** The answer to a write by one who may only read. */
    default HttpRefusal writeDenied(HttpServletRequest request, String origin) {
        return new HttpRefusal(403, "You may not write.");
    }

    /** {@code signIn} checks this server's own tokens, if it issues any. */
    static HttpAuthenticator of(Config config, SystemTrust trust, Optional<? extends TokenVerifier> signIn) {
        boolean hasToken = config.get(HTTP_AUTH_TOKEN).isPresent();
        boolean hasIssuer = signIn.isPresent() || config.takesIssuedTokens();
        if (Collections.frequency(List.of(hasToken, hasIssuer, config.get(HTTP_AUTH_DISABLED)), true) != 1) {
            throw new UserException(words -> "Say who may call. Set exactly one of " + HTTP_AUTH_TOKEN.variable(words)
                    + ", " + HTTP_OAUTH_PROVIDER.variable() + ", " + HTTP_OAUTH_ISSUER.variable() + " and "
                    + HTTP_AUTH_DISABLED.variable(words) + "=true.");
        }
        if (!hasToken) {
            refuseIdle(config, HTTP_AUTH_TOKEN, List.of(HTTP_AUTH_HEADER));
        }
        if (signIn.isPresent()) {
            refuseIdle(
                    config,
                    words -> "with " + HTTP_OAUTH_PROVIDER.variable()
                            + ", where this server issues the tokens. Remove it.",
                    List.of(
                            HTTP_OAUTH_AUDIENCE,
                            HTTP_OAUTH_ADVERTISED_SCOPES,
                            HTTP_OAUTH_ADVERTISED_WRITE_SCOPE,
                            HTTP_OAUTH_JWKS_URL,
                            HTTP_OAUTH_JWT_KEY,
                            HTTP_OAUTH_JWT_ALGORITHM,
                            HTTP_OAUTH_INTROSPECTION_URL));
            return OAuthResourceServer.of(config, signIn.get());
        }
        refuseIdle(config, HTTP_OAUTH_PROVIDER, List.of(HTTP_OAUTH_PROVIDER_SCOPES, HTTP_OAUTH_REDIRECT_URIS));
        if (config.get(HTTP_OAUTH_INTROSPECTION_URL).isEmpty()) {

            refuseIdle(
                    config,
                    words -> "without " + HTTP_OAUTH_PROVIDER.variable() + " or "
                            + HTTP_OAUTH_INTROSPECTION_URL.variable(words) + ". Remove it, or set one of those.",
                    List.of(HTTP_OAUTH_CLIENT_ID, HTTP_OAUTH_CLIENT_SECRET));
        }
        if (config.get(HTTP_OAUTH_WRITE_SCOPE).isEmpty()) {
            refuseIdle(config, HTTP_OAUTH_WRITE_SCOPE, List.of(HTTP_OAUTH_ADVERTISED_WRITE_SCOPE));
        }
        if (hasIssuer) {
            return OAuthResourceServer.of(config, IssuedTokens.of(config, trust));
        }
        refuseIdle(
                config,
                HTTP_OAUTH_ISSUER,
                List.of(
                        HTTP_OAUTH_ALLOW,
                        HTTP_OAUTH_AUDIENCE,
                        HTTP_OAUTH_SCOPES,
                        HTTP_OAUTH_WRITE_SCOPE,
                        HTTP_OAUTH_ADVERTISED_SCOPES,
                        HTTP_OAUTH_JWT_ALGORITHM));
        return hasToken
                ? FixedToken.of(config)
                : (request, origin) ->
                        new Requester(true, Optional.empty(), true, RequestHeaders.without("Authorization", request));
    }

    private static void refuseIdle(Config config, Setting<?> needed, List<Setting<?>> settings) {
        refuseIdle(config, words -> "without " + needed.variable(words) + ". Remove it, or set both.", settings);
    }

    /** Whoever set one of these believes that it is enforced. */
    private static void refuseIdle(Config config, UserMessage when, List<Setting<?>> settings) {
        for (Setting<?> setting : settings) {
            if (!config.get(setting).equals(setting.type().defaultValue())) {
                throw new UserException(words -> setting.variable(words) + " does nothing " + when.in(words));
            }
        }
    }
}
