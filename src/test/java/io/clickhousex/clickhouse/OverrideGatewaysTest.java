package io.clickhousex.clickhouse;

import static io.clickhousex.testing.TestClickHouse.withOption;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.clickhouse.transport.SharedThreads;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.ClaimedLogin;
import io.clickhousex.core.ConnectionOverride;
import io.clickhousex.core.Requester;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.network.RecordingProxy;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@OwnLogins
class OverrideGatewaysTest {
    private static final String WHO = "SELECT currentUser()";
    private final String dsn = TestClickHouse.shared().dsn();

    @Test
    void aCallerProfileLogsInWithTheHeadersAndNeverWithTheDsn() {
        try (GatewayCaller caller = new GatewayCaller(dsn, "credentials", "caller")) {
            assertThat(caller.text(WHO, as("readonly_1", Login.PASSWORD))).isEqualTo("readonly_1");
            assertThat(caller.error(WHO)).contains("X-ClickHouse-User", "--http");
            assertThatThrownBy(() -> caller.text(WHO, as("readonly_1", "wrong")))
                    .hasMessageContaining("rejected the login. Ask the user to check X-ClickHouse-User");
            assertThatThrownBy(() -> caller.text(WHO, as("admin", ""))).hasMessageContaining("rejected the login");
            assertThatThrownBy(() -> caller.text(WHO, as("", Login.PASSWORD)))
                    .hasMessageContaining("needs your own ClickHouse login");
            assertThatThrownBy(() -> caller.gateway()
                            .begin(CallContext.detached(), ProfileSettings.QUERY_TIMEOUT, Optional.empty()))
                    .isInstanceOf(IllegalStateException.class);
        }
    }

    @Test
    void aCallerProfileSendsNeitherTheDsnsTokenNorItsPasswordFile() {
        String withToken = withOption(dsn.replaceFirst("//[^@]*@", "//"), "access_token", "of-the-dsn");
        try (GatewayCaller caller =
                new GatewayCaller(withToken, "credentials", "caller", "password_file", "never-made")) {
            assertThat(caller.text(WHO, as("readonly_2", Login.PASSWORD))).isEqualTo("readonly_2");
        }
    }

    @Test
    void aCallerProfileIsHealthyWithNoLoginOfItsOwn() throws IOException {
        RecordingProxy relay = new RecordingProxy(dsn.replaceFirst("//[^@]*@", "//nobody@"));
        try (GatewayCaller caller = new GatewayCaller(relay.dsn(), "credentials", "caller")) {
            caller.gateway().ping(Duration.ofSeconds(30));
            relay.close();
            assertThatThrownBy(() -> caller.gateway().ping(Duration.ofSeconds(30)))
                    .hasMessageContaining("refused the connection");
        }
    }

    @Test
    void loginsShareConnectionsButNotTheCatalogCache() throws IOException {
        try (RecordingProxy relay = new RecordingProxy(dsn);
                GatewayCaller caller = new GatewayCaller(relay.dsn(), "credentials", "caller")) {
            CallContext one = as("readonly_1", Login.PASSWORD);
            CallContext other = as("readonly_2", Login.PASSWORD);
            assertThat(List.of(caller.text(WHO, one), caller.text(WHO, other), caller.text(WHO, one)))
                    .containsExactly("readonly_1", "readonly_2", "readonly_1");
            assertThat(relay.connections()).isEqualTo(1);
            assertThat(caller.gateway(one).cache())
                    .isSameAs(caller.gateway(one).cache())
                    .isNotSameAs(caller.gateway(other).cache())
                    .isNotSameAs(caller.gateway(as("readonly_1", "wrong")).cache());
        }
    }

    @Test
    void anOverrideChangesOneCallAndStaysReadOnly() throws IOException {
        try (RecordingProxy other = new RecordingProxy(dsn);
                GatewayCaller caller = new GatewayCaller(dsn, "allow_write", "false")) {
            CallContext call = CallContext.detached()
                    .withConnection(new ConnectionOverride(
                            Optional.of("127.0.0.1:" + other.port()),
                            Optional.of(new ClaimedLogin("query_cache", Login.PASSWORD)),
                            Optional.of("system"),
                            List.of(),
                            Optional.of(Duration.ofSeconds(20)),
                            Optional.of(Duration.ofHours(1)),
                            Map.of("max_threads", "3")));
            String sql = "SELECT currentUser(), currentDatabase(), getSetting('max_threads'), getSetting('readonly')";
            assertThat(caller.text(sql, call)).isEqualTo("query_cache\tsystem\t3\t1");
            assertThat(caller.gateway(call).profile().timeout(ProfileSettings.QUERY_TIMEOUT))
                    .hasSeconds(300);
            assertThatThrownBy(() -> caller.write("DROP TABLE IF EXISTS never_made", call))
                    .hasMessageContaining("read-only");
            assertThat(caller.text(WHO)).isEqualTo("admin");
            assertThat(other.requests("currentUser")).hasSize(1);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"readonly", "profile", "query", "user", "param_x", "session_id", "limit", "a&readonly"})
    void anOverrideMaySetNothingThatLiftsAProtection(String name) {
        try (GatewayCaller caller = new GatewayCaller(dsn)) {
            CallContext call = CallContext.detached().withConnection(setting(name, "0"));
            assertThatThrownBy(() -> caller.text(WHO, call)).hasMessageContaining("override may not set");
        }
    }

    @Test
    void gatewaysOfOverridesAreBoundedAndExpire() {
        AtomicLong clock = new AtomicLong();
        try (SharedThreads workers = SharedThreads.start();
                GatewayCaller caller = new GatewayCaller(dsn)) {
            OverrideGateways variants = new OverrideGateways(workers, clock::get);
            ConnectionOverride first = setting("log_comment", "first");
            Gateway kept = variants.of(caller.gateway(), first);
            assertThat(variants.of(caller.gateway(), first)).isSameAs(kept);

            clock.addAndGet(OverrideGateways.IDLE_LIFE.toNanos());
            Gateway renewed = variants.of(caller.gateway(), first);
            assertThat(renewed).isNotSameAs(kept);

            for (int i = 0; i < OverrideGateways.MAX_GATEWAYS; i++) {
                variants.of(caller.gateway(), setting("log_comment", "" + i));
            }
            assertThat(variants.of(caller.gateway(), first)).isNotSameAs(renewed);
            // A call that still holds a dropped gateway finishes on it.
            renewed.ping(Duration.ofSeconds(30));
        }
    }

    private static ConnectionOverride setting(String name, String value) {
        return new ConnectionOverride(
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                List.of(),
                Optional.empty(),
                Optional.empty(),
                Map.of(name, value));
    }

    private static CallContext as(String user, String key) {
        Map<String, List<String>> headers =
                Map.of("x-clickhouse-user", List.of(user), "x-clickhouse-key", List.of(key));
        return CallContext.of(new Requester(true, Optional.empty(), true, headers));
    }
}
