package io.clickhousex.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.app.CommandRun;
import io.clickhousex.config.setting.SignInProvider;
import io.clickhousex.core.Json;
import io.clickhousex.http.signin.ProviderStandIn;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.network.OAuthIssuer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SignInCheckupTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @EnumSource(names = {"ENTRA", "GOOGLE", "GITHUB", "OIDC"})
    void showsWhatToRegisterAndFindsAWrongSecret(SignInProvider kind) throws IOException {
        try (ProviderStandIn provider = new ProviderStandIn(kind)) {
            CommandRun good = doctor(provider, Map.of());
            assertThat(good.out())
                    .contains(
                            "Sign-in: OK",
                            "https://mcp.example.test/data/auth/callback",
                            "@example.com",
                            "ALLOWED_HOSTS lists it")
                    .doesNotContain(ProviderStandIn.SECRET);
            assertThat(good.exitCode()).isZero();
            CommandRun bad = doctor(provider, Map.of("MCP_CLICKHOUSE_HTTP_OAUTH_CLIENT_SECRET", "mistyped"), "--json");
            assertThat(Json.tree(bad.out()).at("/sign_in/error").asText())
                    .contains("CLIENT_SECRET")
                    .doesNotContain("mistyped");
            assertThat(bad.exitCode()).isOne();
        }
    }

    @Test
    void namesAWrongIssuerOrSetting() throws IOException {
        try (ProviderStandIn provider = new ProviderStandIn(SignInProvider.OIDC)) {
            assertThat(doctor(provider, Map.of("MCP_CLICKHOUSE_HTTP_OAUTH_ISSUER", provider.issuer() + "/realm"))
                            .out())
                    .contains("Sign-in: FAILED", "calls itself \"" + provider.issuer());
            assertThat(doctor(provider, Map.of("MCP_CLICKHOUSE_HTTP_OAUTH_PROVIDER", "okta"))
                            .out())
                    .contains("Sign-in: FAILED", "is not one of");
        }
    }

    private CommandRun doctor(ProviderStandIn provider, Map<String, String> changes, String... options) {
        Map<String, String> variables = new HashMap<>(provider.variables());
        variables.put("MCP_CLICKHOUSE_DSN", TestClickHouse.shared().dsn());
        variables.put("MCP_CLICKHOUSE_HTTP_PUBLIC_URL", "https://mcp.example.test/data/mcp");
        variables.put("MCP_CLICKHOUSE_HTTP_OAUTH_ALLOW", "@example.com");
        variables.putAll(changes);
        return CommandRun.of(
                home,
                variables,
                Stream.concat(Stream.of("doctor"), Stream.of(options)).toArray(String[]::new));
    }

    @Test
    void triesTheKeysOfAnIssuerWhoseOwnTokensAreAccepted() throws IOException {
        try (OAuthIssuer issuer = new OAuthIssuer()) {
            Map<String, String> variables = Map.of(
                    "MCP_CLICKHOUSE_DSN",
                    TestClickHouse.shared().dsn(),
                    "MCP_CLICKHOUSE_HTTP_OAUTH_ISSUER",
                    issuer.url(),
                    "MCP_CLICKHOUSE_HTTP_OAUTH_AUDIENCE",
                    "ours");
            assertThat(CommandRun.of(home, variables, "doctor").out())
                    .contains("Sign-in: OK", "everyone whom the provider accepts");
            issuer.setDown(true);
            CommandRun down = CommandRun.of(home, variables, "doctor");
            assertThat(down.out()).contains("Sign-in: FAILED");
            assertThat(down.err()).contains("cannot fetch the keys");
        }
    }
}
