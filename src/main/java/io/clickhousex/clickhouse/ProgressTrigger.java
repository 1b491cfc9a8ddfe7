package io.clickhousex.clickhouse;

import io.clickhousex.clickhouse.progress.QueryProgress;
import io.clickhousex.clickhouse.transport.SharedThreads;
import io.clickhousex.core.Cancellation;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts the reports on a call's progress once it has proved slow, so that a quick call pays for none. */
final class ProgressTrigger {
    /** Soon enough for the host's first notification to hold figures. */
    private static final long DELAY_MILLIS = 700;

    private final Gateway gateway;
    private final Consumer<String> report;
    private final Cancellation ended = new Cancellation();
    private volatile String running = "";
    private @Nullable Future<?> start;

    ProgressTrigger(Gateway gateway, Consumer<String> report) {
        this.gateway = gateway;
        this.report = report;
    }

    synchronized void sending(String queryId) {
        running = queryId;
        SharedThreads threads = gateway.threads();
        if (start == null && !threads.timer().isShutdown()) {
            start = threads.timer()
                    .schedule(() -> threads.background().execute(this::follow), DELAY_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    synchronized void end() {
        ended.cancel();
        if (start != null) {
            start.cancel(false);
        }
    }

    private void follow() {
        QueryProgress.follow(
                () -> running,
                ended,
                (look, deadline) -> gateway.session(deadline).rows(look, Optional.empty(), deadline),
                report);
    }
}
