package io.clickhousex.clickhouse;

import com.clickhouse.client.api.ClickHouseException;
import com.clickhouse.client.api.ServerException;
import io.clickhousex.clickhouse.ConnectionFailure.Kind;
import io.clickhousex.config.Dsn;
import io.clickhousex.config.Profile;
import io.clickhousex.core.Cancellation;
import io.clickhousex.core.Failure;
import io.clickhousex.sql.KillStatement;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;

/** Sends requests as one login: reads as often as is safe, writes once, and stops what it abandons. */
final class Sender {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);
    private static final Duration KILL_TIME = Duration.ofMillis(1_500);
    private static final int KILL_ATTEMPTS = 3;
    private static final int STALE_RETRIES = 2;

    private final Clients clients;
    private final Dsn dsn;
    private final Workers workers;
    private final ConnectionFailure.Wording wording;

    Sender(Profile profile, Dsn dsn, Clients clients, Workers workers) {
        this.clients = clients;
        this.dsn = dsn;
        this.workers = workers;
        wording = new ConnectionFailure.Wording(profile, dsn);
    }

    Workers workers() {
        return workers;
    }

    boolean logsInAs(Dsn current) {
        return dsn.embedded().isPresent() || dsn.password().equals(current.password());
    }

    boolean sendsBy(Clients others) {
        return clients.equals(others);
    }

    /** Tries again only before the headers, so the reader never sees a row twice. */
    <T> T read(Request request, Deadline deadline, Transfer.Reader<T> reader) {
        int staleAllowed = STALE_RETRIES;
        Duration pause = FIRST_PAUSE;
        while (true) {
            deadline.check();
            Transfer transfer = new Transfer(clients.reader(), dsn, request, deadline);
            try {
                return exchange(transfer, deadline, reader);
            } catch (ConnectionFailure failure) {
                if (failure.kind() == Kind.UNSENT || failure.kind() == Kind.REJECTED) {
                    throw failure;
                }
                killInBackground(transfer);
                if (failure.kind() == Kind.UNAVAILABLE && deadline.pause(pause)) {
                    pause = pause.compareTo(LONGEST_PAUSE) < 0 ? pause.multipliedBy(2) : pause;
                } else if (failure.kind() != Kind.DROPPED || staleAllowed-- == 0) {
                    throw failure;
                }
            } catch (Overdue overdue) {
                String mend = deadline.cancellation().isCancelled() ? "" : " Narrow the query, or aggregate.";
                throw new Failure(overdue.getMessage() + (stop(transfer) ? "" : " " + stillRunning(transfer)) + mend);
            } catch (QueryFailure failure) {
                throw failure;
            } catch (RuntimeException | Error sinkFailed) {
                stop(transfer);
                throw sinkFailed;
            }
        }
    }

    <T> T write(Request request, Deadline deadline, Transfer.Reader<T> reader) {
        deadline.check();
        Transfer transfer = new Transfer(clients.writer(), dsn, request, deadline);
        try {
            return exchange(transfer, deadline, reader);
        } catch (ConnectionFailure failure) {
            boolean unsent = failure.kind() == Kind.UNSENT || failure.kind() == Kind.REJECTED;
            throw unsent ? failure : unknownOutcome(failure.fault(), transfer);
        } catch (Overdue overdue) {
            throw unknownOutcome(overdue.getMessage() + (stop(transfer) ? "" : " It may still be running."), transfer);
        } catch (QueryFailure failure) {
            throw switch (failure.code()) {
                case ErrorCodes.TIMEOUT_EXCEEDED, ErrorCodes.QUERY_WAS_CANCELLED, ErrorCodes.UNKNOWN_STATUS_OF_INSERT ->
                    unknownOutcome(failure.getMessage(), transfer);
                default -> failure;
            };
        }
    }

    /** Ends the query on the server, and returns whether the login had a means to. */
    boolean stop(Transfer transfer) {
        transfer.close();
        if (transfer.isFinished()) {
            return true;
        }
        if (transfer.request().stopsOnClose()) {
            // A proxy may hide the closed connection from the server.
            killInBackground(transfer);
            return true;
        }
        return kill(transfer);
    }

    static String stillRunning(Transfer transfer) {
        return "The query may still be running, as it could not be stopped. Its id is " + transfer.id() + ".";
    }

    private <T> T exchange(Transfer transfer, Deadline deadline, Transfer.Reader<T> reader) {
        deadline.witness().sending(transfer.request().statement(), transfer.id());
        try (transfer) {
            transfer.send(workers.timer());
            if (transfer.header("X-ClickHouse-Query-Id").isEmpty()
                    && transfer.header("X-ClickHouse-Summary").isEmpty()) {
                throw wording.foreign();
            }
            return readOrFindError(transfer, reader);
        } catch (ServerException answer) {
            throw answer.getCode() == 0 ? wording.of(answer) : serverFailure(answer, deadline);
        } catch (IOException | ClickHouseException thrown) {
            if (transfer.aborted().isPresent()) {
                boolean silence = transfer.aborted().get() == Transfer.Abort.SILENCE;
                throw new Overdue(silence ? wording.silent().getMessage() : deadline.cause());
            }
            ConnectionFailure failure = transfer.wasAnswered() ? wording.brokenOff() : wording.of(thrown);
            if (failure.kind() == Kind.DROPPED) {
                clients.dropIdle();
            }
            throw failure;
        }
    }

    private static <T> T readOrFindError(Transfer transfer, Transfer.Reader<T> reader) throws IOException {
        try {
            return reader.read(transfer);
        } catch (TsvReader.Malformed malformed) {
            transfer.body().seekError();
            throw malformed;
        }
    }

    private Failure serverFailure(ServerException answer, Deadline deadline) {
        QueryFailure failure = QueryFailure.of(String.valueOf(answer.getMessage()));
        if (failure.rejectsLogin()) {
            return wording.rejected();
        }
        return failure.code() == ErrorCodes.TIMEOUT_EXCEEDED && deadline.isOver()
                ? new Overdue(deadline.cause())
                : failure;
    }

    private void killInBackground(Transfer transfer) {
        try {
            workers.background().execute(() -> kill(transfer));
        } catch (RejectedExecutionException shuttingDown) {
            kill(transfer);
        }
    }

    /** A query that has not answered and is not found may start later, or run on another replica. */
    private boolean kill(Transfer victim) {
        Deadline deadline = Deadline.after(KILL_TIME, "KILL QUERY", new Cancellation());
        Request request = new Request(KillStatement.of(victim.id()), Map.of(), "TabSeparated");
        int staleAllowed = STALE_RETRIES;
        for (int attempt = 1; ; attempt++) {
            try {
                long listed = exchange(
                        new Transfer(clients.reader(), dsn, request, deadline),
                        deadline,
                        transfer -> transfer.body().transferTo(OutputStream.nullOutputStream()));
                if (listed > 0 || victim.wasAnswered()) {
                    return true;
                }
                if (attempt >= KILL_ATTEMPTS || !deadline.pause(FIRST_PAUSE)) {
                    return false;
                }
            } catch (Failure failure) {
                if (!(failure instanceof ConnectionFailure fault && fault.kind() == Kind.DROPPED)
                        || staleAllowed-- == 0) {
                    return false;
                }
            }
        }
    }

    private static Failure unknownOutcome(String cause, Transfer transfer) {
        return new Failure(cause + " The outcome is unknown: check the data, or query id " + transfer.id()
                + " in system.query_log, before you send it again.");
    }

    /** The exchange was broken off by us, for lack of time or of a caller. */
    private static final class Overdue extends Failure {
        Overdue(String message) {
            super(message);
        }
    }
}
