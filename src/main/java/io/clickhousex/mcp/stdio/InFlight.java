package io.clickhousex.mcp.stdio;

import io.clickhousex.core.Cancellation;
import io.clickhousex.core.Requester;
import io.clickhousex.mcp.CallScope;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** The requests whose handlers have not finished, cancelled ones included. */
final class InFlight {
    private static final class Request {
        final Cancellation cancellation = new Cancellation();
        final Destination destination;
        volatile boolean withdrawn;

        Request(Destination destination) {
            this.destination = destination;
        }
    }

    private final Map<Object, Request> requests = new HashMap<>();
    private int unanswered;
    private boolean stopping;

    /** False if the id is taken. */
    synchronized boolean add(Object id, Destination destination) {
        Request request = new Request(destination);
        if (requests.putIfAbsent(id, request) != null) {
            return false;
        }
        if (stopping) {
            request.cancellation.cancel();
        }
        unanswered++;
        return true;
    }

    /** Takes the id as the SDK read it. */
    synchronized CallScope scope(Object id) {
        Object key = id instanceof Number number ? (Object) number.longValue() : id;
        return new CallScope(Objects.requireNonNull(requests.get(key)).cancellation, Requester.LOCAL);
    }

    /** The host wants no reply. */
    synchronized void withdraw(Object id) {
        Request request = requests.get(id);
        if (request != null) {
            request.withdrawn = true;
            request.cancellation.cancel();
        }
    }

    /** Stops every call. Their replies are still sent: a write's may say that its outcome is unknown. */
    synchronized void stopAll() {
        stopping = true;
        requests.values().forEach(request -> request.cancellation.cancel());
    }

    /** Writes outside the lock, so that a host that has stopped reading cannot block a shutdown. */
    void answer(Object id, byte[] message) {
        Request request;
        synchronized (this) {
            request = requests.remove(id);
        }
        if (request == null) {
            return;
        }
        if (request.withdrawn) {
            request.destination.noReply();
        } else {
            request.destination.reply(message);
        }
        synchronized (this) {
            unanswered--;
            notifyAll();
        }
    }

    synchronized void awaitNone(Duration patience) {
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
