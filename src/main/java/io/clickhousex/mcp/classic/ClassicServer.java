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
import io.modelcontextprotocol.server.McpAsyncServer;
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
    private volatile Toolbox toolbox;
    private final McpAsyncServer sdk;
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
            server.tools(specification(tool));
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
        sdk = server.build();
    }

    public Toolbox toolbox() {
        return toolbox;
    }

    /** For a session that lasts one request, since the next may find other tools. */
    public ClassicServer asOf(String method, CallContext call) {
        return toolbox.changing().isEmpty() ? this : new ClassicServer(toolbox.asOf(method, call), calls);
    }

    /** For the one lasting session, between two of its requests. */
    public void refresh(String method, CallContext call) {
        Toolbox now = toolbox.asOf(method, call);
        if (!now.tools().equals(toolbox.tools())) {
            toolbox.tools().forEach(tool -> sdk.removeTool(tool.name()).subscribe());
            now.tools().forEach(tool -> sdk.addTool(specification(tool)).subscribe());
            toolbox = now;
        }
    }

    private AsyncToolSpecification specification(Tool tool) {
        return new AsyncToolSpecification(
                ClassicSchema.tool(tool), (exchange, request) -> call(tool, exchange, request));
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

    /** The transports tell their hosts themselves, once for a change and not once for each tool. */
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
