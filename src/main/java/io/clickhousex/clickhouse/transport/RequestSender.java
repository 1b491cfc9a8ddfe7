package io.clickhousex.clickhouse.transport;

import com.clickhouse.client.api.ClickHouseException;
import com.clickhouse.client.api.ServerException;
import io.clickhousex.clickhouse.rows.TsvReader;
import io.clickhousex.clickhouse.transport.ConnectionFailure.Kind;
import io.clickhousex.config.Profile;
import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.core.Cancellation;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.KillStatement;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.RejectedExecutionException;

/** Sends requests as one login: reads as often as is safe, writes once, and stops what it abandons. */
public final class RequestSender {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);
    private static final Duration KILL_TIME = Duration.ofMillis(1_500);
    private static final Duration PING_TIME = Duration.ofSeconds(1);
    private static final int KILL_ATTEMPTS = 3;
    private static final int STALE_RETRIES = 2;

    private final DriverClients clients;
    private final Dsn dsn;
    private final SharedThreads threads;
    private final ConnectionFailure.Wording wording;

    public RequestSender(Profile profile, Dsn dsn, DriverClients clients, SharedThreads threads) {
        this.clients = clients;
        this.dsn = dsn;
        this.threads = threads;
        wording = new ConnectionFailure.Wording(profile, dsn);
    }

    public SharedThreads threads() {
        return threads;
    }

    public boolean logsInAs(Dsn current) {
        return dsn.embedded().isPresent() || dsn.password().equals(current.password());
    }

    public boolean sendsBy(DriverClients others) {
        return clients.equals(others);
    }

    /** The reader starts afresh on each try. */
    public <T> T read(QueryRequest request, Deadline deadline, QueryExchange.Reader<T> reader) {
        int staleAllowed = STALE_RETRIES;
        Duration pause = FIRST_PAUSE;
        while (true) {
            deadline.check();
            QueryExchange exchange = new QueryExchange(clients.reader(), dsn, request, deadline);
            try {
                return perform(exchange, deadline, reader);
            } catch (ConnectionFailure failure) {
                if (failure.kind() == Kind.UNSENT || failure.kind() == Kind.REJECTED) {
                    throw failure;
                }
                killInBackground(exchange);
                if (failure.kind() == Kind.UNAVAILABLE && deadline.pause(pause)) {
                    pause = pause.compareTo(LONGEST_PAUSE) < 0 ? pause.multipliedBy(2) : pause;
                } else if (failure.kind() != Kind.DROPPED || staleAllowed-- == 0) {
                    throw failure;
                }
            } catch (Overdue overdue) {
                throw overdueRead(overdue, exchange, deadline);
            } catch (QueryFailure failure) {
                if (failure.mayBeLastRow()) {
                    return read(request.waitingForEnd(), deadline, reader);
                }
                throw failure;
            } catch (RuntimeException | Error sinkFailed) {
                stop(exchange);
                throw sinkFailed;
            }
        }
    }

    public <T> T write(QueryRequest request, Deadline deadline, QueryExchange.Reader<T> reader) {
        deadline.check();
        QueryExchange exchange = new QueryExchange(clients.writer(), dsn, request, deadline);
        WriteFailures failures = new WriteFailures(exchange, dsn.embedded().isPresent());
        try {
            return perform(exchange, deadline, reader);
        } catch (ConnectionFailure failure) {
            boolean unsent = failure.kind() == Kind.UNSENT || failure.kind() == Kind.REJECTED;
            throw unsent ? failure : failures.unknownOutcome(failure.fault());
        } catch (Overdue overdue) {
            throw failures.unknownOutcome(
                    stop(exchange) ? overdue.reason : overdue.reason.before("It may still be running."));
        } catch (QueryFailure failure) {
            throw failures.of(failure);
        }
    }

    /** A server that is frozen times out just as a slow query does, but then a narrower one would not help. */
    private UserException overdueRead(Overdue overdue, QueryExchange exchange, Deadline deadline) {
        boolean cancelled = deadline.cancellation().isCancelled();
        if (!cancelled && !exchange.wasAnswered() && !isAnswering()) {
            killInBackground(exchange);
            return wording.notAnswering(deadline);
        }
        UserException stopped = stop(exchange) ? overdue.reason : overdue.reason.before(stillRunning(exchange));
        return cancelled ? stopped : stopped.before("Narrow the query, or aggregate.");
    }

    private boolean isAnswering() {
        Deadline deadline = Deadline.after(PING_TIME, "ping", new Cancellation());
        QueryRequest ping = new QueryRequest(Guard.internal("SELECT 1", Map.of()), Map.of(), "Null");
        try {
            perform(new QueryExchange(clients.reader(), dsn, ping, deadline), deadline, QueryExchange::drain);
            return true;
        } catch (UserException failure) {
            return !(failure instanceof Overdue);
        }
    }

    /** Ends the query on the server, and returns whether the login had a means to. */
    public boolean stop(QueryExchange exchange) {
        exchange.close();
        if (exchange.isFinished()) {
            return true;
        }
        if (exchange.request().stopsOnClose()) {
            // A proxy may hide the closed connection from the server.
            killInBackground(exchange);
            return true;
        }
        return kill(exchange);
    }

    public static String stillRunning(QueryExchange exchange) {
        return "The query may still be running, as it could not be stopped. Its id is " + exchange.id() + ".";
    }

    private <T> T perform(QueryExchange exchange, Deadline deadline, QueryExchange.Reader<T> reader) {
        deadline.witness().sending(exchange.request().statement(), exchange.id());
        try (exchange) {
            exchange.send(threads.timer());
            if (exchange.header("X-ClickHouse-Query-Id").isEmpty()
                    && exchange.header("X-ClickHouse-Summary").isEmpty()) {
                throw wording.foreign();
            }
            return readOrFindError(exchange, reader);
        } catch (ServerException answer) {
            throw answer.getCode() == 0 ? wording.of(answer) : serverFailure(answer, deadline);
        } catch (IOException | ClickHouseException thrown) {
            if (exchange.aborted().isPresent() || (exchange.wasAnswered() && deadline.isOver())) {
                boolean silence = exchange.aborted().equals(Optional.of(QueryExchange.Abort.SILENCE));
                throw new Overdue(silence ? wording.silent() : new UserException(deadline.cause()));
            }
            ConnectionFailure failure = exchange.wasAnswered() ? wording.brokenOff() : wording.of(thrown);
            if (failure.kind() == Kind.DROPPED) {
                clients.dropIdle();
            }
            throw failure;
        }
    }

    private static <T> T readOrFindError(QueryExchange exchange, QueryExchange.Reader<T> reader) throws IOException {
        try {
            return reader.read(exchange);
        } catch (UserException failure) {
            throw failure;
        } catch (TsvReader.Malformed | RuntimeException unreadable) {
            // A sink that parses cells fails on an error's text before the reader does.
            exchange.body().seekError();
            throw unreadable;
        }
    }

    private UserException serverFailure(ServerException answer, Deadline deadline) {
        QueryFailure failure = QueryFailure.of(String.valueOf(answer.getMessage()));
        if (failure.rejectsLogin()) {
            return wording.rejected();
        }
        return failure.code() == ErrorCodes.TIMEOUT_EXCEEDED && deadline.isOver()
                ? new Overdue(new UserException(deadline.cause()))
                : failure;
    }

    private void killInBackground(QueryExchange exchange) {
        try {
            threads.background().execute(() -> kill(exchange));
        } catch (RejectedExecutionException shuttingDown) {
            kill(exchange);
        }
    }

    /** A query that has not answered and is not found may start later, or run on another replica. */
    private boolean kill(QueryExchange victim) {
        Deadline deadline = Deadline.after(KILL_TIME, "KILL QUERY", new Cancellation());
        QueryRequest request = new QueryRequest(new KillStatement(victim.id()), Map.of(), "TabSeparated");
        int staleAllowed = STALE_RETRIES;
        for (int attempt = 1; ; attempt++) {
            try {
                long listed = perform(
                        new QueryExchange(clients.reader(), dsn, request, deadline), deadline, QueryExchange::drain);
                if (listed > 0 || victim.wasAnswered()) {
                    return true;
                }
                if (attempt >= KILL_ATTEMPTS || !deadline.pause(FIRST_PAUSE)) {
                    return false;
                }
            } catch (UserException failure) {
                if (!(failure instanceof ConnectionFailure fault && fault.kind() == Kind.DROPPED)
                        || staleAllowed-- == 0) {
                    return false;
                }
            }
        }
    }

    /** The exchange was broken off by us, for lack of time or of a caller. */
    private static final class Overdue extends UserException {
        final UserException reason;

        Overdue(UserException reason) {
            super(reason);
            this.reason = reason;
        }
    }
}
