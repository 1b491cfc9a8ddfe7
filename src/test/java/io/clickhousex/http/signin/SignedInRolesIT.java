package io.clickhousex.http.signin;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.config.setting.SignInProvider;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.StaffTables;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.HttpJar;
import io.clickhousex.testing.jar.JarServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Embedded
class SignedInRolesIT {
    @Test
    void theProvidersGroupsDecideTheRoleAndFollowARefresh(@TempDir Path home) throws IOException {
        try (ProviderStandIn provider = new ProviderStandIn(SignInProvider.OIDC)) {
            JarServer.Builder launch = HttpJar.launch()
                    .env("MCP_CLICKHOUSE_DSN", StaffTables.dsn("mapped"))
                    .env("MCP_CLICKHOUSE_ROLE_MAP", "analysts=eu, managers=us")
                    .env("MCP_CLICKHOUSE_HTTP_PUBLIC_URL", SigningInHost.RESOURCE);
            provider.variables().forEach(launch::env);
            try (HttpJar jar = HttpJar.start(launch, home)) {
                SigningInHost host = new SigningInHost(List.of(jar.url()));
                SigningInHost.Reply tokens = host.signIn();
                assertThat(regions(jar, tokens)).contains("[eu]");
                provider.person.put("groups", List.of("managers"));
                assertThat(regions(jar, host.refresh(tokens))).contains("[us]");
                assertThat(jar.log())
                        .doesNotContain(
                                ProviderStandIn.SECRET, ProviderStandIn.TOKEN_PREFIX, tokens.field("access_token"));
            }
        }
    }

    private static String regions(HttpJar jar, SigningInHost.Reply tokens) {
        return jar.anonymous(Generation.MODERN)
                .bearer(tokens.field("access_token"))
                .query("SELECT concat('[', arrayStringConcat(groupUniqArray(region)), ']') FROM staff.sales")
                .text();
    }
}
