package io.clickhousex.mcp.modern;

import io.clickhousex.core.CallContext;
import io.clickhousex.core.Confirmation;
import io.clickhousex.mcp.CallExecutor;
import io.clickhousex.mcp.ListCursor;
import io.clickhousex.mcp.ProgressHeartbeat;
import io.clickhousex.mcp.SdkDefaults;
import io.clickhousex.mcp.ToolHints;
import io.clickhousex.mcp.TransportContexts;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.ToolReply;
import io.clickhousex.tools.api.Toolbox;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.McpSchema.CallToolOutcome;
import io.modelcontextprotocol.modern.McpSchema.CallToolRequest;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.feature.McpAsyncTool;
import io.modelcontextprotocol.modern.server.feature.McpAsyncToolRepository;
import io.modelcontextprotocol.modern.server.feature.ToolsPage;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import reactor.core.publisher.Mono;

/** The tools in the types of revision 2026-07-28. */
record ModernTools(Toolbox toolbox, CallExecutor calls, Predicate<String> spend) implements McpAsyncToolRepository {
    @Override
    public Mono<ToolsPage> list(McpRequestContext context, String cursor) {
        return ListCursor.onlyPage(
                cursor,
                ToolsPage.of(toolbox.tools().stream().map(ModernTools::define).toList()));
    }

    @Override
    public Mono<McpAsyncTool> find(McpRequestContext context, String name) {
        return Mono.justOrEmpty(toolbox.find(name))
                .switchIfEmpty(Mono.error(() -> McpException.invalidParams(toolbox.unknownTool(name))))
                .map(tool -> McpAsyncTool.of(define(tool), (same, request) -> respond(tool, context, request)));
    }

    private Mono<McpAsyncResponse<CallToolOutcome>> respond(
            Tool tool, McpRequestContext context, CallToolRequest request) {
        CallContext begun = TransportContexts.callIn(context.transportContext());
        Confirmation asker = new ModernConfirmation(context, request, spend);
        Function<CallContext, CallToolOutcome> handler = call -> call(tool, request, call);
        if (context.progressToken() == null) {
            return calls.run(begun, Optional.empty(), asker, handler).map(McpAsyncResponse::result);
        }
        return Mono.just(McpAsyncResponse.streaming(notifier -> {
            ProgressHeartbeat.Listener listener = (step, message) ->
                    notifier.progress(step, null, message).onErrorComplete().subscribe();
            return calls.run(begun, Optional.of(listener), asker, handler);
        }));
    }

    private CallToolOutcome call(Tool tool, CallToolRequest request, CallContext call) {
        try {
            ToolReply reply = toolbox.call(tool, Objects.requireNonNullElse(request.arguments(), Map.of()), call);
            McpSchema.CallToolResult.Builder result =
                    McpSchema.CallToolResult.builder().isError(reply.isError()).meta(SdkDefaults.meta(reply.meta()));
            reply.texts()
                    .forEach(text -> result.addContent(
                            McpSchema.TextContent.builder(text).build()));
            reply.structured().ifPresent(result::structuredContent);
            return result.build();
        } catch (ModernConfirmation.AnswerNeeded needed) {
            return needed.result();
        }
    }

    private static McpSchema.Tool define(Tool tool) {
        ToolHints hints = ToolHints.of(tool.effect());
        McpSchema.Tool.Builder builder = McpSchema.Tool.builder(
                        tool.name(), tool.inputSchema().json())
                .description(tool.description())
                .meta(SdkDefaults.meta(tool.meta()))
                .annotations(new McpSchema.ToolAnnotations(
                        null, hints.readOnly(), hints.destructive(), hints.idempotent(), hints.openWorld()));
        tool.outputSchema().ifPresent(schema -> builder.outputSchema(schema.json()));
        return builder.build();
    }
}
