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
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One gateway a profile, each made on first use. */
public final class Gateways implements AutoCloseable {
    private final Config config;
    private final SystemTrust trust;
    private final SharedThreads threads = SharedThreads.start();
    private final Map<String, Gateway> gateways = new ConcurrentHashMap<>();
    private @Nullable OverrideGateways overrideGateways;
    private @Nullable LoginVerifier logins;

    public Gateways(Config config) {
        this(config, SystemTrust.of(Environment.ofProcess()));
    }

    public Gateways(Config config, SystemTrust trust) {
        this.config = config;
        this.trust = trust;
    }

    public List<Profile> profiles() {
        return config.profiles();
    }

    /** The gateway for a call: on its overridden connection, and with its caller's login where the profile wants that. */
    public Gateway of(Optional<String> profileName, CallContext call) {
        Gateway usual = of(profileName);
        call.audit().used(usual.profile().name());
        ConnectionOverride override = call.connection();
        if (usual.profile().logsInAsCaller() && override.login().isEmpty()) {
            override = override.withLogin(LoginHeaders.read(call.requester()));
        }
        return override.isEmpty() ? usual : overrideGateways().of(usual, override);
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
        return gateways.computeIfAbsent(profile.name(), name -> new Gateway(profile, trust, threads));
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
