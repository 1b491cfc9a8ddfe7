package io.clickhousex.http.routes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.DaemonThreads;
import io.clickhousex.http.exchange.AuthenticatedRequest;
import io.clickhousex.http.exchange.CallerQuota;
import io.clickhousex.http.exchange.EventStream;
import io.clickhousex.http.exchange.HangUpWatch;
import io.clickhousex.http.exchange.HttpRefusal;
import io.clickhousex.http.exchange.InFlightCalls;
import io.clickhousex.mcp.ToolListChanges;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;

/** The deprecated transport of 2024-11-05: answers travel on a stream that the client holds open. */
public final class SseRoutes {
    private static final int KEEP_ALIVE_SECONDS = 15;
    private static final int MAX_UNSENT = 1_024;

    private final Map<String, Session> sessions = new ConcurrentHashMap<>();
    private final ScheduledExecutorService timer = DaemonThreads.timer("sse");
    private final MessageReader reader;
    private final ClassicEndpoint classic;
    private final CallerQuota streams;
    private final String prefix;

    private record WrittenMark(CompletableFuture<Void> reached) {}

    /** Nothing, in the queue, ends the stream. */
    private record Session(String credentials, BlockingQueue<Optional<Object>> unsent, CompletableFuture<Void> closed) {
        void send(Object message) {
            if (unsent.size() < MAX_UNSENT) {
                unsent.add(Optional.of(message));
            } else {
                end();
            }
        }

        /** So that a call keeps its memory and its place until its answer has left. */
        void awaitSent() {
            WrittenMark mark = new WrittenMark(new CompletableFuture<>());
            send(mark);
            CompletableFuture.anyOf(mark.reached(), closed).join();
        }

        void end() {
            unsent.add(Optional.empty());
        }
    }

    /** The prefix is the part of the public path that a proxy removes. */
    public SseRoutes(MessageReader reader, ClassicEndpoint classic, int maxStreams, String prefix) {
        this.prefix = prefix;
        this.reader = reader;
        this.classic = classic;
        streams = new CallerQuota(maxStreams, "streams open");
    }

    public void stream(AuthenticatedRequest exchange) throws IOException {
        exchange.require("GET");
        String id = UUID.randomUUID().toString();
        Session session = new Session(exchange.credentials(), new LinkedBlockingQueue<>(), new CompletableFuture<>());
        streams.take(exchange.caller());
        sessions.put(id, session);
        ToolListChanges.of(classic.toolbox(), session.closed()::isDone)
                .subscribe(version -> session.send(ToolListChanges.NOTIFICATION));
        HangUpWatch watch = new HangUpWatch(exchange.request(), timer, session::end);
        try (watch) {
            EventStream events = new EventStream(exchange.response());
            events.event("endpoint", (prefix + "/messages?sessionId=" + id).getBytes(UTF_8));
            relay(session, events);
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        } finally {
            sessions.remove(id);
            session.closed().complete(null);
            classic.inFlight().cancelSession(exchange.credentials(), id);
            streams.release(exchange.caller());
        }
    }

    /** Answers 202 at once, because clients send nothing more, not even a cancellation, until then. */
    public void message(AuthenticatedRequest exchange) throws IOException, ServletException {
        exchange.require("POST");
        String id = String.valueOf(exchange.request().getQueryString()).replaceFirst("^sessionId=", "");
        Session session = sessions.get(id);
        if (session == null || !session.credentials().equals(exchange.credentials())) {
            throw new HttpRefusal(404, "No such session on this server. Open /sse again.");
        }
        reader.read(exchange, body -> {
            List<JsonNode> requests = classic.requestsOf(exchange, Optional.of(id), body);
            if (requests.isEmpty()) {
                return;
            }
            try (InFlightCalls.Call call = classic.inFlight().begin(exchange, Optional.of(id), requests)) {
                exchange.response().setStatus(202);
                // This thread stays with the call, and so would the connection.
                exchange.response().setHeader("Connection", "close");
                exchange.response().getOutputStream().close();
                classic.answers(requests, call).doOnNext(session::send).blockLast();
                session.awaitSent();
            }
        });
    }

    /** Each stream ends once it has sent what it holds. */
    public void endAll() {
        sessions.values().forEach(Session::end);
    }

    private static void relay(Session session, EventStream events) throws IOException, InterruptedException {
        while (true) {
            Optional<Object> next = session.unsent().poll(KEEP_ALIVE_SECONDS, SECONDS);
            if (next == null) {
                events.keepAlive();
            } else if (next.orElse(null) instanceof WrittenMark mark) {
                mark.reached().complete(null);
            } else if (next.isPresent()) {
                events.message(next.get());
            } else {
                return;
            }
        }
    }
}
