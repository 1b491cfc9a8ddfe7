package io.clickhousex.http.signin;

import static io.clickhousex.http.signin.SigningInHost.RESOURCE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.config.setting.SignInProvider;
import io.clickhousex.http.signin.SigningInHost.Reply;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** From the code onwards. */
class OwnTokensTest {
    @TempDir
    static Path home;

    private static SignInReplicas replicas;
    private SigningInHost host;

    @BeforeAll
    static void start() throws IOException {
        replicas = new SignInReplicas(
                SignInProvider.OIDC,
                home,
                "OAUTH_ALLOW=group:analysts",
                "OAUTH_SCOPES=ch:read",
                "OAUTH_WRITE_SCOPE=ch:write");
    }

    @AfterAll
    static void stop() {
        replicas.close();
    }

    @BeforeEach
    void register() {
        replicas.provider.reset();
        host = replicas.host();
    }

    @Test
    void tokensRotateAndOutliveARestart() throws IOException {
        Reply first = host.signIn();
        assertThat(first.field("expires_in")).isEqualTo("600");
        assertThat(host.use(first)).isEqualTo(200);
        replicas.restart();
        assertThat(host.use(first)).isEqualTo(200);
        int files = replicas.files().size();
        Reply third = host.refresh(host.refresh(first));
        assertThat(host.use(third)).isEqualTo(200);
        assertThat(third.field("refresh_token")).isNotEqualTo(first.field("refresh_token"));
        assertThat(replicas.files())
                .hasSize(files)
                .allSatisfy(file ->
                        assertThat(file).content(ISO_8859_1).doesNotContain(ProviderStandIn.TOKEN_PREFIX, "ann@"));
        assertThat(host.seen).noneMatch(text -> text.contains(ProviderStandIn.TOKEN_PREFIX));
    }

    @Test
    void aReplayedCodeIsRefusedAndEndsItsSignIn() {
        String code = host.code();
        Reply tokens = host.redeem(code);
        assertThat(host.use(tokens)).isEqualTo(200);
        assertInvalid(host.redeem(code), "used before");
        assertThat(host.use(tokens)).isEqualTo(401);
        assertInvalid(host.refresh(tokens), "has ended");
    }

    @Test
    void aReplayedRefreshTokenIsRefusedAndEndsItsSignIn() {
        Reply first = host.signIn();
        Reply second = host.refresh(first);
        assertThat(host.use(second)).isEqualTo(200);
        assertInvalid(host.refresh(first), "used before");
        assertThat(host.use(second)).isEqualTo(401);
        assertInvalid(host.refresh(second), "has ended");
    }

    @Test
    void oneOfManySimultaneousRefreshesWins() {
        Reply tokens = host.signIn();
        List<CompletableFuture<Reply>> racing = Stream.generate(() ->
                        CompletableFuture.supplyAsync(() -> host.refresh(tokens), task -> new Thread(task).start()))
                .limit(8)
                .toList();
        assertThat(racing.stream().map(race -> race.join().status()))
                .containsOnlyOnce(200)
                .containsOnly(200, 400);
    }

    @Test
    void aCodeNeedsItsVerifierRedirectUriClientAndResource() {
        String code = host.code();
        assertInvalid(host.redeem(code, "code_verifier", "x".repeat(43)), "code_verifier");
        assertInvalid(host.redeem(code, "code_verifier", ""), "code_verifier");
        assertInvalid(host.redeem(code, "redirect_uri", "http://127.0.0.1:4000/other"), "redirect_uri");
        assertInvalid(replicas.host().redeem(code), "another client's");
        assertThat(host.redeem(code, "code_verifier", "short").status()).isEqualTo(400);
        assertThat(host.redeem(code, "resource", "https://other.example.test/mcp")
                        .field("error"))
                .isEqualTo("invalid_target");
        Reply tokens = host.redeem(code);
        assertInvalid(replicas.host().refresh(tokens), "another client's");
        assertThat(host.use(tokens)).isEqualTo(200);
    }

    @Test
    void onlyAnUnalteredAccessTokenIsOne() {
        String code = host.code();
        Reply tokens = host.redeem(code);
        String access = tokens.field("access_token");
        String lastBitChanged = StringUtils.chop(access) + (char) (access.charAt(access.length() - 1) + 1);
        assertThat(List.of(code, host.clientId, tokens.field("refresh_token"), lastBitChanged, "bnVsbA....", "x"))
                .allSatisfy(token -> assertThat(host.use(token)).isEqualTo(401));
        assertInvalid(host.refresh(tokens, "refresh_token", access), "not this server's");
    }

    @Test
    void aTokenIsRefusedByAnotherServerWithTheSameFolderAndProvider() {
        Reply tokens = host.signIn();
        replicas.restart("PUBLIC_URL=https://other.example.test/mcp");
        int status = host.use(tokens);
        replicas.restart("PUBLIC_URL=" + RESOURCE);
        assertThat(status).isEqualTo(401);
    }

    @Test
    void aClientWithASecretMustSendIt() {
        Reply client = host.register(Map.of("token_endpoint_auth_method", "client_secret_post"));
        String others = host.register(Map.of("token_endpoint_auth_method", "client_secret_post"))
                .field("client_secret");
        host.clientId = client.field("client_id");
        String code = host.code();
        assertThat(host.redeem(code).status()).isEqualTo(401);
        assertThat(host.redeem(code, "client_secret", others).field("error")).isEqualTo("invalid_client");
        assertThat(host.use(host.redeem(code, "client_secret", client.field("client_secret"))))
                .isEqualTo(200);
    }

    @Test
    void aRefreshGetsNoScopeThatThePersonDidNotAllow() {
        assertThat(host.refresh(host.signIn("scope", "admin"), "scope", "ch:write")
                        .field("scope"))
                .isEqualTo("ch:read");
        assertThat(host.refresh(host.signIn("scope", "ch:write")).field("scope"))
                .isEqualTo("ch:read ch:write");
    }

    @Test
    void aPersonWhoLeavesTheGroupCannotRefresh() {
        Reply tokens = host.refresh(host.signIn());
        replicas.provider.person.remove("groups");
        assertInvalid(host.refresh(tokens), "not allowed");
        assertThat(host.use(tokens)).isEqualTo(401);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/access_token", "/userinfo"})
    void anOutageOfTheProviderSignsNobodyOut(String path) {
        Reply tokens = host.signIn();
        replicas.provider.down.add(path);
        assertThat(host.refresh(tokens).status()).isEqualTo(503);
        assertThat(host.use(tokens)).isEqualTo(200);
        replicas.provider.down.clear();
        assertThat(host.use(host.refresh(tokens))).isEqualTo(200);
    }

    @Test
    void revokingEndsTheSignIn() {
        Reply tokens = host.signIn();
        assertThat(host.post("/revoke", Map.of("token", tokens.field("refresh_token"), "client_id", host.clientId))
                        .status())
                .isEqualTo(200);
        assertThat(host.use(tokens)).isEqualTo(401);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "grant_type=client_credentials",
                "grant_type=password&username=a&password=b&client_id=c",
                "grant_type=%zz",
                "grant_type=authorization_code&code=a&code=b"
            })
    void aFaultyTokenRequestGetsAnOAuthError(String form) {
        Reply refused =
                host.send(SigningInHost.SITE + "/token", form, "Content-Type", "application/x-www-form-urlencoded");
        assertThat(refused.status()).isIn(400, 401);
        assertThat(refused.field("error")).isNotEmpty();
    }

    private static void assertInvalid(Reply reply, String cause) {
        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.field("error")).isEqualTo("invalid_grant");
        assertThat(reply.field("error_description")).contains(cause);
    }
}
