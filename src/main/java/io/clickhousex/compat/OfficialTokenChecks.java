package io.clickhousex.compat;

import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_AUDIENCE;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_CLIENT_ID;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_CLIENT_SECRET;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_INTROSPECTION_URL;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_ISSUER;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_JWKS_URL;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_JWT_ALGORITHM;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_JWT_KEY;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_SCOPES;
import static io.clickhousex.config.setting.ServerSettings.HTTP_PUBLIC_URL;

import com.google.common.base.Splitter;
import io.clickhousex.config.setting.Setting;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The variables of FastMCP's verifiers of JWTs and of opaque tokens, as our settings. */
record OfficialTokenChecks(OfficialVariables variables, String prefix, Target ours) {
    private static final String CLASS = "FASTMCP_SERVER_AUTH";

    interface Target {
        void put(Setting<?> setting, Object value, String origin);
    }

    /** False for the path of any other class. */
    static boolean map(OfficialVariables variables, String classPath, Target ours) {
        if (classPath.matches("fastmcp\\.server\\.auth(\\.providers\\.jwt)?\\.JWTVerifier")) {
            new OfficialTokenChecks(variables, CLASS + "_JWT_", ours).mapJwt();
        } else if (classPath.equals("fastmcp.server.auth.providers.introspection.IntrospectionTokenVerifier")) {
            new OfficialTokenChecks(variables, CLASS + "_INTROSPECTION_", ours).mapIntrospection();
        } else {
            return false;
        }
        return true;
    }

    private void mapJwt() {
        if (pass("JWKS_URI", HTTP_OAUTH_JWKS_URL, url -> url) == pass("PUBLIC_KEY", HTTP_OAUTH_JWT_KEY, key -> key)) {
            variables.fault("Set exactly one of " + prefix + "JWKS_URI and " + prefix + "PUBLIC_KEY.");
        }
        pass("ALGORITHM", HTTP_OAUTH_JWT_ALGORITHM, name -> name);
        pass("ISSUER", HTTP_OAUTH_ISSUER, OfficialTokenChecks::list);
        if (variables
                .text(prefix + "ISSUER")
                .filter(issuers -> list(issuers).contains(","))
                .isPresent()) {
            variables.fault(prefix + "ISSUER lists several issuers. Keep one, and run a server for each other.");
        }
        boolean hasAudience = pass("AUDIENCE", HTTP_OAUTH_AUDIENCE, OfficialTokenChecks::list);
        if (!mapShared() && !hasAudience) {
            variables.fault(prefix + "AUDIENCE is not set, so tokens for other services would pass. Set it.");
        }
    }

    private void mapIntrospection() {
        require("INTROSPECTION_URL", HTTP_OAUTH_INTROSPECTION_URL);
        require("CLIENT_ID", HTTP_OAUTH_CLIENT_ID);
        require("CLIENT_SECRET", HTTP_OAUTH_CLIENT_SECRET);
        variables
                .text(prefix + "TIMEOUT_SECONDS")
                .ifPresent(seconds -> variables.warn(prefix + "TIMEOUT_SECONDS is ignored."));
        // That verifier has no variable for an audience.
        if (!mapShared() && variables.text(HTTP_OAUTH_AUDIENCE.variable()).isEmpty()) {
            ours.put(HTTP_OAUTH_AUDIENCE, "none", CLASS);
        }
    }

    /** Returns whether there is a public URL, which can serve as the audience. */
    private boolean mapShared() {
        pass("REQUIRED_SCOPES", HTTP_OAUTH_SCOPES, OfficialTokenChecks::list);
        return pass("BASE_URL", HTTP_PUBLIC_URL, url -> url.replaceFirst("/*$", "/mcp"));
    }

    private void require(String name, Setting<?> setting) {
        if (!pass(name, setting, value -> value)) {
            variables.fault(prefix + name + " is not set.");
        }
    }

    /** Returns whether the setting has a value, which may also come from our own variable. */
    private boolean pass(String name, Setting<?> setting, UnaryOperator<String> convert) {
        Optional<String> value = variables.text(prefix + name);
        value.ifPresent(text -> ours.put(setting, convert.apply(text), prefix + name));
        return value.or(() -> variables.text(setting.variable())).isPresent();
    }

    /** From a JSON array, or from words with commas or spaces between them. */
    private static String list(String text) {
        return String.join(
                ",", Splitter.onPattern("[\\s,\"]+").omitEmptyStrings().split(text.replaceAll("(?s)^\\[(.*)]$", "$1")));
    }
}
