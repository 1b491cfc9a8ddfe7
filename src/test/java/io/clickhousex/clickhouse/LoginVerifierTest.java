package io.clickhousex.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.ClaimedLogin;
import io.clickhousex.core.LoginHeaders;
import io.clickhousex.core.RemoteCaller;
import io.clickhousex.core.RemoteCaller.Account;
import io.clickhousex.core.Requester;
import io.clickhousex.core.VerifiedIdentity;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.network.RecordingProxy;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

@OwnLogins
class LoginVerifierTest {
    private static final RecordingProxy.Rule REJECT = (request, link) -> link.answer(403, "");

    private final String dsn = TestClickHouse.shared().dsn();
    private final CallContext ann = call("ann", "admin", Login.PASSWORD);

    @Test
    void loginsOfOneNameOnTwoServersAreDifferentOwners() throws IOException {
        try (RecordingProxy prod = new RecordingProxy(dsn);
                Gateways gateways = new Gateways(Config.of(List.of(own("dev", dsn), own("prod", prod.dsn()))))) {
            LoginVerifier accounts = gateways.logins();
            RemoteCaller maker = accounts.owner(own("prod", prod.dsn()), ann);
            assertThat(accounts.owning(maker::equals, ann)).contains(maker);

            prod.always(REJECT);
            assertThat(accounts.recentlyAccepted(ann.requester())).contains(new Account("dev", "admin"));
            assertThat(accounts.owning(maker::equals, ann)).isEmpty();
        }
    }

    @Test
    void aDroppedLoginLosesAccessToItsFilesAtOnce() throws IOException {
        try (RecordingProxy server = new RecordingProxy(dsn);
                Gateways gateways = new Gateways(Config.of(List.of(own("default", server.dsn()))))) {
            LoginVerifier accounts = gateways.logins();
            assertThat(accounts.recentlyAccepted(ann.requester())).isPresent();
            int asked = server.requests("").size();
            assertThat(accounts.recentlyAccepted(ann.requester())).isPresent();
            assertThat(server.requests("")).hasSize(asked);

            server.always(REJECT);
            assertThat(accounts.owning(anyone -> true, ann)).isEmpty();
            assertThatThrownBy(() -> accounts.owner(own("default", dsn), ann)).hasMessageContaining("403");
        }
    }

    @Test
    void twoSubjectsWithOneLoginAreTwoCallers() {
        Profile profile = own("default", dsn);
        try (Gateways gateways = new Gateways(Config.of(List.of(profile)))) {
            RemoteCaller maker = gateways.logins().owner(profile, ann);
            RemoteCaller other = gateways.logins().owner(profile, call("bob", "admin", Login.PASSWORD));
            assertThat(other.fileName("id")).isNotEqualTo(maker.fileName("id"));
        }
    }

    @Test
    void withoutACallerProfileTheHeadersAreSentNowhere() throws IOException {
        try (RecordingProxy server = new RecordingProxy(dsn)) {
            Profile profile = Profile.of("default", Map.of("dsn", server.dsn()));
            try (Gateways gateways = new Gateways(Config.of(List.of(profile)))) {
                assertThat(gateways.logins().recentlyAccepted(ann.requester())).isEmpty();
                assertThat(gateways.logins().owner(profile, ann).account()).isEmpty();
                assertThat(server.connections()).isZero();
            }
        }
    }

    @Test
    void headersAreUtf8OrElseLatin1() {
        assertThat(LoginHeaders.read(call("ann", "zo\u00C3\u00AB", "p\u00E4ss").requester()))
                .isEqualTo(new ClaimedLogin("zoë", "päss"));
    }

    private static Profile own(String name, String dsn) {
        return Profile.of(name, Map.of("dsn", dsn, "credentials", "caller"));
    }

    private static CallContext call(String subject, String user, String key) {
        Requester requester = new Requester(
                true,
                Optional.of(new VerifiedIdentity("https://issuer.test", subject)),
                true,
                Map.of("x-clickhouse-user", List.of(user), "x-clickhouse-key", List.of(key)));
        return CallContext.of(requester);
    }
}
