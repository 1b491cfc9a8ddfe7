package io.clickhousex.core;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What one call changes of its profile's connection. What is absent stays as the profile has it.
 *
 * @param address {@code host} or {@code host:port}
 * @param roles in place of the DSN's, unless there are none
 * @param timeout in place of each of the profile's timeouts, up to its ceiling
 * @param settings ClickHouse settings, on top of the DSN's
 */
public record ConnectionOverride(
        Optional<String> address,
        Optional<ClaimedLogin> login,
        Optional<String> database,
        List<String> roles,
        Optional<Duration> connectTimeout,
        Optional<Duration> timeout,
        Map<String, String> settings) {

    public static final ConnectionOverride NONE = new ConnectionOverride(
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            List.of(),
            Optional.empty(),
            Optional.empty(),
            Map.of());

    /** Not a setting, so even a {@code readonly=1} login may send it. */
    public static final String QUOTA_KEY = "quota_key";

    public ConnectionOverride {
        roles = List.copyOf(roles);
        settings = Map.copyOf(settings);
    }

    /** Spelt out, because a record's {@code equals} is slow to link and every call asks. */
    public boolean isEmpty() {
        return address.isEmpty()
                && login.isEmpty()
                && database.isEmpty()
                && roles.isEmpty()
                && connectTimeout.isEmpty()
                && timeout.isEmpty()
                && settings.isEmpty();
    }

    public ConnectionOverride withLogin(ClaimedLogin other) {
        return new ConnectionOverride(address, Optional.of(other), database, roles, connectTimeout, timeout, settings);
    }

    public ConnectionOverride withRoles(List<String> others) {
        return new ConnectionOverride(address, login, database, others, connectTimeout, timeout, settings);
    }

    public ConnectionOverride withQuotaKey(String key) {
        Map<String, String> more = new HashMap<>(settings);
        more.put(QUOTA_KEY, key);
        return new ConnectionOverride(address, login, database, roles, connectTimeout, timeout, more);
    }

    /** Leaves out the settings, whose values may be secrets. */
    @Override
    public String toString() {
        return "ConnectionOverride[address=" + address + ", login=" + login + "]";
    }
}
