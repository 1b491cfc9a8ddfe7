package io.clickhousex.clickhouse;

import io.clickhousex.clickhouse.login.LoginSettings;
import io.clickhousex.clickhouse.login.RequestedSettings;
import io.clickhousex.clickhouse.login.ScanEnforcement;
import io.clickhousex.clickhouse.rows.ByteSink;
import io.clickhousex.clickhouse.rows.ParquetOutcome;
import io.clickhousex.clickhouse.rows.ReadOutcome;
import io.clickhousex.clickhouse.rows.RowSink;
import io.clickhousex.clickhouse.transport.ConnectionFailure;
import io.clickhousex.clickhouse.transport.Deadline;
import io.clickhousex.clickhouse.transport.ErrorCodes;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.config.Profile;
import io.clickhousex.config.dsn.EmbeddedDsn;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.RemoteCaller;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.Statement;
import io.clickhousex.sql.WriteStatement;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One call's use of a gateway. Its statements share one deadline, one default database and one place in the queue. */
public final class GatewayCall implements AutoCloseable {

    private final Gateway gateway;
    private final Deadline deadline;
    private final Optional<String> database;
    private final CallContext call;
    private final RoleBoundary boundary;
    private @Nullable Statement askedFor;
    private CallQueue.@Nullable Place place;
    private boolean borrowsPlace;
    private @Nullable CatalogCache ownCache;
    private @Nullable ProgressTrigger progress;

    GatewayCall(
            Gateway gateway, Deadline deadline, Optional<String> database, CallContext call, RoleBoundary boundary) {
        this.boundary = boundary;
        this.call = call;
        this.gateway = gateway;
        this.deadline = deadline.witnessedBy(this::sending);
        this.database = database;
    }

    /** For the call itself, and not for the checks within it. */
    GatewayCall reportingProgress() {
        progress = call.isWatched() ? new ProgressTrigger(gateway, call.progress()) : null;
        return this;
    }

    private void sending(Statement statement, String queryId) {
        call.audit().sent(queryId, statement.equals(askedFor));
        if (progress != null) {
            progress.sending(queryId);
        }
    }

    public Profile profile() {
        return gateway.profile();
    }

    public LoginSettings login() {
        return gateway.session(deadline).plan().login();
    }

    /** The value in force of a setting that {@link SettingsPlan} looks at. */
    public String setting(String name) {
        return gateway.session(deadline).plan().value(name);
    }

    /** The call's own default database, if it named one. */
    public Optional<String> database() {
        return database;
    }

    public CallContext call() {
        return call;
    }

    /** See {@link Gateway#attach}. */
    public <T> Optional<T> attached(Class<T> role) {
        return gateway.attached(role);
    }

    public CatalogCache cache() {
        return ownCache == null ? gateway.cache() : ownCache;
    }

    /** From now on this call learns the catalogue anew, and keeps what it learns to itself. */
    public void distrustCache() {
        ownCache = new CatalogCache(System::nanoTime);
    }

    /** This call with less time, for work that the caller could do without. Close it before this one. */
    public GatewayCall within(Duration time) {
        return within(time, database);
    }

    /** The same with another default database. */
    public GatewayCall within(Duration time, Optional<String> database) {
        GatewayCall brief = new GatewayCall(gateway, deadline.atMost(time, "a check"), database, call, boundary);
        brief.ownCache = ownCache;
        brief.borrowsPlace = place != null || borrowsPlace;
        return brief;
    }

    /** Throws a {@link UserException} once the call is cancelled or its time is up. */
    public void requireTime() {
        deadline.check();
    }

    /** A brief look with a clock of its own, which neither this call's deadline nor a waking server moves. Close it before this one. */
    public GatewayCall forExactly(Duration time) {
        GatewayCall later = new GatewayCall(
                gateway, Deadline.after(time, "a check", call.cancellation()), database, call, boundary);
        later.skipQueue();
        return later;
    }

    /** For a look at the catalogue, which should not wait behind long queries. */
    public void skipQueue() {
        borrowsPlace = true;
    }

    /** Streams at most {@code maxRows} rows to the sink. After an error, what the sink took is worth nothing. */
    public ReadOutcome read(ReadStatement statement, long maxRows, RowSink sink) {
        askedFor = statement;
        ReadOutcome outcome = readAside(statement, maxRows, sink);
        call.audit().counted(outcome.rows());
        return outcome;
    }

    /** As {@link #read}, for a query of ours that the caller did not ask for. */
    public ReadOutcome readAside(ReadStatement statement, long maxRows, RowSink sink) {
        return relearning(statement, session -> session.read(statement, database, deadline, maxRows, sink), true);
    }

    /** Whether the login may have the engine hold the statement to its scan limit. */
    public boolean canEnforceScanLimit(ReadStatement statement) {
        return !ScanEnforcement.of(statement, gateway.session(deadline).plan())
                .settings()
                .isEmpty();
    }

    /** What this login makes of the statement's own settings. Throws if it may not apply one that decides the result. */
    public RequestedSettings requestedBy(ReadStatement statement) {
        return gateway.session(deadline).plan().of(statement).requested();
    }

    /** Streams the whole result in the engine's own Parquet. */
    public ParquetOutcome parquet(ReadStatement statement, ByteSink sink) {
        askedFor = statement;
        ParquetOutcome outcome =
                relearning(statement, session -> session.parquet(statement, database, deadline, sink), true);
        call.audit().counted(outcome.rows());
        return outcome;
    }

    /** Streams the whole result in the format Native, and returns the notes on it. Throws if a limit has cut it. */
    public List<String> whole(ReadStatement statement, ByteSink sink) {
        return relearning(statement, session -> session.whole(statement, database, deadline, sink), true);
    }

    /** The whole result as text, with NULL as the empty string. For queries of ours whose size is known. */
    public List<List<String>> rows(ReadStatement statement) {
        return relearning(statement, session -> session.rows(statement, database, deadline), true);
    }

    /** The same as lines, which suits {@code EXPLAIN}. */
    public String text(ReadStatement statement) {
        return relearning(statement, session -> session.text(statement, database, deadline), true);
    }

    /** For a read that has no result, and leaves something in its server session. */
    public void declare(ReadStatement statement) {
        relearning(statement, session -> session.declare(statement, database, deadline), true);
    }

    /** Streams every line of an {@code EXPLAIN} that we read ourselves, and that the caller is not shown. */
    public void readPlan(ReadStatement explain, RowSink sink) {
        relearning(explain, session -> session.readPlan(explain, database, deadline, sink), true);
    }

    /** Sends the statement at most once. */
    public WriteOutcome write(WriteStatement statement) {
        return once(statement, session -> session.write(statement, database, deadline));
    }

    /** The same, and streams its rows if it has any. A statement with more than {@code maxRows} is stopped there. */
    public WriteOutcome write(WriteStatement statement, long maxRows, RowSink sink) {
        return once(statement, session -> session.write(statement, database, deadline, maxRows, sink));
    }

    private WriteOutcome once(WriteStatement statement, Function<LoginSession, WriteOutcome> write) {
        call.requester().checkMayWrite();
        if (!profile().get(ProfileSettings.ALLOW_WRITE)) {
            throw new UserException("Profile '" + profile().name() + "' is read-only. Use a profile with allow_write.");
        }
        LoginSession known = gateway.session(deadline);
        if (!known.sender().logsInAs(profile().dsn())) {
            // password_file has changed, and a write gets no second try.
            gateway.forget(known);
        }
        try {
            askedFor = statement;
            WriteOutcome outcome = relearning(statement, write, false);
            call.audit().counted(outcome.returned().map(ReadOutcome::rows).orElse(outcome.rows()));
            return outcome;
        } catch (QueryFailure failure) {
            throw StuckMutation.explain(failure, statement, this);
        } finally {
            // A write that failed may have run in part.
            gateway.cache().clear();
        }
    }

    public long maxQueryBytes() {
        return gateway.session(deadline).plan().limits().maxQueryBytes();
    }

    /** The private folder of an embedded profile's engine, which is removed with the engine. */
    public Path engineFolder() {
        return gateway.engineFolder(deadline);
    }

    public Optional<EmbeddedDsn> embedded() {
        return profile().isEmbedded() ? profile().dsn().embedded() : Optional.empty();
    }

    @Override
    public void close() {
        if (progress != null) {
            progress.end();
        }
        if (place != null) {
            place.leave();
            place = null;
        }
    }

    /** The caller, now that the server has accepted the login. A host that a plugin chose may be the first to do so. */
    private RemoteCaller loggedIn() {
        RemoteCaller known = call.requester().caller();
        Optional<RemoteCaller.Account> own = profile()
                .override()
                .login()
                .filter(login -> call.connection().login().isEmpty())
                .map(login -> new RemoteCaller.Account(profile().name(), login.user()));
        own.ifPresent(account -> call.audit().loggedIn(account.user()));
        return new RemoteCaller(known.subject(), known.account().or(() -> own));
    }

    /** An administrator may change a login at any time. A read is tried again if what we then learn differs. */
    private <T> T relearning(Statement statement, Function<LoginSession, T> work, boolean repeatable) {
        LoginSession session = gateway.session(deadline);
        if (place == null && !borrowsPlace) {
            place = gateway.queue().enter(deadline, Optional.of(loggedIn()).filter(RemoteCaller::isNamed));
        }
        GatewayCall unchecked = new GatewayCall(gateway, deadline, database, call, RoleBoundary.NONE);
        unchecked.skipQueue();
        boundary.check(unchecked, statement);
        try {
            return work.apply(session);
        } catch (QueryFailure failure) {
            if (failure.code() == ErrorCodes.UNKNOWN_TABLE || failure.code() == ErrorCodes.UNKNOWN_DATABASE) {
                gateway.lostTables().ifPresent(call.audit()::warn);
            }
            if (!failure.blamesSettings()) {
                throw failure;
            }
            gateway.forget(session);
            if (!repeatable
                    || gateway.session(deadline)
                            .plan()
                            .login()
                            .equals(session.plan().login())) {
                throw failure;
            }
        } catch (ConnectionFailure failure) {
            if (failure.kind() != ConnectionFailure.Kind.REJECTED) {
                throw failure;
            }
            // password_file may hold a newer password.
            gateway.forget(session);
            if (!repeatable) {
                throw failure;
            }
        }
        return work.apply(gateway.session(deadline));
    }
}
