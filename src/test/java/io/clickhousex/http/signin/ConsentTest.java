package io.clickhousex.http.signin;

import static io.clickhousex.http.signin.SigningInHost.REDIRECT;
import static io.clickhousex.http.signin.SigningInHost.SITE;
import static io.clickhousex.http.signin.SigningInHost.STATE;
import static io.clickhousex.http.signin.SigningInHost.question;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.config.setting.SignInProvider;
import io.clickhousex.core.Json;
import io.clickhousex.http.signin.SigningInHost.Reply;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** From discovery and registration to the code. */
class ConsentTest {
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
    void hostsAreToldToSignInHere() {
        assertThat(host.get(SITE + "/.well-known/oauth-protected-resource/mcp").body())
                .contains("\"authorization_servers\":[\"" + SITE + "\"]");
        JsonNode metadata = Json.tree(
                host.get(SITE + "/.well-known/oauth-authorization-server").body());
        assertThat(metadata.path("issuer").asText()).isEqualTo(SITE);
        assertThat(metadata.path("code_challenge_methods_supported")).hasToString("[\"S256\"]");
        assertThat(metadata.path("client_id_metadata_document_supported").asBoolean())
                .isTrue();
        assertThat(host.outcome())
                .containsEntry("iss", SITE)
                .containsEntry("state", STATE)
                .containsKey("code");
    }

    @Test
    void thePageNamesTheClientAsTextAndCannotBeFramed() {
        host.clientId = host.register(Map.of("client_name", "<script>\"Büro\"\u202e</script>"))
                .field("client_id");
        Reply page = host.authorize("scope", "ch:write");
        assertThat(page.body())
                .contains(
                        "&lt;script&gt;&quot;B&uuml;ro&quot;&lt;/script&gt;",
                        REDIRECT,
                        "read and change",
                        "openid email",
                        "this computer")
                .doesNotContain("<script>");
        assertThat(page.header("Content-Security-Policy")).contains("frame-ancestors 'none'", "default-src 'none'");
        assertThat(page.header("X-Frame-Options")).isEqualTo("DENY");
        assertThat(page.header("Set-Cookie")).startsWith("__Host-").contains("HttpOnly", "Secure", "SameSite=Lax");
    }

    @Test
    void denyingTellsTheHostAndNotTheProvider() {
        Reply denied = host.decide(question(host.authorize()), "deny");
        assertThat(denied.location()).startsWith(REDIRECT + "?");
        assertThat(denied.parameters())
                .containsEntry("error", "access_denied")
                .containsEntry("state", STATE)
                .containsEntry("iss", SITE);
    }

    @Test
    void aForgedConsentIsRefused() {
        String question = question(host.authorize());
        SigningInHost victim = replicas.host();
        assertShown(victim.decide(question, "allow"), "did not begin in this browser");
        victim.authorize();
        assertShown(victim.decide(question, "allow"), "did not begin in this browser");
        assertShown(host.decide(question.replace("..", "..A"), "allow"), "did not begin in this browser");
        assertShown(host.decide("", "allow"), "did not begin in this browser");
        String form = "decision=allow&consent=" + question;
        String type = "application/x-www-form-urlencoded";
        assertThat(host.send(SITE + "/consent", form, "Content-Type", type, "Origin", "https://evil.test")
                        .status())
                .isEqualTo(403);
        assertShown(
                host.send(SITE + "/consent", form, "Content-Type", type, "Sec-Fetch-Site", "same-site"),
                "did not begin in this browser");
        assertThat(host.get(SITE + "/consent?" + form).status()).isEqualTo(405);
        assertThat(host.decide(question, "allow").location()).startsWith(replicas.provider.issuer());
    }

    @Test
    void aForgedOrReplayedStateIsRefused() {
        String providerPage = host.decide(question(host.authorize()), "allow").location();
        String callback = host.get(providerPage).location();
        Map<String, String> cookies = Map.copyOf(host.cookies);
        // Somebody who is sent the provider's link has consented to nothing.
        assertShown(replicas.host().get(callback), "did not begin in this browser");
        assertShown(host.get(callback + "&response=bnVsbA.e30."), "malformed");
        assertShown(host.get(callback + "x"), "did not begin in this browser");
        assertShown(host.get(callback.replaceFirst("&state=.*", "")), "did not begin in this browser");
        assertThat(host.get(callback).parameters()).containsKey("code");
        assertShown(host.get(callback), "did not begin in this browser");
        host.cookies.putAll(cookies);
        assertThat(host.get(host.get(providerPage).location()).parameters()).containsEntry("error", "access_denied");
    }

    @Test
    void twoSignInsCanBeUnderWayInOneBrowser() {
        String first = host.callback("state", "one");
        assertThat(host.outcome("state", "two")).containsEntry("state", "two").containsKey("code");
        assertThat(host.get(first).parameters()).containsEntry("state", "one").containsKey("code");
    }

    @Test
    void anAnswerFromAnotherIssuerOrARefusalGivesNoCode() {
        assertThat(host.get(host.callback() + "&iss=https://evil.test").parameters())
                .containsEntry("error", "access_denied");
        assertThat(host.get(host.callback().replaceFirst("code=[^&]*", "error=login_required"))
                        .parameters()
                        .get("error_description"))
                .contains("login_required");
    }

    @ParameterizedTest
    @CsvSource({"nonce, another", "aud, another-app", "iss, https://evil.test", "sub, bob"})
    void anIdTokenThatIsNotForThisSignInGivesNoCode(String claim, String value) {
        replicas.provider.idToken.put(claim, value);
        assertThat(host.outcome()).containsKey("error").doesNotContainKey("code");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            redirect_uri          | https://evil.test/back          | not one that this application registered
            redirect_uri          | http://127.0.0.1:4000/back/     | not one that this application registered
            redirect_uri          | http://127.0.0.1:4000/back?to=x | not one that this application registered
            redirect_uri          | http://127.0.0.1:4001/back      | not one that this application registered
            code_challenge        | ''                              | PKCE
            code_challenge_method | plain                           | PKCE
            code_challenge_method | ''                              | PKCE
            response_type         | token                           | must ask for a code
            resource              | https://other.example.test/mcp  | invalid_target
            request               | bnVsbA.e30.                     | malformed
            client_id             | made-up                         | does not know the application
            client_id             | ''                              | client_id
            """)
    void aFaultyRequestIsShownAndNotRedirected(String name, String value, String cause) {
        assertShown(host.authorize(name, value), cause);
    }

    @Test
    void aLoopbackUriWithoutAPortTakesAnyPort() {
        host.clientId = host.register(
                        Map.of("redirect_uris", List.of("http://localhost/back", "https://host.test/back")))
                .field("client_id");
        assertThat(host.get(host.callback("redirect_uri", "http://localhost:5151/back"))
                        .location())
                .startsWith("http://localhost:5151/back?");
        assertShown(host.authorize("redirect_uri", "https://host.test:8443/back"), "not one that");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "null",
                "[]",
                "{",
                "{}",
                "{\"redirect_uris\": 1}",
                "{\"redirect_uris\": [null]}",
                "{\"redirect_uris\": [\"javascript:alert(1)\"]}",
                "{\"redirect_uris\": [\"http://host.test/back\"]}",
                "{\"redirect_uris\": [\"https://host.test/#back\"]}",
                "{\"redirect_uris\": [\"/back\"]}",
                "{\"redirect_uris\": [\"https://host.test/\"], \"grant_types\": [\"client_credentials\"]}"
            })
    void aFaultyRegistrationIsRefused(String json) {
        Reply refused = host.send(SITE + "/register", json, "Content-Type", "application/json");
        assertThat(refused.status()).isEqualTo(400);
        assertThat(refused.field("error")).startsWith("invalid_");
    }

    @Test
    void nothingIsStoredUntilAnAllowedPersonHasSignedIn() throws IOException {
        List<Path> before = replicas.files();
        replicas.provider.person.put("groups", List.of("interns"));
        assertThat(replicas.host().outcome())
                .containsEntry("error", "access_denied")
                .doesNotContainKey("code");
        assertThat(host.register(Map.of("client_name", "x".repeat(40_000))).status())
                .isEqualTo(413);
        assertThat(host.register(Map.of("redirect_uris", List.of("https://host.test/" + "x".repeat(4_000))))
                        .status())
                .isEqualTo(400);
        assertThat(replicas.files()).isEqualTo(before);
    }

    private static void assertShown(Reply page, String cause) {
        assertThat(page.status()).isEqualTo(400);
        assertThat(page.body()).contains(cause);
        assertThat(page.header("Location")).isEmpty();
    }
}
