package io.clickhousex.mcp.stdio;

import io.clickhousex.core.CallContext;
import io.clickhousex.mcp.CallExecutor;
import io.clickhousex.mcp.SdkDefaults;
import io.clickhousex.mcp.ToolListChanges;
import io.clickhousex.mcp.TransportContexts;
import io.clickhousex.mcp.classic.ClassicSchema;
import io.clickhousex.mcp.classic.ClassicServer;
import io.clickhousex.tools.api.Toolbox;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpServerSession;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The SDK's server for revisions 2024-11-05 to 2025-11-25, with the one session of this process. */
final class ClassicStdio implements ProtocolGeneration {
    private final ClassicServer server;
    private final McpServerSession session;
    private volatile boolean greeted;

    ClassicStdio(Toolbox toolbox, CallExecutor calls, InFlightRequests inFlight, MessageWriter writer) {
        if (toolbox.changing().isPresent()) {
            ToolListChanges.of(toolbox, () -> false)
                    .filter(version -> greeted)
                    .subscribe(version -> writer.reply(ToolListChanges.NOTIFICATION));
        }
        server = new ClassicServer(toolbox.asOf(McpSchema.METHOD_INITIALIZE, CallContext.detached()), calls);
        session = server.open(message -> {
            if (message instanceof McpSchema.JSONRPCResponse response) {
                inFlight.find(response.id()).ifPresent(pending -> pending.answer(response));
            } else {
                writer.reply(message);
            }
        });
    }

    @Override
    public Mono<Void> answer(String method, @Nullable Object params, InFlightRequests.Request pending) {
        return answer(new McpSchema.JSONRPCRequest(method, pending.id(), params), pending);
    }

    /** The host's answer to a question of ours. */
    void passResponse(String json) {
        parse(json)
                .ifPresent(
                        response -> session.handle(response).onErrorComplete().subscribe());
    }

    private static Optional<McpSchema.JSONRPCMessage> parse(String json) {
        try {
            return Optional.of(McpSchema.deserializeJsonRpcMessage(SdkDefaults.MAPPER, json));
        } catch (IOException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private Mono<Void> answer(McpSchema.JSONRPCRequest request, InFlightRequests.Request pending) {
        boolean isGreeting = request.method().equals(McpSchema.METHOD_INITIALIZE);
        if (!isGreeting && !greeted) {
            return refuse(request, pending, McpSchema.ErrorCodes.INVALID_REQUEST, "Send initialize first.");
        }
        server.refresh(request.method(), pending.scope());
        Optional<String> problem = ClassicSchema.invalidParams(server.toolbox(), request);
        if (problem.isPresent()) {
            return refuse(request, pending, McpSchema.ErrorCodes.INVALID_PARAMS, problem.get());
        }
        greeted = true;
        McpTransportContext context = TransportContexts.holding(pending.scope());
        Mono<Void> handled =
                session.handle(request).contextWrite(reactor -> reactor.put(McpTransportContext.KEY, context));
        // The session holds every request until this notification, which not all hosts send.
        return isGreeting
                ? handled.then(session.handle(
                        new McpSchema.JSONRPCNotification(McpSchema.METHOD_NOTIFICATION_INITIALIZED, null)))
                : handled;
    }

    private static Mono<Void> refuse(
            McpSchema.JSONRPCRequest request, InFlightRequests.Request pending, int code, String message) {
        return Mono.fromRunnable(() -> pending.answer(MessageWriter.error(Optional.of(request.id()), code, message)));
    }
}
