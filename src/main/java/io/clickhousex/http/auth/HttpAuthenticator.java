package io.clickhousex.http.auth;

import static io.clickhousex.config.setting.ServerSettings.HTTP_AUTH_DISABLED;
import static io.clickhousex.config.setting.ServerSettings.HTTP_AUTH_HEADER;
import static io.clickhousex.config.setting.ServerSettings.HTTP_AUTH_TOKEN;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_AUDIENCE;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_ISSUER;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_SCOPES;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_WRITE_SCOPE;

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

    static HttpAuthenticator of(Config config) {
        boolean hasToken = config.get(HTTP_AUTH_TOKEN).isPresent();
        boolean hasIssuer = config.get(HTTP_OAUTH_ISSUER).isPresent();
        if (Collections.frequency(List.of(hasToken, hasIssuer, config.get(HTTP_AUTH_DISABLED)), true) != 1) {
            throw new UserException(words -> "Say who may call. Set exactly one of " + HTTP_AUTH_TOKEN.variable(words)
                    + ", " + HTTP_OAUTH_ISSUER.variable() + " and " + HTTP_AUTH_DISABLED.variable(words) + "=true.");
        }
        if (!hasToken) {
            refuseIdle(config, HTTP_AUTH_TOKEN, List.of(HTTP_AUTH_HEADER));
        }
        if (hasIssuer) {
            return OAuthResourceServer.of(config);
        }
        refuseIdle(config, HTTP_OAUTH_ISSUER, List.of(HTTP_OAUTH_AUDIENCE, HTTP_OAUTH_SCOPES, HTTP_OAUTH_WRITE_SCOPE));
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
