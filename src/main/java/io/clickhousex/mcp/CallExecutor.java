package io.clickhousex.mcp;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.clickhousex.core.CallContext;
import io.clickhousex.core.Confirmation;
import io.clickhousex.core.DaemonThreads;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/** Runs blocking handlers off the transport's threads, so that calls overlap. */
public final class CallExecutor {
    /** Above any profile's {@code max_concurrent_queries}, so that calls queue where their deadline counts. */
    private static final int MAX_THREADS = 1_024;

    private static final int IDLE_SECONDS = 30;

    private final Executor workers = workers();
    private final ScheduledExecutorService timer = DaemonThreads.timer("progress");

    /** Unsubscribing cancels the call. It never interrupts, since the handler must still stop its query. */
    public <T> Mono<T> run(
            CallContext scope,
            Optional<ProgressHeartbeat.Listener> listener,
            Confirmation confirmation,
            Function<CallContext, T> handler) {
        return Mono.create(sink -> {
            sink.onCancel(scope.cancellation()::cancel);
            ProgressHeartbeat heartbeat = new ProgressHeartbeat(timer, listener, scope.cancellation());
            workers.execute(() -> {
                try {
                    T result;
                    try (heartbeat) {
                        result = handler.apply(scope.with(
                                listener.isPresent() ? heartbeat::say : CallContext.UNWATCHED, confirmation));
                    }
                    sink.success(result);
                } catch (RuntimeException e) {
                    sink.error(e);
                } catch (OutOfMemoryError e) {
                    sink.error(new IllegalStateException(
                            "The server ran out of memory. Send fewer calls at once, or raise Java's -Xmx.", e));
                } catch (Throwable e) {
                    // Reactor would rethrow an Error, and the caller would wait for ever.
                    sink.error(new IllegalStateException("The server could not finish the call: " + e, e));
                }
            });
        });
    }

    /** For a call that neither reports progress nor asks. */
    public <T> Mono<T> run(CallContext scope, Function<CallContext, T> handler) {
        return run(scope, Optional.empty(), Confirmation.UNAVAILABLE, handler);
    }

    /** A pool either reuses its idle threads first or has a queue, so one of each takes half of the threads. */
    private static Executor workers() {
        int half = MAX_THREADS / 2;
        ThreadFactory threads = DaemonThreads.named("call");
        var queueing = new ThreadPoolExecutor(half, half, IDLE_SECONDS, SECONDS, new LinkedBlockingQueue<>(), threads);
        queueing.allowCoreThreadTimeOut(true);
        return new ThreadPoolExecutor(
                0,
                half,
                IDLE_SECONDS,
                SECONDS,
                new SynchronousQueue<>(),
                threads,
                (call, full) -> queueing.execute(call));
    }
}
