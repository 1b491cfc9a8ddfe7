package io.clickhousex.clickhouse;

import io.clickhousex.config.Dsn;
import io.clickhousex.config.Profile;
import io.clickhousex.config.ProfileSettings;
import io.clickhousex.config.Setting;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Cancellation;
import io.clickhousex.core.Failure;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** The only way to one profile's server. It connects on first use, and learns once what the login may do. */
public final class Gateway {
    private final Profile profile;
    private final Workers workers;
    private final Semaphore permits;
    private final Cancellation closing = new Cancellation();
    private volatile @Nullable Clients clients;
    private @Nullable CompletableFuture<Session> session;

    Gateway(Profile profile, Workers workers) {
        this.profile = profile;
        this.workers = workers;
        permits = new Semaphore(profile.get(ProfileSettings.MAX_CONCURRENT_QUERIES), true);
    }

    public Profile profile() {
        return profile;
    }

    /** Starts the clock of one call. Nothing is sent until the visit is used. */
    public Visit begin(CallContext call, Setting<Integer> timeout, Optional<String> database) {
        return new Visit(this, deadline(timeout, call.cancellation()), database);
    }

    /** Connects in the background. A fault is left for the first call to meet. */
    public void warmUp() {
        var unused = connecting(deadline(ProfileSettings.QUERY_TIMEOUT, closing));
    }

    Semaphore permits() {
        return permits;
    }

    Session session(Deadline deadline) {
        // A little short of the caller's, so that the caller hears why the server did not answer.
        long end = deadline.endNanos() - Duration.ofMillis(100).toNanos();
        CompletableFuture<Session> pending = connecting(new Deadline(closing, end, deadline.limit()));
        if (!pending.isDone()) {
            CountDownLatch done = new CountDownLatch(1);
            var unused = pending.whenComplete((connected, failure) -> done.countDown());
            if (!deadline.await(done::await)) {
                throw unanswered(deadline);
            }
        }
        try {
            return pending.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof Failure failure ? failure : e;
        }
    }

    /** The next call reads the password and asks the server again. */
    synchronized void forget(Session outdated) {
        if (session != null && !session.isCompletedExceptionally() && outdated.equals(session.getNow(null))) {
            session = null;
        }
    }

    void cancelConnecting() {
        closing.cancel();
    }

    void close() {
        Optional.ofNullable(clients).ifPresent(Clients::close);
    }

    /** Calls that arrive together share one attempt. A failed one is not kept. */
    private synchronized CompletableFuture<Session> connecting(Deadline deadline) {
        if (session == null || session.isCompletedExceptionally()) {
            session = CompletableFuture.supplyAsync(() -> connect(deadline), workers.background());
        }
        return session;
    }

    private Session connect(Deadline deadline) {
        Dsn dsn = profile.dsn();
        Clients pool = clients == null ? new Clients(dsn) : clients;
        clients = pool;
        Sender sender = new Sender(profile.name(), dsn, pool, workers);
        try {
            return new Session(sender, new SettingsPlan(LoginProbe.ask(sender, dsn, deadline), dsn));
        } catch (ConnectionFailure worded) {
            throw worded;
        } catch (Failure failure) {
            throw deadline.isOver()
                    ? unanswered(deadline)
                    : new Failure("Profile '" + profile.name() + "' cannot use its login. " + failure.getMessage());
        }
    }

    private Failure unanswered(Deadline deadline) {
        return new Failure(deadline.cause() + " Profile '" + profile.name()
                + "' did not answer, and nothing was run. Check its host, port and scheme, and the network.");
    }

    private Deadline deadline(Setting<Integer> timeout, Cancellation cancellation) {
        return Deadline.after(Duration.ofSeconds(profile.get(timeout)), timeout.key(), cancellation);
    }
}
