package io.clickhousex.clickhouse;

import io.clickhousex.clickhouse.tls.SystemTrust;
import io.clickhousex.clickhouse.transport.Deadline;
import io.clickhousex.clickhouse.transport.SharedThreads;
import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.config.input.Environment;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Cancellation;
import io.clickhousex.core.ConnectionOverride;
import io.clickhousex.core.LoginHeaders;
import io.clickhousex.core.ProductInfo;
import io.clickhousex.core.Requester;
import io.clickhousex.core.UserException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One gateway a profile, each made on first use. */
public final class Gateways implements AutoCloseable {
    private final Config config;
    private final SystemTrust trust;
    private final Supplier<RoleBoundary> boundaries;
    private final SharedThreads threads = SharedThreads.start();
    private final Map<String, Gateway> gateways = new ConcurrentHashMap<>();
    private @Nullable OverrideGateways overrideGateways;
    private @Nullable LoginVerifier logins;

    public Gateways(Config config) {
        this(config, SystemTrust.of(Environment.ofProcess()));
    }

    /** For profiles without {@code role_map}. */
    public Gateways(Config config, SystemTrust trust) {
        this(config, trust, () -> {
            throw new IllegalStateException("A profile with role_map needs a RoleBoundary");
        });
    }

    /** Each call on a profile with {@code role_map} gets a boundary of its own. */
    public Gateways(Config config, SystemTrust trust, Supplier<RoleBoundary> boundaries) {
        this.boundaries = boundaries;
        this.config = config;
        this.trust = trust;
    }

    public SystemTrust trust() {
        return trust;
    }

    public List<Profile> profiles() {
        return config.profiles();
    }

    /** Those that the caller may use. Throws a {@link UserException} if {@code role_map} leaves none. */
    public List<Profile> profilesFor(Requester requester) {
        List<Profile> open = profiles().stream()
                .filter(profile ->
                        !profile.mapsRoles() || !profile.rolesOf(requester).isEmpty())
                .toList();
        if (open.size() < profiles().size()
                && open.stream().noneMatch(profile -> profile.isConfigured() || profile.mapsRoles())) {
            throw withoutRole("This server", requester);
        }
        return open;
    }

    /** The gateway for a call: on its overridden connection, and with its caller's login, roles and name. */
    public Gateway of(Optional<String> profileName, CallContext call) {
        Gateway usual = of(profileName);
        call.audit().used(usual.profile().name());
        ConnectionOverride override = asPerson(usual.profile(), call);
        if (usual.profile().logsInAsCaller() && override.login().isEmpty()) {
            override = override.withLogin(LoginHeaders.read(call.requester()));
        }
        return override.isEmpty() ? usual : overrideGateways().of(usual, override);
    }

    private ConnectionOverride asPerson(Profile profile, CallContext call) {
        ConnectionOverride override = call.connection();
        Requester requester = call.requester();
        if (profile.mapsRoles()) {
            override = override.withRoles(profile.rolesOf(requester));
            if (override.roles().isEmpty()) {
                throw withoutRole("Profile '" + profile.name() + "'", requester);
            }
        } else if (!profile.isConfigured()) {
            // The built-in default must not let in whoever every other profile turns away.
            var unused = profilesFor(requester);
        }
        if (requester.identity().isEmpty() || profile.isEmbedded()) {
            return override;
        }
        boolean keepsOwnKey = !profile.mapsRoles()
                && profile.with(override).dsn().settings().containsKey(ConnectionOverride.QUOTA_KEY);
        return keepsOwnKey
                ? override
                : override.withQuotaKey(requester.identity().get().name());
    }

    private static UserException withoutRole(String place, Requester requester) {
        return new UserException(
                place
                        + requester
                                .identity()
                                .map(person -> " has no ClickHouse role for " + person.name()
                                        + ". Ask its operator to add your group, role or verified address to role_map.")
                                .orElse(
                                        " gives ClickHouse roles by role_map, so it serves only callers who sign in with OAuth."));
    }

    /** The gateway of a profile in some of its mapped roles, for the server's own checks. */
    public Gateway inRoles(Profile profile, List<String> roles) {
        return overrideGateways()
                .of(
                        of(Optional.of(profile.name())),
                        ConnectionOverride.NONE.withRoles(roles).withQuotaKey(ProductInfo.NAME));
    }

    public synchronized LoginVerifier logins() {
        if (logins == null) {
            logins = new LoginVerifier(this, threads);
        }
        return logins;
    }

    synchronized OverrideGateways overrideGateways() {
        if (overrideGateways == null) {
            overrideGateways = new OverrideGateways(threads, System::nanoTime);
        }
        return overrideGateways;
    }

    /** The gateway of the named profile, or of {@code default}, for the server's own checks. */
    public Gateway of(Optional<String> profileName) {
        Profile profile = config.profile(profileName.orElse(null));
        return gateways.computeIfAbsent(profile.name(), name -> new Gateway(profile, trust, threads, boundaries));
    }

    /** Cancels the calls in flight, and gives them a moment to stop their queries. */
    @Override
    public void close() {
        gateways.values().forEach(Gateway::cancelAll);
        Deadline grace = Deadline.after(Duration.ofSeconds(1), "shutdown", new Cancellation());
        gateways.values().forEach(gateway -> gateway.queue().awaitEmpty(grace));
        threads.close();
        gateways.values().forEach(Gateway::close);
    }
}
