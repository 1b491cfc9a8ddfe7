package io.clickhousex.http;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import io.clickhousex.mcp.CallScope;
import io.clickhousex.mcp.Calls;
import io.clickhousex.mcp.ClassicSchema;
import io.clickhousex.mcp.ClassicServer;
import io.clickhousex.mcp.Sdk;
import io.clickhousex.tools.Toolbox;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpServerSession;
import io.modelcontextprotocol.spec.McpServerTransport;
import io.modelcontextprotocol.spec.McpServerTransportProvider;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Mono;

/**
 * The SDK's server for revisions 2024-11-05 to 2025-11-25, with a session that lasts for one request. So any replica
 * can answer, and unlike on the SDK's stateless servlet, progress still flows. No session knows of a form to ask with.
 */
final class ClassicSessions implements McpServerTransportProvider {
    private final Toolbox toolbox;
    private McpServerSession.@Nullable Factory factory;

    private ClassicSessions(Toolbox toolbox) {
        this.toolbox = toolbox;
    }

    static ClassicSessions start(Toolbox toolbox, Calls calls) {
        ClassicSessions sessions = new ClassicSessions(toolbox);
        new ClassicServer(toolbox, calls).start(sessions);
        return sessions;
    }

    /** Any progress, and then the response. */
    Flux<Object> answer(JsonNode message, CallScope scope) {
        McpSchema.JSONRPCRequest request = new McpSchema.JSONRPCRequest(
                Messages.method(message),
                Json.MAPPER.convertValue(message.get("id"), Object.class),
                Json.MAPPER.convertValue(message.get("params"), Object.class));
        Optional<String> problem = ClassicSchema.invalidParams(toolbox, request);
        if (problem.isPresent()) {
            return Flux.just(Messages.error(message.get("id"), McpSchema.ErrorCodes.INVALID_PARAMS, problem.get()));
        }
        McpTransportContext context = scope.addTo(McpTransportContext.EMPTY);
        return Flux.create(sink -> {
            McpServerSession session = Objects.requireNonNull(factory).create(new Outlet(sink));
            session.handle(new McpSchema.JSONRPCNotification(McpSchema.METHOD_NOTIFICATION_INITIALIZED, null))
                    .then(session.handle(request))
                    .contextWrite(reactor -> reactor.put(McpTransportContext.KEY, context))
                    .then(Mono.defer(session::closeGracefully))
                    .subscribe(null, sink::error, sink::complete);
        });
    }

    @Override
    public void setSessionFactory(McpServerSession.Factory given) {
        factory = given;
    }

    /** The lists never change, so there is nothing to tell. */
    @Override
    public Mono<Void> notifyClients(String method, Object params) {
        return Mono.empty();
    }

    @Override
    public Mono<Void> closeGracefully() {
        return Mono.empty();
    }

    private record Outlet(FluxSink<Object> sink) implements McpServerTransport {
        @Override
        public Mono<Void> sendMessage(McpSchema.JSONRPCMessage message) {
            return Mono.fromRunnable(() -> sink.next(message));
        }

        @Override
        public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
            return Sdk.MAPPER.convertValue(data, type);
        }

        @Override
        public Mono<Void> closeGracefully() {
            return Mono.empty();
        }
    }
}
