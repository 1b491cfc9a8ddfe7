package io.clickhousex.clickhouse.transport;

import io.clickhousex.core.DaemonThreads;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * The threads that all gateways share.
 *
 * @param timer for short checks that never block
 * @param background for probes and kills
 */
public record SharedThreads(ScheduledExecutorService timer, ExecutorService background) implements AutoCloseable {
    public static SharedThreads start() {
        return new SharedThreads(
                DaemonThreads.timer("clickhouse-watchdog"),
                Executors.newCachedThreadPool(DaemonThreads.named("clickhouse")));
    }

    /** For a cache, which tidies only while it is used. Passwords should not outstay a quiet night. */
    public void everyMinute(Runnable tidy) {
        var unused = timer.scheduleWithFixedDelay(tidy, 1, 1, TimeUnit.MINUTES);
    }

    /** Lets kills that are under way arrive. */
    @Override
    public void close() {
        background.shutdown();
        try {
            background.awaitTermination(500, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        timer.shutdownNow();
    }
}
