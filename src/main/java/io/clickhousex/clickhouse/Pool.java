package io.clickhousex.clickhouse;

import io.clickhousex.clickhouse.tls.SystemTrust;
import io.clickhousex.config.Dsn;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The clients of one server, for all the logins on it. */
final class Pool {
    private final SystemTrust trust;
    private @Nullable Clients clients;
    private int connecting;
    private boolean hasWorked;

    Pool(SystemTrust trust) {
        this.trust = trust;
    }

    /** Clients are kept only once they have worked, so that a mended certificate file needs no restart. */
    Session connect(Dsn dsn, Function<Clients, Session> logIn) {
        Clients lent = lend(dsn);
        boolean worked = false;
        try {
            Session session = logIn.apply(lent);
            worked = true;
            return session;
        } finally {
            settle(worked);
        }
    }

    /** Another pool, for another server. */
    Pool fresh() {
        return new Pool(trust);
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

    private synchronized Clients lend(Dsn dsn) {
        if (clients == null) {
            clients = new Clients(dsn, trust);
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
