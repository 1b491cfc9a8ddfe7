package io.clickhousex.mcp.classic;

import io.clickhousex.core.CallContext;
import io.clickhousex.core.ProductInfo;
import io.clickhousex.mcp.ApprovalForm;
import io.clickhousex.mcp.CallExecutor;
import io.clickhousex.mcp.ProgressHeartbeat;
import io.clickhousex.mcp.SdkDefaults;
import io.clickhousex.mcp.TransportContexts;
import io.clickhousex.tools.api.FixedPrompt;
import io.clickhousex.tools.api.TextResource;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.Toolbox;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.server.McpAsyncServerExchange;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpServerFeatures.AsyncPromptSpecification;
import io.modelcontextprotocol.server.McpServerFeatures.AsyncResourceSpecification;
import io.modelcontextprotocol.server.McpServerFeatures.AsyncResourceTemplateSpecification;
import io.modelcontextprotocol.server.McpServerFeatures.AsyncToolSpecification;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpServerSession;
import io.modelcontextprotocol.spec.McpServerTransport;
import io.modelcontextprotocol.spec.McpServerTransportProvider;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * The toolbox on the SDK's server for revisions 2024-11-05 to 2025-11-25. It stands where the SDK expects a transport,
 * and opens sessions whose messages go to a callback as objects.
 */
public final class ClassicServer implements McpServerTransportProvider {
    private final Toolbox toolbox;
    private final CallExecutor calls;
    private McpServerSession.@Nullable Factory sessions;

    public ClassicServer(Toolbox toolbox, CallExecutor calls) {
        this.toolbox = toolbox;
        this.calls = calls;
        var server = McpServer.async(this)
                .serverInfo(ProductInfo.NAME, ProductInfo.VERSION)
                .instructions(toolbox.instructions())
                .capabilities(ClassicSchema.capabilities(toolbox))
                .jsonMapper(SdkDefaults.MAPPER)
                .jsonSchemaValidator(SdkDefaults.NO_VALIDATION)
                .validateToolInputs(false)
                .requestTimeout(ApprovalForm.PATIENCE);
        for (Tool tool : toolbox.tools()) {
            server.tools(new AsyncToolSpecification(
                    ClassicSchema.tool(tool), (exchange, request) -> call(tool, exchange, request)));
        }
        for (TextResource resource : toolbox.resources()) {
            if (resource.isTemplate()) {
                server.resourceTemplates(
                        new AsyncResourceTemplateSpecification(ClassicSchema.template(resource), this::read));
            } else {
                server.resources(new AsyncResourceSpecification(ClassicSchema.resource(resource), this::read));
            }
        }
        for (FixedPrompt prompt : toolbox.prompts()) {
            server.prompts(new AsyncPromptSpecification(
                    ClassicSchema.prompt(prompt), (exchange, request) -> Mono.just(ClassicSchema.message(prompt))));
        }
        server.build();
    }

    private Mono<McpSchema.CallToolResult> call(
            Tool tool, McpAsyncServerExchange exchange, McpSchema.CallToolRequest request) {
        CallContext scope = TransportContexts.callIn(exchange.transportContext());
        Optional<ProgressHeartbeat.Listener> listener = Optional.ofNullable(request.progressToken())
                .map(token -> (step, message) -> exchange.progressNotification(
                                new McpSchema.ProgressNotification(token, (double) step, null, message, null))
                        .onErrorComplete()
                        .subscribe());
        return calls.run(
                scope,
                listener,
                new ClassicConfirmation(exchange, scope.cancellation()),
                call -> ClassicSchema.call(toolbox, tool, request, call));
    }

    private Mono<McpSchema.ReadResourceResult> read(
            McpAsyncServerExchange exchange, McpSchema.ReadResourceRequest request) {
        return calls.run(
                TransportContexts.callIn(exchange.transportContext()),
                call -> ClassicSchema.read(toolbox, request.uri(), call));
    }

    /** The callback must not block. */
    public McpServerSession open(Consumer<McpSchema.JSONRPCMessage> send) {
        return Objects.requireNonNull(sessions).create(new CallbackTransport(send));
    }

    @Override
    public void setSessionFactory(McpServerSession.Factory given) {
        sessions = given;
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

    private record CallbackTransport(Consumer<McpSchema.JSONRPCMessage> send) implements McpServerTransport {
        @Override
        public Mono<Void> sendMessage(McpSchema.JSONRPCMessage message) {
            return Mono.fromRunnable(() -> send.accept(message));
        }

        @Override
        public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
            return SdkDefaults.MAPPER.convertValue(data, type);
        }

        @Override
        public Mono<Void> closeGracefully() {
            return Mono.empty();
        }
    }
}
