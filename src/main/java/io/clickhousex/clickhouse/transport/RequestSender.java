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
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/** Sends requests as one login: reads as often as is safe, writes once, and stops what it abandons. */
public final class RequestSender {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);

    public static final Duration PING_TIME = Duration.ofSeconds(1);
    private static final Duration USUAL_SILENCE = Duration.ofSeconds(2);

    static final int STALE_RETRIES = 2;

    private final DriverClients clients;
    private final Dsn dsn;
    private final SharedThreads threads;
    private final ConnectionFailure.Wording wording;
    private final QueryKiller killer = new QueryKiller(this);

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
        return cancelled ? stopped : new ReadTimeout(stopped);
    }

    /** A slow query and a service that is waking are both silent, but only the service leaves a ping unanswered too. */
    private void awaitWaking(Deadline deadline, long sentNanos) {
        WakeWait wake = deadline.wake();
        wake.suspect(sentNanos);
        if (!isAnswering()) {
            wake.announce();
            if (!answersBy(deadline)) {
                return;
            }
        }
        wake.answered();
    }

    /** Returns when the headers have arrived. */
    private void send(QueryExchange exchange, Deadline deadline) {
        long sent = System.nanoTime();
        long silence = Math.min(USUAL_SILENCE.toNanos(), deadline.remaining().toNanos() / 2);
        Optional<Future<?>> watch = deadline.wake().isWorthAsking()
                ? Optional.of(threads.timer()
                        .schedule(
                                () -> threads.background().execute(() -> awaitWaking(deadline, sent)),
                                silence,
                                TimeUnit.NANOSECONDS))
                : Optional.empty();
        try {
            exchange.send(threads.timer());
            deadline.wake().answered();
        } finally {
            watch.ifPresent(pending -> pending.cancel(false));
        }
    }

    private boolean isAnswering() {
        return answersBy(Deadline.after(PING_TIME, "ping", new Cancellation()));
    }

    private boolean answersBy(Deadline deadline) {
        QueryRequest ping = new QueryRequest(Guard.internal("SELECT 1", Map.of()), Map.of(), "Null");
        try {
            aside(ping, false, deadline, QueryExchange::drain);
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
        return killer.kill(exchange);
    }

    public static String stillRunning(QueryExchange exchange) {
        return "The query may still be running, as it could not be stopped. Its id is " + exchange.id() + ".";
    }

    private <T> T perform(QueryExchange exchange, Deadline deadline, QueryExchange.Reader<T> reader) {
        deadline.witness().sending(exchange.request().statement(), exchange.id());
        try (exchange) {
            send(exchange, deadline);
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
            threads.background().execute(() -> killer.kill(exchange));
        } catch (RejectedExecutionException shuttingDown) {
            killer.kill(exchange);
        }
    }

    /** Sends a request of ours once. A balancer that goes by connection may send it elsewhere if the connection is new. */
    <T> T aside(QueryRequest request, boolean newConnection, Deadline deadline, QueryExchange.Reader<T> reader) {
        return perform(
                new QueryExchange(newConnection ? clients.writer() : clients.reader(), dsn, request, deadline),
                deadline,
                reader);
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
