package io.clickhousex.plugin;

import java.time.Duration;

/**
 * Overrides for whichever profile the request uses. What is not set stays as the profile has it, and the last value
 * wins. Each method returns this object, and throws {@link IllegalStateException} once the request has proceeded. The
 * server implements this, and may add methods.
 */
public interface Connection {
    /** Takes {@code host} or {@code host:port}. The profile's login goes there, unless you also set one. */
    Connection host(String address);

    Connection login(String user, String password);

    /** The default database, which confines nobody: grants do. */
    Connection database(String name);

    /** At least one, in place of the DSN's. */
    Connection roles(String... names);

    Connection connectTimeout(Duration time);

    /** In place of the profile's query, snapshot and write timeouts, in whole seconds and up to their ceilings. */
    Connection timeout(Duration time);

    /** A ClickHouse setting. One that the server controls, such as {@code readonly}, fails the call. */
    Connection setting(String name, String value);
}
