package io.clickhousex.compat;

import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_CLIENT_ID;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_CLIENT_SECRET;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_ISSUER;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_PROVIDER;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_PROVIDER_SCOPES;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_REDIRECT_URIS;
import static io.clickhousex.config.setting.ServerSettings.HTTP_PUBLIC_URL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.config.Config;
import io.clickhousex.config.input.Environment;
import io.clickhousex.config.setting.SignInProvider;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OfficialSignInTest {
    private static final String PACKAGE = "fastmcp.server.auth.providers.";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            azure.AzureProvider   | TENANT_ID=t-1                                        | ENTRA  | https://login.microsoftonline.com/t-1/v2.0
            azure.AzureProvider   | TENANT_ID=t-1;BASE_AUTHORITY=login.microsoftonline.us | ENTRA | https://login.microsoftonline.us/t-1/v2.0
            google.GoogleProvider | REQUIRED_SCOPES=openid                               | GOOGLE |
            github.GitHubProvider | REDIRECT_PATH=/auth/callback                         | GITHUB |
            auth0.Auth0Provider   | CONFIG_URL=https://a.auth0.test/.well-known/openid-configuration;AUDIENCE=api | OIDC | https://a.auth0.test/
            """)
    void aProvidersVariablesBecomeOurs(String type, String given, SignInProvider provider, String issuer) {
        Config config = official(type, given).config();
        assertThat(config.get(HTTP_OAUTH_PROVIDER)).isEqualTo(provider);
        assertThat(config.get(HTTP_OAUTH_ISSUER)).isEqualTo(Optional.ofNullable(issuer));
        assertThat(config.get(HTTP_OAUTH_CLIENT_ID)).contains("app");
        assertThat(config.get(HTTP_OAUTH_CLIENT_SECRET)).contains("hush");
        assertThat(config.get(HTTP_PUBLIC_URL)).contains("https://mcp.example.test/mcp");
        assertThat(config.httpFaults()).isEmpty();
    }

    @Test
    void listsAreReadInBothForms() {
        OfficialMode mode = official(
                "azure.AzureProvider",
                "TENANT_ID=t;REQUIRED_SCOPES=openid read,api://x/write;JWT_SIGNING_KEY=k;"
                        + "ALLOWED_CLIENT_REDIRECT_URIS=[\"http://[::1]:*\", \"https://host.test/*\"]");
        assertThat(mode.config().get(HTTP_OAUTH_PROVIDER_SCOPES)).containsExactly("api://app/read", "api://x/write");
        assertThat(mode.config().get(HTTP_OAUTH_REDIRECT_URIS))
                .containsExactly("http://[::1]:*", "https://host.test/*");
        assertThat(mode.warnings()).anyMatch(warning -> warning.contains("JWT_SIGNING_KEY is not needed"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            azure.AzureProvider      | TENANT_ID=                            | FASTMCP_SERVER_AUTH_AZURE_TENANT_ID is not set
            github.GitHubProvider    | REDIRECT_PATH=/back                   | Register /auth/callback
            github.GitHubProvider    | ALLOWED_CLIENT_REDIRECT_URIS=[]       | is an empty list
            auth0.Auth0Provider      | CONFIG_URL=x;REQUIRED_SCOPES=read:data | List who may enter
            aws.AWSCognitoProvider   | USER_POOL_ID=p                        | MCP_CLICKHOUSE_HTTP_OAUTH_PROVIDER=oidc
            workos.AuthKitProvider   | AUTHKIT_DOMAIN=d                      | with MCP_CLICKHOUSE_HTTP_OAUTH_ISSUER
            debug.DebugTokenVerifier | A=b                                   | CLICKHOUSE_MCP_AUTH_TOKEN
            mine.OwnProvider         | A=b                                   | or with MCP_CLICKHOUSE_HTTP_OAUTH_ISSUER
            """)
    void whatCannotBeMappedStopsTheStartAndNamesTheRoute(String type, String given, String message) {
        assertThatThrownBy(() -> official(type, given))
                .hasMessageContaining(message)
                .hasMessageNotContaining("hush");
    }

    private static OfficialMode official(String type, String given) {
        Map<String, String> variables =
                new HashMap<>(Map.of("FASTMCP_SERVER_AUTH", PACKAGE + type, "CLICKHOUSE_ENABLED", "false"));
        String prefix =
                "FASTMCP_SERVER_AUTH_" + StringUtils.substringBefore(type, ".").toUpperCase(Locale.ROOT) + "_";
        for (String pair :
                ("CLIENT_ID=app;CLIENT_SECRET=hush;BASE_URL=https://mcp.example.test/;" + given).split(";", -1)) {
            variables.put(prefix + pair.split("=", 2)[0], pair.split("=", 2)[1]);
        }
        return new OfficialMode(new Environment(variables), Optional.empty());
    }
}
