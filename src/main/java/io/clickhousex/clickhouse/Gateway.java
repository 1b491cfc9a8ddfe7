package io.clickhousex.clickhouse;

import io.clickhousex.clickhouse.login.LoginProbe;
import io.clickhousex.clickhouse.login.SettingsPlan;
import io.clickhousex.clickhouse.tls.SystemTrust;
import io.clickhousex.clickhouse.transport.ConnectionFailure;
import io.clickhousex.clickhouse.transport.Deadline;
import io.clickhousex.clickhouse.transport.RequestSender;
import io.clickhousex.clickhouse.transport.SharedThreads;
import io.clickhousex.clickhouse.transport.WakeWait;
import io.clickhousex.config.Profile;
import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.config.setting.Setting;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Cancellation;
import io.clickhousex.core.ConnectionOverride;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.Guard;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The only way to one profile's server. It connects on first use, and learns once what the login may do. */
public final class Gateway {
    private final Profile profile;
    private final SharedThreads threads;
    private final ServerClients clients;
    private final CallQueue queue;
    private final Supplier<RoleBoundary> boundaries;
    private final Cancellation closing;
    private final Map<Class<?>, Object> features;
    private final CatalogCache cache = new CatalogCache(System::nanoTime);
    private final @Nullable LocalEngine engine;
    private @Nullable Attempt attempt;

    private record Attempt(CompletableFuture<LoginSession> session, Deadline deadline) {}

    Gateway(Profile profile, SystemTrust trust, SharedThreads threads, Supplier<RoleBoundary> boundaries) {
        this.boundaries = boundaries;
        this.profile = profile;
        this.threads = threads;
        clients = new ServerClients(trust);
        queue = new CallQueue(profile.get(ProfileSettings.MAX_CONCURRENT_QUERIES));
        closing = new Cancellation();
        features = new ConcurrentHashMap<>();
        engine = profile.isEmbedded() ? new LocalEngine(profile, trust, threads) : null;
    }

    /** A gateway with a login and a cache of its own. It shares the queue, and the sockets if it can. */
    Gateway(Gateway usual, ConnectionOverride override) {
        profile = usual.profile.with(override);
        threads = usual.threads;
        clients = needsOwnClients(override) ? usual.clients.fresh() : usual.clients;
        queue = usual.queue;
        boundaries = usual.boundaries;
        closing = usual.closing;
        features = usual.features;
        engine = usual.engine;
    }

    public Profile profile() {
        return profile;
    }

    /** Starts the clock of one call. Nothing is sent until it is used. Every tool passes here, so this is where {@code free_sql} refuses. */
    public GatewayCall begin(CallContext call, Setting<Integer> timeout, Optional<String> database) {
        if (!profile.allowsFreeSql()) {
            throw new UserException("Profile '" + profile.name()
                    + "' has free_sql=false, so it offers only its saved queries and its context.");
        }
        return open(call, timeout, database);
    }

    /** The same on any profile, for SQL that its operator has vetted, and of which the caller chooses only values. */
    public GatewayCall beginVetted(CallContext call) {
        return open(call, ProfileSettings.QUERY_TIMEOUT, Optional.empty());
    }

    /** Gives every call on this profile a feature of a higher package, such as a further check. */
    public <T> void attach(Class<T> role, T feature) {
        features.put(role, feature);
    }

    <T> Optional<T> attached(Class<T> role) {
        return Optional.ofNullable(features.get(role)).map(role::cast);
    }

    private GatewayCall open(CallContext call, Setting<Integer> timeout, Optional<String> database) {
        boolean isOverridden = profile.logsInAsCaller()
                || profile.mapsRoles()
                || !call.connection().isEmpty();
        if (isOverridden && profile.override().isEmpty()) {
            throw new IllegalStateException("A call's gateway comes from Gateways.of(profile, call)");
        }
        call.audit().used(profile.name());
        if (engine != null) {
            engine.await(call);
            engine.lostTables().filter(notice -> engine.isLossUntold()).ifPresent(call.audit()::warn);
        }
        return new GatewayCall(
                        this,
                        deadline(timeout, call),
                        database,
                        call,
                        profile.mapsRoles() ? boundaries.get() : RoleBoundary.NONE)
                .reportingProgress();
    }

    /** The login's {@code max_query_size}, for a write whose own clock has not started. */
    public long maxQueryBytes(CallContext call) {
        try (GatewayCall gatewayCall = begin(call, ProfileSettings.QUERY_TIMEOUT, Optional.empty())) {
            return gatewayCall.maxQueryBytes();
        }
    }

    /** Makes the first call quicker. It sends nothing, since even a connection wakes an idle service, which is billed. */
    public void warmUp() {
        if (engine == null) {
            threads.background().execute(() -> ClientRehearsal.run(profile, clients, threads));
        }
    }

    Optional<String> lostTables() {
        return engine == null ? Optional.empty() : engine.lostTables();
    }

    SharedThreads threads() {
        return threads;
    }

    Path engineFolder(Deadline deadline) {
        return Objects.requireNonNull(engine).folder(deadline);
    }

    CatalogCache cache() {
        return cache;
    }

    /** Throws a {@link UserException} unless the server answers in time. It skips the queue: busy is not down. */
    public void ping(Duration patience) {
        try {
            logIn(Deadline.after(patience, "the health check", closing));
        } catch (ConnectionFailure failure) {
            // Where callers bring the logins, the DSN need not have one, and a refusal is an answer.
            if (failure.kind() != ConnectionFailure.Kind.REJECTED || !profile.logsInAsCaller()) {
                throw failure;
            }
        }
    }

    /** Throws a {@link UserException} unless the server accepts the login now. */
    void logIn(Deadline deadline) {
        LoginSession session = session(deadline);
        try {
            session.text(Guard.internal("SELECT 1", Map.of()), Optional.empty(), deadline);
        } catch (UserException failure) {
            // The password or the login's settings may have changed.
            forget(session);
            throw failure;
        }
    }

    synchronized boolean isLoggedIn() {
        return attempt != null
                && attempt.session().isDone()
                && !attempt.session().isCompletedExceptionally();
    }

    CallQueue queue() {
        return queue;
    }

    LoginSession session(Deadline deadline) {
        // A little short of the caller's, so that the caller hears why the server did not answer.
        long end = deadline.endNanos() - Duration.ofMillis(100).toNanos();
        Deadline own = new Deadline(closing, end, deadline.limit(), (statement, id) -> {}, deadline.wake());
        while (true) {
            Attempt joined = connecting(own);
            if (!awaitWaking(joined.session(), deadline)) {
                throw unanswered(deadline);
            }
            try {
                return joined.session().join();
            } catch (CompletionException e) {
                boolean anotherCallRanOut = joined.deadline().isOver() && !own.isOver();
                if (!anotherCallRanOut) {
                    throw e.getCause() instanceof UserException failure ? failure : e;
                }
            }
        }
    }

    /** The probe of a login is quick, so a server that leaves it unanswered is taken to be waking. */
    private static boolean awaitWaking(CompletableFuture<LoginSession> session, Deadline deadline) {
        if (!session.isDone()) {
            deadline.wake().suspect(System.nanoTime());
            if (!Deadline.after(RequestSender.PING_TIME, "ping", deadline.cancellation())
                    .awaitDone(session)) {
                deadline.wake().announce();
            }
            if (deadline.awaitDone(session) && !session.isCompletedExceptionally()) {
                deadline.wake().answered();
            }
        }
        return session.isDone();
    }

    /** The next call reads the password and asks the server again. */
    synchronized void forget(LoginSession outdated) {
        if (attempt != null
                && !attempt.session().isCompletedExceptionally()
                && outdated.equals(attempt.session().getNow(null))) {
            attempt = null;
        }
    }

    void cancelAll() {
        closing.cancel();
        queue.cancelAll();
    }

    void close() {
        if (engine != null) {
            engine.close();
        }
        clients.close();
    }

    /** Calls in flight keep their sockets. */
    void retire() {
        if (needsOwnClients(profile.override())) {
            clients.dropIdle();
        }
    }

    private static boolean needsOwnClients(ConnectionOverride override) {
        return override.address().isPresent() || override.connectTimeout().isPresent();
    }

    /** Calls that arrive together share one attempt. A failed one is not kept. */
    private synchronized Attempt connecting(Deadline deadline) {
        if (closing.isCancelled()) {
            throw new UserException("The server is shutting down.");
        }
        if (attempt == null
                || attempt.session().isCompletedExceptionally()
                || (engine != null && engine.hasLeft(attempt.session()))) {
            attempt =
                    new Attempt(CompletableFuture.supplyAsync(() -> connect(deadline), threads.background()), deadline);
        }
        return attempt;
    }

    private LoginSession connect(Deadline deadline) {
        if (engine != null) {
            return engine.connect(profile, deadline);
        }
        Dsn dsn = profile.dsn();
        try {
            return clients.connect(dsn, driverClients -> {
                RequestSender sender = new RequestSender(profile, dsn, driverClients, threads);
                return new LoginSession(sender, new SettingsPlan(LoginProbe.ask(sender, dsn, deadline), dsn));
            });
        } catch (ConnectionFailure worded) {
            throw worded;
        } catch (UserException failure) {
            throw deadline.isOver()
                    ? unanswered(deadline)
                    : failure.after("Profile '" + profile.name() + "' cannot connect.");
        }
    }

    private UserException unanswered(Deadline deadline) {
        return new UserException(
                deadline.cause() + " Profile '" + profile.name()
                        + "' did not answer, and nothing was run. Try again later; if it has never answered, check its address.");
    }

    Deadline deadline(Setting<Integer> timeout, CallContext call) {
        Duration time = profile.timeout(timeout);
        Deadline deadline = Deadline.after(time, timeout.key(), call.cancellation());
        return engine != null
                ? deadline
                : deadline.allowing(new WakeWait(
                        Duration.ofSeconds(profile.get(ProfileSettings.WAKE_TIMEOUT)), time, call.progress()));
    }
}
