package io.clickhousex.clickhouse;

import io.clickhousex.clickhouse.tls.SystemTrust;
import io.clickhousex.clickhouse.transport.DriverClients;
import io.clickhousex.config.dsn.Dsn;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The clients of one server, for all the logins on it. */
final class ServerClients {
    private final SystemTrust trust;
    private @Nullable DriverClients clients;
    private int connecting;
    private boolean hasWorked;

    ServerClients(SystemTrust trust) {
        this.trust = trust;
    }

    /** Clients are kept only once they have worked, so that a mended certificate file needs no restart. */
    LoginSession connect(Dsn dsn, Function<DriverClients, LoginSession> logIn) {
        DriverClients lent = lend(dsn);
        boolean worked = false;
        try {
            LoginSession session = logIn.apply(lent);
            worked = true;
            return session;
        } finally {
            settle(worked);
        }
    }

    /** Builds the clients ahead of the first login. Those with TLS read files, which that login should find as they then are. */
    synchronized void prepare(Dsn dsn) {
        if (clients == null) {
            DriverClients built = new DriverClients(dsn, trust);
            if (dsn.secure()) {
                built.close();
            } else {
                clients = built;
            }
        }
    }

    /** Another pool, for another server. */
    ServerClients fresh() {
        return new ServerClients(trust);
    }

    synchronized void dropIdle() {
        if (clients != null) {
            clients.dropIdle();
        }
    }

    synchronized void close() {
        if (clients != null) {
            clients.close();
            clients = null;
        }
    }

    private synchronized DriverClients lend(Dsn dsn) {
        if (clients == null) {
            clients = new DriverClients(dsn, trust);
        }
        connecting++;
        return clients;
    }

    private synchronized void settle(boolean worked) {
        hasWorked |= worked;
        if (--connecting == 0 && !hasWorked) {
            close();
        }
    }
}
