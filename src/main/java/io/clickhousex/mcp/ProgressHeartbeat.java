package io.clickhousex.mcp;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.clickhousex.core.Cancellation;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;

/** Reports progress each second, so that a host keeps waiting. Nothing follows {@link #close}. */
public final class ProgressHeartbeat implements AutoCloseable {
    public interface Listener {
        /** Must not block. The step grows with each report. */
        void report(int step, String message);
    }

    private final Optional<Listener> listener;
    private final Cancellation cancellation;
    private final Optional<Future<?>> beats;
    private String message = "Running";
    private int step;
    private boolean closed;
    private boolean saidSinceBeat;

    ProgressHeartbeat(ScheduledExecutorService timer, Optional<Listener> listener, Cancellation cancellation) {
        this.listener = listener;
        this.cancellation = cancellation;
        beats = listener.map(present -> timer.scheduleWithFixedDelay(this::beat, 1, 1, SECONDS));
    }

    synchronized void say(String latest) {
        message = latest;
        saidSinceBeat = true;
        report();
    }

    @Override
    public synchronized void close() {
        closed = true;
        beats.ifPresent(task -> task.cancel(false));
    }

    private synchronized void beat() {
        if (!saidSinceBeat) {
            report();
        }
        saidSinceBeat = false;
    }

    private void report() {
        if (listener.isPresent() && !closed && !cancellation.isCancelled()) {
            listener.get().report(++step, message);
        }
    }
}
