package io.clickhousex.compat;

import static io.clickhousex.compat.FastMcpVariables.CLASS;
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

/** The variables of FastMCP's verifiers of JWTs and of opaque tokens, as our settings. */
record OfficialTokenChecks(FastMcpVariables theirs) {

    /** False for the path of any other class. */
    static boolean map(OfficialVariables variables, String classPath, FastMcpVariables.Target ours) {
        if (classPath.matches("fastmcp\\.server\\.auth(\\.providers\\.jwt)?\\.JWTVerifier")) {
            new OfficialTokenChecks(new FastMcpVariables(variables, CLASS + "_JWT_", ours)).mapJwt();
        } else if (classPath.equals("fastmcp.server.auth.providers.introspection.IntrospectionTokenVerifier")) {
            new OfficialTokenChecks(new FastMcpVariables(variables, CLASS + "_INTROSPECTION_", ours))
                    .mapIntrospection();
        } else {
            return false;
        }
        return true;
    }

    private void mapJwt() {
        if (theirs.pass("JWKS_URI", HTTP_OAUTH_JWKS_URL, url -> url)
                == theirs.pass("PUBLIC_KEY", HTTP_OAUTH_JWT_KEY, key -> key)) {
            theirs.all()
                    .fault("Set exactly one of " + theirs.prefix() + "JWKS_URI and " + theirs.prefix() + "PUBLIC_KEY.");
        }
        theirs.pass("ALGORITHM", HTTP_OAUTH_JWT_ALGORITHM, name -> name);
        theirs.pass("ISSUER", HTTP_OAUTH_ISSUER, OfficialTokenChecks::list);
        if (theirs.text("ISSUER").filter(issuers -> list(issuers).contains(",")).isPresent()) {
            theirs.all()
                    .fault(theirs.prefix()
                            + "ISSUER lists several issuers. Keep one, and run a server for each other.");
        }
        boolean hasAudience = theirs.pass("AUDIENCE", HTTP_OAUTH_AUDIENCE, OfficialTokenChecks::list);
        if (!mapShared() && !hasAudience) {
            theirs.all()
                    .fault(theirs.prefix() + "AUDIENCE is not set, so tokens for other services would pass. Set it.");
        }
    }

    private void mapIntrospection() {
        theirs.require("INTROSPECTION_URL", HTTP_OAUTH_INTROSPECTION_URL, value -> value);
        theirs.require("CLIENT_ID", HTTP_OAUTH_CLIENT_ID, value -> value);
        theirs.require("CLIENT_SECRET", HTTP_OAUTH_CLIENT_SECRET, value -> value);
        theirs.text("TIMEOUT_SECONDS")
                .ifPresent(seconds -> theirs.all().warn(theirs.prefix() + "TIMEOUT_SECONDS is ignored."));
        // That verifier has no variable for an audience.
        if (!mapShared() && theirs.all().text(HTTP_OAUTH_AUDIENCE.variable()).isEmpty()) {
            theirs.ours().put(HTTP_OAUTH_AUDIENCE, "none", CLASS);
        }
    }

    /** Returns whether there is a public URL, which can serve as the audience. */
    private boolean mapShared() {
        theirs.pass("REQUIRED_SCOPES", HTTP_OAUTH_SCOPES, OfficialTokenChecks::list);
        return theirs.pass("BASE_URL", HTTP_PUBLIC_URL, FastMcpVariables::publicUrl);
    }

    private static String list(String text) {
        return String.join(",", FastMcpVariables.list(text));
    }
}
