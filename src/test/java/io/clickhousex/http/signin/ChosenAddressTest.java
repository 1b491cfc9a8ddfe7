package io.clickhousex.http.signin;

import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.oauth2.sdk.AuthorizationCode;
import io.clickhousex.config.Config;
import io.clickhousex.config.input.Environment;
import io.clickhousex.config.setting.SignInProvider;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChosenAddressTest {
    @Test
    void anOldIdTokenVouchesOnlyForTheAddressThatItNamed() throws Exception {
        try (ProviderStandIn standIn = new ProviderStandIn(SignInProvider.OIDC)) {
            standIn.person.remove("email_verified");
            standIn.idToken.put("email_verified", true);
            IdentityProvider provider = provider(standIn, "analysts=reader");
            IdentityProvider.Vouched person = provider.renew(signIn(provider), rotated -> {});
            person = provider.renew(person, rotated -> {});
            assertThat(person.identity().address()).contains("ann@example.com");

            standIn.person.put("email", "boss@example.com");
            person = provider.renew(person, rotated -> {});
            assertThat(person.identity().address()).isEmpty();

            standIn.person.put("email_verified", true);
            assertThat(provider.renew(person, rotated -> {}).identity().address())
                    .contains("boss@example.com");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "ann@example.com=reader, ann@example.com",
        "@example.com=reader, ann@example.com",
        "boss@other.test=reader, ann@home.test",
        "org:example=reader, ann@home.test"
    })
    void aMemberOnGitHubIsKnownByTheVerifiedAddressThatHasARole(String roleMap, String address) throws Exception {
        try (ProviderStandIn standIn = new ProviderStandIn(SignInProvider.GITHUB)) {
            assertThat(signIn(provider(standIn, roleMap)).identity().address()).contains(address);
        }
    }

    private static IdentityProvider provider(ProviderStandIn standIn, String roleMap) throws GeneralSecurityException {
        Map<String, String> variables = new HashMap<>(standIn.variables());
        variables.put("MCP_CLICKHOUSE_HTTP_PUBLIC_URL", SigningInHost.RESOURCE);
        variables.put("MCP_CLICKHOUSE_HTTP_OAUTH_ALLOW", "org:example");
        variables.put("MCP_CLICKHOUSE_ROLE_MAP", roleMap);
        return IdentityProvider.of(
                SignInSettings.of(Config.ofVariables(new Environment(variables))), SSLContext.getDefault());
    }

    private static IdentityProvider.Vouched signIn(IdentityProvider provider) throws IOException {
        IdentityProvider.Visit visit = IdentityProvider.Visit.random();
        HttpURLConnection page =
                (HttpURLConnection) provider.signInPage(visit).toURL().openConnection();
        page.setInstanceFollowRedirects(false);
        String answer = URI.create(page.getHeaderField("Location")).getRawQuery();
        page.disconnect();
        return provider.redeem(
                new AuthorizationCode(ProviderStandIn.fields(answer).get("code")), visit);
    }
}
