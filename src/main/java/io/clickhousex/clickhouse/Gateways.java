package io.clickhousex.clickhouse;

import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** One gateway a profile, each made on first use. */
public final class Gateways implements AutoCloseable {
    private final Config config;
    private final Workers workers = Workers.start();
    private final Map<String, Gateway> gateways = new ConcurrentHashMap<>();

    public Gateways(Config config) {
        this.config = config;
    }

    public List<Profile> profiles() {
        return config.profiles();
    }

    /** The gateway of the named profile, or of {@code default}. */
    public Gateway of(Optional<String> profileName) {
        Profile profile = config.profile(profileName.orElse(null));
        return gateways.computeIfAbsent(profile.name(), name -> new Gateway(profile, workers));
    }

    @Override
    public void close() {
        gateways.values().forEach(Gateway::cancelConnecting);
        workers.close();
        gateways.values().forEach(Gateway::close);
    }
}
