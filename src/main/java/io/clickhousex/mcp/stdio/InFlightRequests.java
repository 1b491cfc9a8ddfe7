package io.clickhousex.mcp.stdio;

import io.clickhousex.core.CallContext;
import io.clickhousex.core.HostLimit;
import io.clickhousex.core.MemoryBudget;
import io.clickhousex.core.Requester;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** The requests whose handlers have not finished, cancelled ones included. */
final class InFlightRequests {
    final class Request {
        private final Object id;
        private final CallContext scope;
        private final ReplyTarget target;
        private volatile boolean withdrawn;

        private Request(Object id, CallContext scope, ReplyTarget target) {
            this.id = id;
            this.scope = scope;
            this.target = target;
        }

        Object id() {
            return id;
        }

        CallContext scope() {
            return scope;
        }

        /** Only the first answer counts. */
        void answer(Object message) {
            if (!remove(this)) {
                return;
            }
            if (withdrawn) {
                target.noReply();
                finish(this);
            } else {
                target.reply(message, () -> {
                    if (finish(this)) {
                        trimmer.trimIfWorthwhile();
                    }
                });
            }
        }
    }

    private final MemoryBudget budget = MemoryBudget.ofHeap();
    private final IdleHeapTrimmer trimmer = new IdleHeapTrimmer();
    private final Map<Object, Request> requests = new HashMap<>();
    private int unanswered;
    private boolean stopping;
    private volatile boolean ending;

    /** Empty if the id is taken. */
    synchronized Optional<Request> add(Object id, HostLimit hostLimit, boolean showsApps, ReplyTarget target) {
        Request request = new Request(
                id, CallContext.begin(Requester.LOCAL, budget, hostLimit).showingApps(showsApps), target);
        if (requests.putIfAbsent(id, request) != null) {
            return Optional.empty();
        }
        if (stopping) {
            request.scope.cancellation().cancel();
        }
        unanswered++;
        return Optional.of(request);
    }

    /** Takes the id as the SDK read it. */
    synchronized Optional<Request> find(Object id) {
        return Optional.ofNullable(requests.get(id instanceof Number number ? (Object) number.longValue() : id));
    }

    /** The host wants no reply. */
    synchronized void withdraw(Object id) {
        Request request = requests.get(id);
        if (request != null) {
            request.withdrawn = true;
            request.scope.cancellation().cancel();
        }
    }

    /** Stops every call. Their replies are still sent: a write's may say that its outcome is unknown. */
    synchronized void stopAll() {
        stopping = true;
        requests.values().forEach(request -> request.scope.cancellation().cancel());
    }

    private synchronized boolean remove(Request request) {
        return requests.remove(request.id, request);
    }

    /** Returns whether no other request is waiting. */
    private synchronized boolean finish(Request request) {
        request.scope.memory().release();
        unanswered--;
        notifyAll();
        return unanswered == 0;
    }

    /** Whether the server waits for its last answers, which ends a subscription. */
    boolean isEnding() {
        return ending;
    }

    synchronized void awaitNone(Duration patience) {
        ending = true;
        long end = System.nanoTime() + patience.toNanos();
        try {
            while (unanswered > 0 && end - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
