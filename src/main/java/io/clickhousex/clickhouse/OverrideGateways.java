package io.clickhousex.clickhouse;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.clickhousex.clickhouse.transport.SharedThreads;
import io.clickhousex.core.ClaimedLogin;
import io.clickhousex.core.ConnectionOverride;
import java.time.Duration;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongSupplier;

/** The gateways of overridden connections. One that is dropped serves its calls to their end, and costs one probe. */
final class OverrideGateways {
    static final int MAX_GATEWAYS = 256;
    static final Duration IDLE_LIFE = Duration.ofMinutes(5);

    /** The password is part of it, so a wrong one never finds what the right one has learnt. */
    private record Key(String profile, ConnectionOverride override) {}

    private final Cache<Key, Gateway> gateways;

    OverrideGateways(SharedThreads threads, LongSupplier nanoClock) {
        gateways = CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumSize(MAX_GATEWAYS)
                .expireAfterAccess(IDLE_LIFE)
                .ticker(new Ticker() {
                    @Override
                    public long read() {
                        return nanoClock.getAsLong();
                    }
                })
                .<Key, Gateway>removalListener(
                        removed -> Objects.requireNonNull(removed.getValue()).retire())
                .build();
        threads.everyMinute(gateways::cleanUp);
    }

    Gateway of(Gateway usual, ConnectionOverride override) {
        return gateways.asMap()
                .computeIfAbsent(new Key(usual.profile().name(), override), key -> new Gateway(usual, override));
    }

    /** A host that a plugin chose, and that accepted the login when it was last tried there. */
    Optional<String> hostAccepting(ClaimedLogin login) {
        return gateways.asMap().values().stream()
                .filter(gateway -> gateway.profile().override().login().equals(Optional.of(login)))
                .filter(Gateway::isLoggedIn)
                .flatMap(gateway -> gateway.profile().override().address().stream())
                .min(Comparator.naturalOrder());
    }
}
