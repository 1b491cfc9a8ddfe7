package io.clickhousex.mcp;

import io.clickhousex.core.CallContext;
import io.clickhousex.core.Confirmation;
import io.clickhousex.core.Daemons;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/** Runs blocking handlers off the transport's threads, so that calls overlap. */
public final class Calls {
    /** Above any profile's {@code max_concurrent_queries}, so that calls queue where their deadline counts. */
    private static final int MAX_THREADS = 1_024;

    private final Executor threads = Executors.newCachedThreadPool(Daemons.named("call"));
    private final Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();
    private final AtomicInteger unfinished = new AtomicInteger();
    private final ScheduledExecutorService timer = Daemons.timer("progress");

    /** Unsubscribing cancels the call. It never interrupts, since the handler must still stop its query. */
    public <T> Mono<T> run(
            CallScope scope,
            Optional<Heartbeat.Listener> listener,
            Confirmation confirmation,
            Function<CallContext, T> handler) {
        return Mono.create(sink -> {
            sink.onCancel(scope.cancellation()::cancel);
            Heartbeat heartbeat = new Heartbeat(timer, listener, scope.cancellation());
            start(() -> {
                try {
                    T result;
                    try (heartbeat) {
                        result = handler.apply(
                                new CallContext(scope.cancellation(), heartbeat::say, confirmation, scope.requester()));
                    }
                    sink.success(result);
                } catch (RuntimeException e) {
                    sink.error(e);
                } catch (OutOfMemoryError | StackOverflowError | LinkageError e) {
                    // Reactor would rethrow these, and the caller would wait for ever.
                    sink.error(new IllegalStateException("The server could not finish the call: " + e, e));
                }
            });
        });
    }

    private void start(Runnable call) {
        waiting.add(call);
        if (unfinished.incrementAndGet() <= MAX_THREADS) {
            threads.execute(() -> {
                do {
                    waiting.remove().run();
                } while (unfinished.getAndDecrement() > MAX_THREADS);
            });
        }
    }
}
