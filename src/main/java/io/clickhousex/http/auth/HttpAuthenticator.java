package io.clickhousex.http.auth;

import static io.clickhousex.config.setting.ServerSettings.HTTP_AUTH_DISABLED;
import static io.clickhousex.config.setting.ServerSettings.HTTP_AUTH_HEADER;
import static io.clickhousex.config.setting.ServerSettings.HTTP_AUTH_TOKEN;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_ADVERTISED_SCOPES;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_ADVERTISED_WRITE_SCOPE;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_AUDIENCE;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_CLIENT_ID;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_CLIENT_SECRET;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_INTROSPECTION_URL;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_ISSUER;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_JWT_ALGORITHM;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_SCOPES;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_WRITE_SCOPE;

import io.clickhousex.clickhouse.tls.SystemTrust;
import io.clickhousex.config.Config;
import io.clickhousex.config.setting.Setting;
import io.clickhousex.core.Requester;
import io.clickhousex.core.UserException;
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

    /** The answer to a write by one who may only read. */
    default HttpRefusal writeDenied(HttpServletRequest request, String origin) {
        return new HttpRefusal(403, "You may not write.");
    }

    static HttpAuthenticator of(Config config, SystemTrust trust) {
        boolean hasToken = config.get(HTTP_AUTH_TOKEN).isPresent();
        boolean hasIssuer = config.takesIssuedTokens();
        if (Collections.frequency(List.of(hasToken, hasIssuer, config.get(HTTP_AUTH_DISABLED)), true) != 1) {
            throw new UserException(words -> "Say who may call. Set exactly one of " + HTTP_AUTH_TOKEN.variable(words)
                    + ", " + HTTP_OAUTH_ISSUER.variable() + " and " + HTTP_AUTH_DISABLED.variable(words) + "=true.");
        }
        if (!hasToken) {
            refuseIdle(config, HTTP_AUTH_TOKEN, List.of(HTTP_AUTH_HEADER));
        }
        if (config.get(HTTP_OAUTH_INTROSPECTION_URL).isEmpty()) {
            refuseIdle(config, HTTP_OAUTH_INTROSPECTION_URL, List.of(HTTP_OAUTH_CLIENT_ID, HTTP_OAUTH_CLIENT_SECRET));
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

    /** Whoever set one of these believes that it is enforced. */
    private static void refuseIdle(Config config, Setting<?> needed, List<Setting<?>> settings) {
        for (Setting<?> setting : settings) {
            if (!config.get(setting).equals(setting.type().defaultValue())) {
                throw new UserException(words -> setting.variable(words) + " does nothing without "
                        + needed.variable(words) + ". Remove it, or set both.");
            }
        }
    }
}
