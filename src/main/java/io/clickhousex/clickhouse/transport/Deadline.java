package io.clickhousex.clickhouse.transport;

import io.clickhousex.core.Cancellation;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * When work must stop: at a time, or once the caller has gone.
 *
 * @param limit the time allowed and the setting that allows it, for messages
 * @param witness hears of each statement that is sent under it
 * @param wake moves the end by the time that the server took to wake
 */
public record Deadline(Cancellation cancellation, long endNanos, String limit, Witness witness, WakeWait wake) {
    /** How often a wait looks at the deadline. */
    static final long TICK_MILLIS = 25;

    @FunctionalInterface
    public interface TimedWait {
        boolean await(long time, TimeUnit unit) throws InterruptedException;
    }

    @FunctionalInterface
    public interface Witness {
        void sending(Statement statement, String queryId);
    }

    public Deadline(Cancellation cancellation, long endNanos, String limit) {
        this(cancellation, endNanos, limit, (statement, queryId) -> {}, WakeWait.NONE);
    }

    public Deadline witnessedBy(Witness other) {
        return new Deadline(cancellation, endNanos, limit, other, wake);
    }

    /** The same time from now, leaving out what the call waits from now on for its server to wake. */
    public Deadline allowing(WakeWait waking) {
        return new Deadline(cancellation, endNanos - waking.creditNanos(), limit, witness, waking);
    }

    public static Deadline after(Duration time, String setting, Cancellation cancellation) {
        String seconds = time.toMillis() % 1000 == 0 ? Long.toString(time.toSeconds()) : "" + time.toMillis() / 1000.0;
        return new Deadline(cancellation, System.nanoTime() + time.toNanos(), seconds + " s (" + setting + ")");
    }

    public Deadline atMost(Duration time, String setting) {
        return time.compareTo(remaining()) < 0
                ? after(time, setting, cancellation).witnessedBy(witness).allowing(wake)
                : this;
    }

    public Duration remaining() {
        return Duration.ofNanos(Math.max(0, endNanos + wake.creditNanos() - System.nanoTime()));
    }

    public boolean isOver() {
        return cancellation.isCancelled() || remaining().isZero();
    }

    /** Why it is over, as a sentence. */
    public String cause() {
        return cancellation.isCancelled()
                ? "The call was cancelled."
                : "Timed out after " + wake.limitInForce().orElse(limit) + ".";
    }

    public void check() {
        if (isOver()) {
            throw new UserException(cause());
        }
    }

    /** Waits in short steps. False when the deadline came first. */
    public boolean await(TimedWait wait) {
        try {
            while (!isOver()) {
                if (wait.await(TICK_MILLIS, TimeUnit.MILLISECONDS)) {
                    return true;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            cancellation.cancel();
        }
        return false;
    }

    /** False when the deadline came first. */
    public boolean awaitDone(CompletableFuture<?> work) {
        if (work.isDone()) {
            return true;
        }
        CountDownLatch done = new CountDownLatch(1);
        var unused = work.whenComplete((result, failure) -> done.countDown());
        return await(done::await);
    }

    /** False when the deadline came first. */
    boolean pause(Duration time) {
        long wake = System.nanoTime() + time.toNanos();
        return await((step, unit) -> {
            unit.sleep(step);
            return System.nanoTime() - wake >= 0;
        });
    }
}
