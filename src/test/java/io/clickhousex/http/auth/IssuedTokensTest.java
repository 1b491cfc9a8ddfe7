package io.clickhousex.http.auth;

import static io.clickhousex.testing.network.OAuthIssuer.AUDIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ticker;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSSigner;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import io.clickhousex.clickhouse.tls.SystemTrust;
import io.clickhousex.config.Config;
import io.clickhousex.config.setting.ServerSettings;
import io.clickhousex.core.Requester;
import io.clickhousex.http.exchange.HttpRefusal;
import io.clickhousex.testing.network.IntrospectionEndpoint;
import io.clickhousex.testing.network.OAuthIssuer;
import java.io.IOException;
import java.net.URI;
import java.text.ParseException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLSocketFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IssuedTokensTest {

    private static final String APP = "6e74172b-be56-4843-9ff4-e66a39bb12e3";
    private static OAuthIssuer issuer;
    private static IntrospectionEndpoint endpoint;
    private static TokenVerifier both;

    @BeforeAll
    static void start() throws IOException {
        issuer = new OAuthIssuer();
        endpoint = new IntrospectionEndpoint().start();
        both = IssuedTokens.of(
                introspecting()
                        .with(ServerSettings.HTTP_OAUTH_ISSUER, issuer.url())
                        .with(ServerSettings.HTTP_OAUTH_AUDIENCE, AUDIENCE + ", " + APP),
                SystemTrust.none());
    }

    @AfterAll
    static void stop() {
        issuer.close();
        endpoint.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        Entra, a person       | {"scp": "ch.read", "azp": "host", "tid": "t"}                  | true
        Entra, an application | {"roles": ["ch.read"], "azp": "APP", "azpacr": "1", "tid": "t"} | true
        Keycloak before 25    | {"typ": "Bearer", "nonce": "n", "azp": "APP"}                  | true
        the least there is    | {}                                                             | true
        Entra's ID token      | {"roles": ["ch.read"], "tid": "t"}                             | false
        Google's ID token     | {"azp": "APP"}                                                 | false
        Okta's ID token       | {"amr": ["pwd"], "auth_time": 1}                               | false
        Keycloak's ID token   | {"typ": "ID", "scope": "ch.read"}                              | false
        Cognito's ID token    | {"token_use": "id"}                                            | false
        one with a nonce      | {"nonce": "n", "scope": "ch.read"}                             | false
        one with at_hash      | {"at_hash": "h", "scope": "ch.read"}                           | false
        """)
    void tellsAnAccessTokenFromAnIdTokenOfTheSameAudience(String kind, String claims, boolean isAccess)
            throws Exception {
        String token = jwt(claims.replace("APP", APP), JWSAlgorithm.RS256, new RSASSASigner(issuer.key()));
        if (isAccess) {
            assertThat(both.verify(token, IssuedTokensTest::invalid)
                            .identity()
                            .subject()
                            .name())
                    .isEqualTo("ann");
        } else {
            assertThatThrownBy(() -> both.verify(token, IssuedTokensTest::invalid))
                    .as(kind)
                    .hasMessageContaining("is an ID token");
        }
    }

    @Test
    void rolesCountAsScopesAndGroupsDoNot() {
        String token = issuer.sign(issuer.claims("ann", "a b")
                .claim("roles", List.of("ch.write"))
                .claim("groups", List.of("Data team"))
                .claim("https://example.com/groups", "europe")
                .claim("realm_access", Map.of("roles", List.of("analyst"))));
        TokenVerifier.Grant grant = both.verify(token, IssuedTokensTest::invalid);
        assertThat(grant.scopes()).containsExactlyInAnyOrder("a", "b", "ch.write");
        assertThat(grant.identity().groups()).containsExactlyInAnyOrder("Data team", "europe");
        assertThat(grant.identity().roles()).containsExactlyInAnyOrder("ch.write", "analyst");
    }

    @ParameterizedTest
    @CsvSource({
        "email_verified, true, ann@example.com",
        "xms_edov, true, ann@example.com",
        "email_verified, false, u-1",
        "phone_number_verified, true, u-1"
    })
    void onlyAVerifiedAddressCounts(String claim, boolean value, String name) {
        String token = issuer.sign(
                issuer.claims("u-1", "a").claim("email", "Ann@example.com").claim(claim, value));
        assertThat(both.verify(token, IssuedTokensTest::invalid).identity().name())
                .isEqualTo(name);
    }

    @Test
    void anOpaqueTokenGivesWhatTheIssuerSaysOfIt() {
        TokenVerifier.Grant grant = both.verify(
                endpoint.issue(Map.of(
                        "aud",
                        List.of("other", AUDIENCE),
                        "username",
                        "ann",
                        "scope",
                        "a b",
                        "groups",
                        List.of("europe"))),
                IssuedTokensTest::invalid);
        assertThat(grant.identity().subject()).isEqualTo(new Requester.Subject(issuer.url(), "ann"));
        assertThat(grant.identity().groups()).containsExactly("europe");
        assertThat(grant.scopes()).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void anOpaqueTokenIsHeldToTheSameRules() {
        long now = Instant.now().getEpochSecond();
        Map.of(
                        "unknown",
                        "not active",
                        endpoint.issue(Map.of("sub", "ann", "aud", "https://other.test")),
                        "another audience",
                        endpoint.issue(Map.of("sub", "ann")),
                        "another audience",
                        endpoint.issue(Map.of("sub", "ann", "aud", AUDIENCE, "iss", "https://other.test")),
                        "another issuer",
                        endpoint.issue(Map.of("sub", "ann", "aud", AUDIENCE, "exp", now - 1)),
                        "expired",
                        endpoint.issue(Map.of("sub", "ann", "aud", AUDIENCE, "nbf", now + 600)),
                        "not valid yet",
                        endpoint.issue(Map.of("sub", "ann", "aud", AUDIENCE, "token_type", "refresh_token")),
                        "refresh token",
                        endpoint.issue(Map.of("aud", AUDIENCE)),
                        "lacks sub")
                .forEach((token, cause) -> assertThatThrownBy(() -> both.verify(token, IssuedTokensTest::invalid))
                        .hasMessageContaining(cause));
    }

    @Test
    void aRevokedTokenWorksOnlyWhileTheAnswerIsRemembered() {
        AtomicLong nanos = new AtomicLong();
        var introspection = new TokenIntrospection(
                URI.create(endpoint.url("/introspect")),
                introspecting(),
                (SSLSocketFactory) SSLSocketFactory.getDefault(),
                new Ticker() {
                    @Override
                    public long read() {
                        return nanos.get();
                    }
                });
        String token = endpoint.issue(Map.of("sub", "ann"));
        int before = endpoint.timesAsked();
        introspection.ask(token, IssuedTokensTest::invalid);
        endpoint.revoke(token);
        assertThat(introspection.ask(token, IssuedTokensTest::invalid).text("sub"))
                .contains("ann");
        assertThat(endpoint.timesAsked()).isEqualTo(before + 1);
        nanos.set(TokenIntrospection.ANSWERS_LAST.toNanos());
        assertThatThrownBy(() -> introspection.ask(token, IssuedTokensTest::invalid))
                .hasMessageContaining("not active");
    }

    @Test
    void aFaultOfOursIsNotBlamedOnTheToken() {
        TokenVerifier wrong = IssuedTokens.of(
                introspecting().with(ServerSettings.HTTP_OAUTH_CLIENT_SECRET, "stale"), SystemTrust.none());
        assertThatThrownBy(() ->
                        wrong.verify(endpoint.issue(Map.of("sub", "ann", "aud", AUDIENCE)), IssuedTokensTest::invalid))
                .hasMessageContaining("cannot be asked");
    }

    @Test
    void aFixedKeyAdmitsOnlyItsOwnKindOfSignature() throws Exception {
        String pem = "-----BEGIN PUBLIC KEY-----\\n"
                + Base64.getEncoder().encodeToString(issuer.key().toPublicKey().getEncoded())
                + "\\n-----END PUBLIC KEY-----";
        String secret = "0123456789abcdef".repeat(2);
        Config config = Config.of(List.of()).with(ServerSettings.HTTP_OAUTH_AUDIENCE, APP);
        TokenVerifier rsa = IssuedTokens.of(config.with(ServerSettings.HTTP_OAUTH_JWT_KEY, pem), SystemTrust.none());
        TokenVerifier hmac = IssuedTokens.of(
                config.with(ServerSettings.HTTP_OAUTH_JWT_KEY, secret)
                        .with(ServerSettings.HTTP_OAUTH_JWT_ALGORITHM, "HS256"),
                SystemTrust.none());
        String byRsa = jwt("{}", JWSAlgorithm.RS256, new RSASSASigner(issuer.key()));
        String bySecret = jwt("{}", JWSAlgorithm.HS256, new MACSigner(secret));
        String byPublicKey = jwt("{}", JWSAlgorithm.HS256, new MACSigner(pem));
        assertThat(rsa.verify(byRsa, IssuedTokensTest::invalid).identity())
                .isEqualTo(hmac.verify(bySecret, IssuedTokensTest::invalid).identity());
        assertThatThrownBy(() -> rsa.verify(byPublicKey, IssuedTokensTest::invalid))
                .hasMessageContaining("signed by a key");
        assertThatThrownBy(() -> hmac.verify(byRsa, IssuedTokensTest::invalid)).hasMessageContaining("signed by a key");
    }

    private static HttpRefusal invalid(String cause) {
        return new HttpRefusal(401, cause);
    }

    private static Config introspecting() {
        return Config.of(List.of())
                .with(ServerSettings.HTTP_OAUTH_INTROSPECTION_URL, endpoint.url("/introspect"))
                .with(ServerSettings.HTTP_OAUTH_AUDIENCE, AUDIENCE)
                .with(ServerSettings.HTTP_OAUTH_CLIENT_ID, IntrospectionEndpoint.CLIENT)
                .with(ServerSettings.HTTP_OAUTH_CLIENT_SECRET, IntrospectionEndpoint.SECRET);
    }

    /** With the header of type JWT that most providers give both kinds of token. */
    private static String jwt(String more, JWSAlgorithm algorithm, JWSSigner signer)
            throws ParseException, JOSEException {
        JWTClaimsSet.Builder claims = issuer.claims("ann", null).audience(APP);
        JWTClaimsSet.parse(more).getClaims().forEach(claims::claim);
        SignedJWT token = new SignedJWT(
                new JWSHeader.Builder(algorithm)
                        .keyID(issuer.key().getKeyID())
                        .type(JOSEObjectType.JWT)
                        .build(),
                claims.build());
        token.sign(signer);
        return token.serialize();
    }
}
