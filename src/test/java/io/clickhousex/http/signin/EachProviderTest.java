package io.clickhousex.http.signin;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.config.setting.SignInProvider;
import io.clickhousex.http.signin.SigningInHost.Reply;
import io.clickhousex.testing.network.OAuthIssuer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EachProviderTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource({
        "ENTRA, role:analysts, true",
        "GOOGLE, @example.com, true",
        "GITHUB, org:EXAMPLE, false",
        "GITHUB, example/analysts, true",
        "OIDC, Data Team, false"
    })
    void refreshingWorksUntilTheProviderNoLongerAcceptsThePerson(SignInProvider kind, String allowed, boolean refreshes)
            throws IOException {
        try (SignInReplicas replicas = new SignInReplicas(kind, home, "OAUTH_ALLOW=" + allowed)) {
            replicas.provider.refreshes = refreshes;
            SigningInHost host = replicas.host();
            Reply tokens = host.refresh(host.refresh(host.signIn()));
            assertThat(host.use(tokens)).isEqualTo(200);
            replicas.provider.disabled = true;
            assertThat(host.refresh(tokens).field("error")).isEqualTo("invalid_grant");
            assertThat(host.use(tokens)).isEqualTo(401);
        }
    }

    @ParameterizedTest
    @CsvSource({"ENTRA, xms_edov", "GOOGLE, email_verified", "GOOGLE, hd", "OIDC, email_verified"})
    void anAddressCountsOnlyIfTheProviderVouchesForIt(SignInProvider kind, String proof) throws IOException {
        try (SignInReplicas replicas = new SignInReplicas(kind, home, "OAUTH_ALLOW=@example.com")) {
            assertThat(replicas.host().outcome()).containsKey("code");
            replicas.provider.person.remove(proof);
            assertThat(replicas.host().outcome().get("error_description")).contains("not allowed");
        }
    }

    @Test
    void gitHubCountsEveryVerifiedAddressAndEveryPageOfOrganisations() throws IOException {
        try (SignInReplicas replicas = new SignInReplicas(SignInProvider.GITHUB, home, "OAUTH_ALLOW=ann@example.com")) {
            assertThat(replicas.host().outcome()).containsKey("code");
            replicas.restart("OAUTH_ALLOW=boss@other.test, org:org-230");
            assertThat(replicas.host().outcome()).containsEntry("error", "access_denied");
            replicas.provider.person.put(
                    "orgs",
                    IntStream.rangeClosed(1, 230)
                            .mapToObj(n -> Map.of("login", "org-" + n))
                            .toList());
            assertThat(replicas.host().signIn().field("access_token")).hasSizeLessThan(500);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "https://github.com, https://api.github.com",
        "https://acme.ghe.com/, https://api.acme.ghe.com",
        "https://git.acme.test/, https://git.acme.test/api/v3"
    })
    void gitHubsApiIsFoundFromItsSite(URI site, String api) {
        assertThat(GitHubProvider.api(site)).isEqualTo(api);
    }

    @Test
    void entraMayBeNamedByItsDomainAndIsNotAskedForConsentEachTime() throws IOException {
        try (SignInReplicas replicas = new SignInReplicas(SignInProvider.ENTRA, home)) {
            replicas.restart(
                    "OAUTH_ISSUER=" + replicas.provider.issuer().replace(ProviderStandIn.TENANT, "example.com"));
            assertThat(replicas.host().outcome()).containsKey("code");
            assertThat(replicas.provider.lastVisit)
                    .containsEntry("scope", "openid email profile offline_access")
                    .doesNotContainKeys("prompt", "resource");
        }
    }

    @Test
    void aShorterListHoldsForTokensThatWereIssuedBefore() throws IOException {
        try (SignInReplicas replicas = new SignInReplicas(SignInProvider.OIDC, home)) {
            SigningInHost host = replicas.host();
            Reply tokens = host.signIn();
            replicas.restart("OAUTH_ALLOW=bob@example.com");
            assertThat(host.use(tokens)).isEqualTo(403);
        }
    }

    @Test
    void theListHoldsForTokensFromElsewhere() throws IOException {
        try (SignInReplicas replicas = new SignInReplicas(SignInProvider.OIDC, home);
                OAuthIssuer issuer = new OAuthIssuer()) {
            SigningInHost host = replicas.host();
            String unverified = issuer.sign(issuer.claims("ann", "read").claim("email", "ann@example.com"));
            String verified = issuer.sign(issuer.claims("ann", "read")
                    .claim("email", "ann@example.com")
                    .claim("email_verified", true));
            assertThat(host.use(verified)).isEqualTo(401);
            replicas.restart(
                    "OAUTH_PROVIDER=",
                    "OAUTH_CLIENT_ID=",
                    "OAUTH_CLIENT_SECRET=",
                    "OAUTH_ISSUER=" + issuer.url(),
                    "OAUTH_ALLOW=@example.com");
            assertThat(List.of(host.use(verified), host.use(unverified))).containsExactly(200, 403);
        }
    }
}
