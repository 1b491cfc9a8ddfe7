package io.clickhousex.mcp.stdio;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.mcp.ApprovalForm;
import io.clickhousex.mcp.Calls;
import io.clickhousex.mcp.ClassicSchema;
import io.clickhousex.mcp.ClassicServer;
import io.clickhousex.mcp.Sdk;
import io.clickhousex.tools.Toolbox;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.server.transport.StdioServerTransportProvider;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCResponse;
import io.modelcontextprotocol.spec.McpServerSession;
import io.modelcontextprotocol.spec.McpServerTransport;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import reactor.core.publisher.Mono;

/** The SDK's stdio transport for revisions 2024-11-05 to 2025-11-25, with a session that knows each request's scope. */
final class ClassicStdio {
    private ClassicStdio() {}

    static Pipe start(Toolbox toolbox, Calls calls, InFlight inFlight, SdkOutput output) {
        Pipe input = new Pipe();
        new ClassicServer(toolbox, calls)
                .start(new StdioServerTransportProvider(Sdk.MAPPER, input, output, Integer.MAX_VALUE) {
                    @Override
                    public void setSessionFactory(McpServerSession.Factory factory) {
                        super.setSessionFactory(transport -> {
                            McpServerTransport ordered = new OrderedTransport(transport);
                            return new ScopedSession(factory.create(ordered), ordered, toolbox, inFlight);
                        });
                    }
                });
        return input;
    }

    /** That transport ends at the first line that it cannot read. */
    static boolean canRead(byte[] message) {
        try {
            McpSchema.deserializeJsonRpcMessage(Sdk.MAPPER, new String(message, UTF_8));
            return true;
        } catch (IOException | IllegalArgumentException e) {
            return false;
        }
    }

    private static final class ScopedSession extends McpServerSession {
        private final McpServerSession session;
        private final McpServerTransport transport;
        private final Toolbox toolbox;
        private final InFlight inFlight;
        private volatile boolean greeted;

        ScopedSession(McpServerSession session, McpServerTransport transport, Toolbox toolbox, InFlight inFlight) {
            super(session.getId(), ApprovalForm.PATIENCE, transport, request -> Mono.empty(), Map.of(), Map.of());
            this.session = session;
            this.transport = transport;
            this.toolbox = toolbox;
            this.inFlight = inFlight;
        }

        /** Completes at once, because the transport stops reading while 256 messages are unfinished. */
        @Override
        public Mono<Void> handle(JSONRPCMessage message) {
            (message instanceof McpSchema.JSONRPCRequest request ? answer(request) : session.handle(message))
                    .onErrorComplete()
                    .subscribe();
            return Mono.empty();
        }

        private Mono<Void> answer(McpSchema.JSONRPCRequest request) {
            boolean isGreeting = request.method().equals(McpSchema.METHOD_INITIALIZE);
            if (!isGreeting && !greeted) {
                return refuse(request, McpSchema.ErrorCodes.INVALID_REQUEST, "Send initialize first.");
            }
            Optional<String> problem = ClassicSchema.invalidParams(toolbox, request);
            if (problem.isPresent()) {
                return refuse(request, McpSchema.ErrorCodes.INVALID_PARAMS, problem.get());
            }
            greeted = true;
            McpTransportContext context = inFlight.scope(request.id()).addTo(McpTransportContext.EMPTY);
            Mono<Void> handled =
                    session.handle(request).contextWrite(reactor -> reactor.put(McpTransportContext.KEY, context));
            // The session holds every request until this notification, which not all hosts send.
            return isGreeting
                    ? handled.then(session.handle(
                            new McpSchema.JSONRPCNotification(McpSchema.METHOD_NOTIFICATION_INITIALIZED, null)))
                    : handled;
        }

        private Mono<Void> refuse(McpSchema.JSONRPCRequest request, int code, String message) {
            return transport.sendMessage(
                    JSONRPCResponse.error(request.id(), new JSONRPCResponse.JSONRPCError(code, message, null)));
        }
    }
}
