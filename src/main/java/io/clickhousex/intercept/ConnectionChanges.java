package io.clickhousex.intercept;

import io.clickhousex.core.ClaimedLogin;
import io.clickhousex.core.ConnectionOverride;
import io.clickhousex.plugin.Connection;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What one interceptor sets, on top of those before it. A blank value throws, since it would mean the default. */
final class ConnectionChanges implements Connection {
    private Optional<String> address;
    private Optional<ClaimedLogin> login;
    private Optional<String> database;
    private List<String> roles;
    private Optional<Duration> connectTimeout;
    private Optional<Duration> timeout;
    private final Map<String, String> settings;
    private boolean sealed;

    ConnectionChanges(ConnectionOverride earlier) {
        address = earlier.address();
        login = earlier.login();
        database = earlier.database();
        roles = earlier.roles();
        connectTimeout = earlier.connectTimeout();
        timeout = earlier.timeout();
        settings = new HashMap<>(earlier.settings());
    }

    synchronized ConnectionOverride seal() {
        sealed = true;
        return new ConnectionOverride(address, login, database, roles, connectTimeout, timeout, settings);
    }

    @Override
    public Connection host(String given) {
        return change(() -> address = Optional.of(filled("host", given)));
    }

    @Override
    public Connection login(String user, String password) {
        require(password != null, "The password is null");
        return change(() -> login = Optional.of(new ClaimedLogin(filled("user", user), password)));
    }

    @Override
    public Connection database(String name) {
        return change(() -> database = Optional.of(filled("database", name)));
    }

    @Override
    public Connection roles(String... names) {
        require(names.length > 0, "No role is given");
        return change(() -> roles =
                List.of(names).stream().map(name -> filled("role", name)).toList());
    }

    @Override
    public Connection connectTimeout(Duration time) {
        return change(() -> connectTimeout = Optional.of(positive(time)));
    }

    @Override
    public Connection timeout(Duration time) {
        return change(() -> timeout = Optional.of(positive(time)));
    }

    @Override
    public Connection setting(String name, String value) {
        require(value != null, "The setting's value is null");
        return change(() -> settings.put(filled("setting", name), value));
    }

    private synchronized Connection change(Runnable change) {
        if (sealed) {
            throw new IllegalStateException("The request has already proceeded. Change its connection before that.");
        }
        change.run();
        return this;
    }

    private static String filled(String what, String value) {
        require(value != null && !value.isBlank(), "The " + what + " is null or blank");
        return value;
    }

    private static Duration positive(Duration time) {
        require(time.toMillis() > 0, "A timeout must be a millisecond or more");
        return time;
    }

    private static void require(boolean holds, String fault) {
        if (!holds) {
            throw new IllegalArgumentException(fault);
        }
    }
}
