package io.clickhousex.compat;

import static io.clickhousex.compat.FastMcpVariables.CLASS;
import static io.clickhousex.compat.FastMcpVariables.list;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_ALLOW;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_CLIENT_ID;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_CLIENT_SECRET;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_ISSUER;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_PROVIDER;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_PROVIDER_SCOPES;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_REDIRECT_URIS;
import static io.clickhousex.config.setting.ServerSettings.HTTP_PUBLIC_URL;

import io.clickhousex.config.setting.SignInProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The variables of FastMCP's sign-in providers, as our settings. */
record OfficialSignIn(FastMcpVariables theirs) {
    private static final Set<String> OPENID_SCOPES = Set.of("openid", "email", "profile", "offline_access");
    private static final Map<String, SignInProvider> MAPPED = Map.of(
            "azure.AzureProvider",
            SignInProvider.ENTRA,
            "google.GoogleProvider",
            SignInProvider.GOOGLE,
            "github.GitHubProvider",
            SignInProvider.GITHUB,
            "auth0.Auth0Provider",
            SignInProvider.OIDC);

    /** Their hosts register at the provider, and bring its tokens. */
    private static final Set<String> TOKEN_ISSUERS =
            Set.of("AuthKitProvider", "DescopeProvider", "ScalekitProvider", "SupabaseProvider");

    private static final Set<String> OPENID_PROVIDERS =
            Set.of("AWSCognitoProvider", "OCIProvider", "WorkOSProvider", "OIDCProxy", "OAuthProxy");

    /** A class that cannot be mapped is a fault, since ignoring it would drop someone's access control. */
    static void map(OfficialVariables variables, String classPath, FastMcpVariables.Target ours) {
        String name = StringUtils.substringAfter(classPath, "fastmcp.server.auth.providers.");
        SignInProvider provider = MAPPED.get(name);
        if (provider == null) {
            variables.fault(CLASS + " names a Python class that this server has no mapping for. "
                    + route(StringUtils.substringAfterLast(classPath, ".")) + "; see docs/guides/migrating.md.");
        } else {
            String prefix = CLASS + "_" + StringUtils.substringBefore(name, ".").toUpperCase(Locale.ROOT) + "_";
            new OfficialSignIn(new FastMcpVariables(variables, prefix, ours)).map(provider);
        }
    }

    private static String route(String type) {
        String signIn = HTTP_OAUTH_PROVIDER.variable() + "=oidc, with the provider's issuer, client id and secret";
        String tokens = HTTP_OAUTH_ISSUER.variable() + ", to accept the provider's own tokens";
        if (type.equals("StaticTokenVerifier") || type.equals("DebugTokenVerifier")) {
            return "Replace it with CLICKHOUSE_MCP_AUTH_TOKEN";
        }
        return "Replace it with "
                + (OPENID_PROVIDERS.contains(type)
                        ? signIn
                        : TOKEN_ISSUERS.contains(type) ? tokens : signIn + ", or with " + tokens);
    }

    private void map(SignInProvider provider) {
        theirs.ours().put(HTTP_OAUTH_PROVIDER, provider, CLASS);
        theirs.require("CLIENT_ID", HTTP_OAUTH_CLIENT_ID, id -> id);
        theirs.require("CLIENT_SECRET", HTTP_OAUTH_CLIENT_SECRET, secret -> secret);
        theirs.require("BASE_URL", HTTP_PUBLIC_URL, FastMcpVariables::publicUrl);
        theirs.pass("ALLOWED_CLIENT_REDIRECT_URIS", HTTP_OAUTH_REDIRECT_URIS, uris -> String.join(",", list(uris)));
        if (theirs.text("ALLOWED_CLIENT_REDIRECT_URIS")
                .filter(uris -> list(uris).isEmpty())
                .isPresent()) {
            theirs.all()
                    .fault(theirs.prefix()
                            + "ALLOWED_CLIENT_REDIRECT_URIS is an empty list. List the URIs, or remove it.");
        }
        if (theirs.text("REDIRECT_PATH")
                .filter(path -> !path.matches("/?auth/callback"))
                .isPresent()) {
            theirs.all()
                    .fault(
                            theirs.prefix()
                                    + "REDIRECT_PATH cannot be changed here. Register /auth/callback at the provider, and remove the variable.");
        }
        List<String> unused = new ArrayList<>(
                List.of("ISSUER_URL", "JWT_SIGNING_KEY", "TIMEOUT_SECONDS", "AUDIENCE", "ADDITIONAL_AUTHORIZE_SCOPES"));
        switch (provider) {
            case ENTRA -> mapAzure();
            case OIDC -> mapAuth0();
            // Anyone can grant themselves these providers' scopes, so they kept nobody out.
            default -> unused.add("REQUIRED_SCOPES");
        }
        unused.stream()
                .filter(name -> theirs.text(name).isPresent())
                .forEach(name -> theirs.all().warn(theirs.prefix() + name + " is not needed here, and is ignored."));
    }

    private void mapAzure() {
        String authority = theirs.text("BASE_AUTHORITY").orElse("login.microsoftonline.com");
        theirs.require("TENANT_ID", HTTP_OAUTH_ISSUER, tenant -> "https://" + authority + "/" + tenant + "/v2.0");
        // Entra still decides who gets the API's scopes, and refuses the sign-in of anyone else.
        String api = theirs.text("IDENTIFIER_URI")
                .orElse("api://" + theirs.text("CLIENT_ID").orElse(""));
        List<String> scopes = ownScopes()
                .map(scope -> scope.contains("/") ? scope : api + "/" + scope)
                .toList();
        if (!scopes.isEmpty()) {
            theirs.ours()
                    .put(HTTP_OAUTH_PROVIDER_SCOPES, String.join(",", scopes), theirs.prefix() + "REQUIRED_SCOPES");
        }
    }

    private void mapAuth0() {
        theirs.require(
                "CONFIG_URL",
                HTTP_OAUTH_ISSUER,
                url -> url.replaceFirst("/\\.well-known/openid-configuration/?$", "/"));
        if (ownScopes().findAny().isPresent()
                && theirs.all().text(HTTP_OAUTH_ALLOW.variable()).isEmpty()) {
            theirs.all()
                    .fault(theirs.prefix()
                            + "REQUIRED_SCOPES names permissions of an API, which sign-in does not check. List who may enter in "
                            + HTTP_OAUTH_ALLOW.variable() + ".");
        }
    }

    private Stream<String> ownScopes() {
        return list(theirs.text("REQUIRED_SCOPES").orElse("")).stream().filter(scope -> !OPENID_SCOPES.contains(scope));
    }
}
