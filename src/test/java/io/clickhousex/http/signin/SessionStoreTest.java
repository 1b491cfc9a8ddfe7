package io.clickhousex.http.signin;

import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_CLIENT_ID;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_CLIENT_SECRET;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_ISSUER;
import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_PROVIDER;
import static io.clickhousex.config.setting.ServerSettings.HTTP_PUBLIC_URL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.config.Config;
import io.clickhousex.core.VerifiedIdentity;
import io.clickhousex.http.signin.TokenSealer.Purpose;
import io.clickhousex.results.snapshot.SharedKeyFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SessionStoreTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource({"CODE, PT2M", "CONSENT, PT10M", "STATE, PT10M", "ACCESS, PT10M", "REFRESH, P30D"})
    void whatIsSealedExpires(Purpose purpose, Duration lifetime) {
        String sealed = sealer(Duration.ZERO, "secret").seal(purpose, "text");
        assertThat(sealer(lifetime.minusSeconds(60), "secret").open(purpose, sealed, String.class))
                .contains("text");
        assertThat(sealer(lifetime, "secret").open(purpose, sealed, String.class))
                .isEmpty();
    }

    @Test
    void aNewClientSecretVoidsTokensButNotRegistrations() {
        TokenSealer old = sealer(Duration.ZERO, "old");
        TokenSealer current = sealer(Duration.ZERO, "new");
        assertThat(current.open(Purpose.ACCESS, old.seal(Purpose.ACCESS, "text"), String.class))
                .isEmpty();
        assertThat(current.open(Purpose.CLIENT, old.seal(Purpose.CLIENT, "text"), String.class))
                .contains("text");
    }

    @Test
    void onePersonCannotFillTheFolderOrPushOthersOut() throws IOException {
        SessionStore store = store(Duration.ZERO, 100);
        String bobs = begin(store, "bob");
        IntStream.range(0, 50).forEach(i -> begin(store, "ann"));
        assertThat(store.folder().path().toFile().list()).hasSize(1 + 2 * (SessionStore.PER_PERSON + 1));
        assertThat(store.find(bobs)).isPresent();
    }

    @Test
    void aFullFolderTakesNobodyUntilSignInsHaveExpired() throws IOException {
        SessionStore store = store(Duration.ZERO, 2);
        String anns = begin(store, "ann");
        begin(store, "bob");
        assertThatThrownBy(() -> begin(store, "cy")).isInstanceOf(OAuthRefusal.class);
        SessionStore later = store(Duration.ofDays(31), 2);
        assertThat(later.find(anns)).isEmpty();
        begin(later, "cy");
        assertThat(store.folder().path().toFile().list()).hasSize(3);
    }

    @Test
    void aSignInThatEndsDuringARefreshStaysEnded() throws IOException {
        SessionStore store = store(Duration.ZERO, 2);
        SignInSession session = store.find(begin(store, "ann")).orElseThrow();
        assertThat(List.of(store.take(session.id(), 0), store.take(session.id(), 0)))
                .containsExactly(true, false);
        store.end(session);
        assertThatThrownBy(() -> store.release(session.nextTurn())).hasMessageContaining("has ended");
        assertThat(store.folder().path().toFile().list()).containsExactly("key");
    }

    private static String begin(SessionStore store, String name) {
        VerifiedIdentity person = new VerifiedIdentity("https://id.test", name);
        String id = SessionStore.id(person.subject(), UUID.randomUUID().toString());
        store.begin(new SignInSession(
                id,
                0,
                Instant.now().plusSeconds(600).getEpochSecond(),
                "client",
                List.of(),
                SignInSession.Person.of(person),
                new ProviderGrant("a", "r", Map.of())));
        return id;
    }

    private SessionStore store(Duration later, int capacity) throws IOException {
        TokenSealer sealer = sealer(later, "secret");
        sealer.folder().key();
        return new SessionStore(sealer.folder(), sealer, capacity);
    }

    private TokenSealer sealer(Duration later, String secret) {
        Config config = Config.of(List.of())
                .with(HTTP_OAUTH_PROVIDER, "oidc")
                .with(HTTP_OAUTH_ISSUER, "https://id.test")
                .with(HTTP_OAUTH_CLIENT_ID, "app")
                .with(HTTP_OAUTH_CLIENT_SECRET, secret)
                .with(HTTP_PUBLIC_URL, SigningInHost.RESOURCE);
        return new TokenSealer(
                new SharedKeyFolder(home, "sign-in"),
                SignInSettings.of(config),
                Clock.offset(Clock.systemUTC(), later));
    }
}
