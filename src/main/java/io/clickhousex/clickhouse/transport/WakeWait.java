package io.clickhousex.clickhouse.transport;

import io.clickhousex.config.setting.ProfileSettings;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/** The time that one call spends on a service that holds its connection while it wakes. Its deadline moves by as much. */
public final class WakeWait {
    /** For work that does not wait for a service to wake. */
    static final WakeWait NONE = new WakeWait(Duration.ZERO, Duration.ZERO, message -> {});

    private final Duration limit;
    private final long mostWhileHeld;
    private final Consumer<String> progress;
    private boolean isAwake;
    private boolean isHeld;
    private boolean isAnnounced;
    private long heldSince;
    private long creditNanos;

    /** A call that is never answered ends after the limit or its own timeout, whichever is longer. */
    public WakeWait(Duration limit, Duration timeout, Consumer<String> progress) {
        this.limit = limit;
        this.progress = progress;
        mostWhileHeld = Math.max(0, limit.minus(timeout).toNanos());
        isAwake = limit.isZero();
    }

    /** Not once the server has answered this call, nor while the call waits for it already. */
    synchronized boolean isWorthAsking() {
        return !isAwake && !isHeld;
    }

    /** Stops the clock as from an earlier moment. Unless {@link #announce} follows, an answer takes that back. */
    public synchronized void suspect(long sinceNanos) {
        if (!isAwake && !isHeld) {
            isHeld = true;
            heldSince = sinceNanos;
        }
    }

    public void announce() {
        synchronized (this) {
            if (!isHeld || isAnnounced) {
                return;
            }
            isAnnounced = true;
        }
        progress.accept("Waiting for ClickHouse to answer. An idle service can take a minute or two to wake.");
    }

    public void answered() {
        boolean wasWaking;
        synchronized (this) {
            wasWaking = isHeld && isAnnounced;
            if (wasWaking) {
                creditNanos = System.nanoTime() - heldSince;
            }
            isHeld = false;
            isAwake = true;
        }
        if (wasWaking) {
            progress.accept("Running");
        }
    }

    synchronized long creditNanos() {
        return isHeld ? Math.min(System.nanoTime() - heldSince, mostWhileHeld) : creditNanos;
    }

    /** Present while this limit, and not the call's timeout, decides when the call ends. */
    synchronized Optional<String> limitInForce() {
        return isHeld && mostWhileHeld > 0
                ? Optional.of(limit.toSeconds() + " s (" + ProfileSettings.WAKE_TIMEOUT.key() + ")")
                : Optional.empty();
    }
}
