package io.clickhousex.http.routes;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.HostLimit;
import io.clickhousex.core.Json;
import io.clickhousex.http.exchange.AuthenticatedRequest;
import io.clickhousex.http.exchange.EventStream;
import io.clickhousex.http.exchange.HttpReplies;
import io.clickhousex.http.exchange.InFlightCalls;
import io.clickhousex.http.exchange.RequestHeaders;
import io.clickhousex.mcp.RpcMessages;
import io.clickhousex.mcp.TransportContexts;
import io.clickhousex.mcp.classic.ClassicSchema;
import io.clickhousex.mcp.classic.ClassicServer;
import io.clickhousex.tools.api.Toolbox;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpServerSession;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Streamable HTTP for the older revisions. A session id is kept nowhere, and only matches cancellations and names a known host. */
public record ClassicEndpoint(Toolbox toolbox, ClassicServer server, InFlightCalls inFlight) {
    private static final String SESSION = "Mcp-Session-Id";

    void serve(AuthenticatedRequest exchange, JsonNode body) throws IOException {
        Optional<String> session = RequestHeaders.single(SESSION, exchange.request());
        List<JsonNode> requests = requestsOf(exchange, session, body);
        HttpServletResponse response = exchange.response();
        if (requests.isEmpty()) {
            return;
        }
        if (RpcMessages.method(body).equals(McpSchema.METHOD_INITIALIZE)) {
            response.setHeader(
                    SESSION,
                    HostLimit.knownName(RpcMessages.hostName(body))
                            + UUID.randomUUID()
                            + (RpcMessages.declaresApps(body) ? InFlightCalls.SHOWS_APPS : ""));
        }
        boolean wantsProgress = RpcMessages.meta(body).hasNonNull("progressToken")
                && String.valueOf(exchange.request().getHeader("Accept")).contains("text/event-stream");
        try (InFlightCalls.Call call = inFlight.begin(exchange, session, requests)) {
            if (body.isArray() || wantsProgress) {
                stream(answers(requests, call), response);
                return;
            }
            Object answer = answers(requests, call).blockLast();
            if (answer == null) {
                stream(Flux.empty(), response);
            } else {
                HttpReplies.json(response, 200, answer);
            }
        }
    }

    /** Acts on the notifications. If there is nothing else, or a message is malformed, this also responds. */
    List<JsonNode> requestsOf(AuthenticatedRequest exchange, Optional<String> session, JsonNode body)
            throws IOException {
        List<JsonNode> messages = RpcMessages.in(body);
        if (!messages.stream().allMatch(RpcMessages::isWellFormed)) {
            String mend =
                    "Invalid request. Send jsonrpc \"2.0\", a method, a string or integer id, and params and _meta as objects.";
            HttpReplies.json(
                    exchange.response(),
                    400,
                    RpcMessages.error(body.get("id"), McpSchema.ErrorCodes.INVALID_REQUEST, mend));
            return List.of();
        }
        for (JsonNode message : messages) {
            if (session.isPresent() && RpcMessages.method(message).equals("notifications/cancelled")) {
                inFlight.withdraw(
                        exchange.credentials(),
                        session.get(),
                        message.path("params").path("requestId"));
            }
        }
        List<JsonNode> requests =
                messages.stream().filter(RpcMessages::isRequest).toList();
        if (requests.isEmpty()) {
            exchange.response().setStatus(202);
        }
        return requests;
    }

    /** A batch runs in turn, so it counts as one call. */
    Flux<Object> answers(List<JsonNode> requests, InFlightCalls.Call call) {
        return Flux.fromIterable(requests).concatMap(request -> {
            InFlightCalls.Part part = call.part(request);
            return answer(request, part.scope()).filter(message -> !part.isWithdrawn());
        });
    }

    /** Under these revisions a closed connection cancels nothing, so the call keeps its place to its end. */
    private static void stream(Flux<Object> messages, HttpServletResponse response) throws IOException {
        EventStream events = new EventStream(response);
        Optional<IOException> fault = Optional.empty();
        for (Object message : messages.toIterable(1)) {
            try {
                if (fault.isEmpty()) {
                    events.message(message);
                }
            } catch (IOException gone) {
                fault = Optional.of(gone);
            }
        }
        if (fault.isPresent()) {
            throw fault.get();
        }
    }

    /**
     * Any progress, and then the response. The SDK's session lasts for this one request. So any replica can answer, and
     * unlike on the SDK's stateless servlet, progress still flows. No session knows of a form to ask with.
     */
    private Flux<Object> answer(JsonNode message, CallContext scope) {
        McpSchema.JSONRPCRequest request = new McpSchema.JSONRPCRequest(
                RpcMessages.method(message), Json.plain(message.path("id")), Json.plain(message.path("params")));
        ClassicServer current = server.asOf(request.method(), scope);
        Optional<String> problem = ClassicSchema.invalidParams(current.toolbox(), request);
        if (problem.isPresent()) {
            return Flux.just(RpcMessages.error(message.get("id"), McpSchema.ErrorCodes.INVALID_PARAMS, problem.get()));
        }

        return Flux.create(sink -> {
            McpServerSession session = current.open(sink::next);
            session.handle(new McpSchema.JSONRPCNotification(McpSchema.METHOD_NOTIFICATION_INITIALIZED, null))
                    .then(session.handle(request))
                    .contextWrite(reactor -> reactor.put(McpTransportContext.KEY, TransportContexts.holding(scope)))
                    .then(Mono.defer(session::closeGracefully))
                    .subscribe(null, sink::error, sink::complete);
        });
    }
}
