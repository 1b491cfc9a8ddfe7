package io.clickhousex.http.exchange;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.HostLimit;
import io.clickhousex.core.MemoryBudget;
import io.clickhousex.mcp.RpcMessages;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The calls in flight: it limits them for each caller, finds the one to cancel, and waits for all at the end. */
public final class InFlightCalls {
    /** Ends the session id of a host that declared MCP Apps, so that any replica knows. */
    public static final String SHOWS_APPS = "-apps";

    private static final Duration POLL = Duration.ofMillis(20);

    private final Set<Call> calls = ConcurrentHashMap.newKeySet();
    private final MemoryBudget budget = MemoryBudget.ofHeap();
    private final CallerQuota running;
    private final CallerQuota listening;
    private volatile boolean draining;

    public InFlightCalls(int maxCalls) {
        running = new CallerQuota(maxCalls, "calls running");
        listening = new CallerQuota(maxCalls, "streams open");
    }

    /** One request of a call. Only a batch has several. */
    public static final class Part {
        private final CallContext scope;
        private volatile boolean withdrawn;

        private Part(CallContext scope) {
            this.scope = scope;
        }

        public CallContext scope() {
            return scope;
        }

        /** Whether its client has cancelled it, and so expects no answer. */
        public boolean isWithdrawn() {
            return withdrawn;
        }
    }

    /** One POST that awaits an answer. */
    public final class Call implements AutoCloseable {
        private final CallerQuota quota;
        private final String caller;
        private final String credentials;
        private final Optional<String> session;
        private final Map<JsonNode, Part> byId = new HashMap<>();

        private Call(
                AuthenticatedRequest exchange, Optional<String> session, List<JsonNode> requests, CallerQuota quota) {
            this.quota = quota;
            this.session = session;
            caller = exchange.caller();
            credentials = exchange.credentials();
            for (JsonNode request : requests) {
                List<String> hostNames = List.of(
                        RpcMessages.hostName(request),
                        session.orElse(""),
                        String.valueOf(exchange.request().getHeader("User-Agent")));
                HostLimit hostLimit = HostLimit.of(hostNames, Optional.empty());
                boolean showsApps =
                        RpcMessages.declaresApps(request) || session.orElse("").endsWith(SHOWS_APPS);
                byId.put(
                        request.path("id"),
                        new Part(CallContext.begin(exchange.requester(), budget, hostLimit)
                                .showingApps(showsApps)));
            }
        }

        public Part part(JsonNode request) {
            return Objects.requireNonNull(byId.get(request.path("id")));
        }

        public void cancel() {
            byId.values().forEach(part -> part.scope.cancellation().cancel());
        }

        @Override
        public void close() {
            byId.values().forEach(part -> part.scope.memory().release());
            if (calls.remove(this)) {
                quota.release(caller);
            }
        }
    }

    /** Without a session, no notification can cancel the call. */
    public Call begin(AuthenticatedRequest exchange, Optional<String> session, List<JsonNode> requests) {
        return admit(new Call(exchange, session, requests, running));
    }

    /** A stream of notifications, which takes no place from the caller's calls. It must end once the server drains. */
    public Call listen(AuthenticatedRequest exchange, List<JsonNode> requests) {
        return admit(new Call(exchange, Optional.empty(), requests, listening));
    }

    private Call admit(Call call) {
        call.quota.take(call.caller);
        calls.add(call);
        // Only now, so that a drain either sees the call or is seen by it.
        if (draining) {
            call.close();
            throw new HttpRefusal(
                    503,
                    "The server is shutting down, and ran nothing. Retry.",
                    Map.of("Retry-After", "1", "Connection", "close"));
        }
        return call;
    }

    /** Older clients all count their ids from zero, so an id means something only within a session. */
    public void withdraw(String credentials, String session, JsonNode id) {
        of(credentials, session)
                .flatMap(call -> Stream.ofNullable(call.byId.get(id)))
                .forEach(part -> {
                    part.withdrawn = true;
                    part.scope.cancellation().cancel();
                });
    }

    public void cancelSession(String credentials, String session) {
        of(credentials, session).forEach(Call::cancel);
    }

    public boolean isDraining() {
        return draining;
    }

    /** Admits no more calls, lets those in flight finish, then stops the rest and lets them answer. */
    public void drain(Duration toFinish, Duration toStop) {
        draining = true;
        awaitNone(toFinish);
        calls.forEach(Call::cancel);
        awaitNone(toStop);
    }

    private Stream<Call> of(String credentials, String session) {
        return calls.stream()
                .filter(call -> call.credentials.equals(credentials) && call.session.equals(Optional.of(session)));
    }

    private void awaitNone(Duration patience) {
        long end = System.nanoTime() + patience.toNanos();
        while (!calls.isEmpty() && System.nanoTime() - end < 0) {
            Uninterruptibles.sleepUninterruptibly(POLL);
        }
    }
}
