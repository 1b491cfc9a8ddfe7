package io.clickhousex.clickhouse;

import io.clickhousex.clickhouse.login.LoginProbe;
import io.clickhousex.clickhouse.login.SettingsPlan;
import io.clickhousex.clickhouse.tls.SystemTrust;
import io.clickhousex.clickhouse.transport.Deadline;
import io.clickhousex.clickhouse.transport.DriverClients;
import io.clickhousex.clickhouse.transport.RequestSender;
import io.clickhousex.clickhouse.transport.SharedThreads;
import io.clickhousex.config.Profile;
import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.config.dsn.EmbeddedDsn;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.UserException;
import io.clickhousex.embedded.ProfileEngine;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The engine of an embedded profile: started on first use, and again after it has died. */
final class LocalEngine {
    /** The first start includes a download, which no query's timeout is made for. */
    private static final Duration START_TIME = Duration.ofMinutes(30);

    private final Profile profile;
    private final SystemTrust trust;
    private final SharedThreads threads;
    private final List<Consumer<String>> listeners = new CopyOnWriteArrayList<>();
    private @Nullable CompletableFuture<Run> latest;
    private boolean closed;
    private boolean restartedEmpty;
    private boolean lossUntold;

    private record Run(ProfileEngine started, DriverClients clients) {
        boolean isAlive() {
            return started.engine().isAlive();
        }

        void close() {
            clients.close();
            started.engine().close();
        }
    }

    LocalEngine(Profile profile, SystemTrust trust, SharedThreads threads) {
        this.profile = profile;
        this.trust = trust;
        this.threads = threads;
    }

    /** A start goes on when its caller gives up, so that a slow download ends some day. */
    void await(CallContext call) {
        Consumer<String> listener = call.progress();
        listeners.add(listener);
        try {
            await(Deadline.after(START_TIME, "the embedded engine's start", call.cancellation()));
        } finally {
            listeners.remove(listener);
        }
    }

    /** Takes the database and the settings from the profile, which may be one call's own. */
    LoginSession connect(Profile caller, Deadline deadline) {
        Run run = await(deadline);
        Dsn given = caller.dsn();
        Dsn reading = given.servedAt(run.started().readerDsn());
        Dsn writing = given.servedAt(run.started().writerDsn());
        RequestSender reader = new RequestSender(caller, reading, run.clients(), threads);
        RequestSender writer = new RequestSender(caller, writing, run.clients(), threads);
        return new LoginSession(reader, writer, new SettingsPlan(LoginProbe.ask(reader, reading, deadline), reading));
    }

    Path folder(Deadline deadline) {
        return await(deadline).started().engine().folder();
    }

    /** Whether the session was made with an engine that has since died. */
    synchronized boolean hasLeft(CompletableFuture<LoginSession> made) {
        LoginSession session = result(made);
        Run run = result(latest);
        return session != null
                && (run == null || !run.isAlive() || !session.sender().sendsBy(run.clients()));
    }

    /** What to tell a caller once a temporary database has gone with its engine. */
    synchronized Optional<String> lostTables() {
        return restartedEmpty
                ? Optional.of("The embedded engine of profile '" + profile.name()
                        + "' died and restarted empty, so tables made before then are gone.")
                : Optional.empty();
    }

    /** True once after each such restart. */
    synchronized boolean isLossUntold() {
        boolean untold = lossUntold;
        lossUntold = false;
        return untold;
    }

    private static <T> @Nullable T result(@Nullable CompletableFuture<T> work) {
        return work != null && work.isDone() && !work.isCompletedExceptionally() ? work.join() : null;
    }

    synchronized void close() {
        closed = true;
        if (latest != null) {
            var unused = latest.thenAccept(Run::close);
        }
    }

    private Run await(Deadline deadline) {
        CompletableFuture<Run> run = running();
        if (!deadline.awaitDone(run)) {
            throw new UserException(deadline.cause() + " The embedded engine is still starting. Try again.");
        }
        try {
            return run.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof UserException failure ? failure : e;
        }
    }

    private synchronized CompletableFuture<Run> running() {
        if (closed) {
            throw new UserException("The server is shutting down.");
        }
        Run last = result(latest);
        if (last != null && !last.isAlive()) {
            LoggerFactory.getLogger(LocalEngine.class)
                    .warn("The embedded engine of profile '{}' has stopped; starting it again.", profile.name());
            last.close();
            latest = null;
            restartedEmpty = profile.allowsWrites()
                    && profile.dsn().embedded().orElseThrow().dataFolder().isEmpty();
            lossUntold = restartedEmpty;
        }
        if (latest == null || latest.isCompletedExceptionally()) {
            latest = CompletableFuture.supplyAsync(this::start, threads.background());
        }
        return latest;
    }

    private Run start() {
        EmbeddedDsn dsn = profile.dsn().embedded().orElseThrow();
        try {
            ProfileEngine started = ProfileEngine.start(
                    dsn,
                    profile.allowsWrites(),
                    profile.environment(),
                    message -> listeners.forEach(listener -> listener.accept(message)));
            return new Run(started, new DriverClients(Dsn.parse(started.readerDsn()), trust));
        } catch (UserException failure) {
            String fault = "Profile '" + profile.name() + "' cannot start. ";
            throw new UserException(
                    words -> fault + failure.messageIn(words),
                    words -> fault + "Ask the server's operator to run doctor.");
        }
    }
}
