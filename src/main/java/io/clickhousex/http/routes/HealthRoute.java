package io.clickhousex.http.routes;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.clickhousex.core.DaemonThreads;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Answers {@code /health}. Anyone may ask, so checks share a probe and say nothing of a fault. */
public final class HealthRoute {
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final Duration STANDS = Duration.ofSeconds(1);

    private final ExecutorService prober = Executors.newSingleThreadExecutor(DaemonThreads.named("health"));
    private final Consumer<Duration> probe;
    private @Nullable CompletableFuture<Result> latest;

    private record Result(boolean isUp, long nanos) {}

    public HealthRoute(Consumer<Duration> probe) {
        this.probe = probe;
    }

    public boolean isUp() {
        return current()
                .thenApply(Result::isUp)
                .completeOnTimeout(false, PATIENCE.toMillis(), MILLISECONDS)
                .join();
    }

    private synchronized CompletableFuture<Result> current() {
        if (latest == null
                || (latest.isDone() && System.nanoTime() - latest.join().nanos() > STANDS.toNanos())) {
            latest = CompletableFuture.runAsync(() -> probe.accept(PATIENCE), prober)
                    .handle((nothing, fault) -> new Result(fault == null, System.nanoTime()));
        }
        return latest;
    }
}
