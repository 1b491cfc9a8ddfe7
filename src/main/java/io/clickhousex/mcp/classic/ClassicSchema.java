package io.clickhousex.mcp.classic;

import io.clickhousex.core.CallContext;
import io.clickhousex.core.MissingResource;
import io.clickhousex.core.UserException;
import io.clickhousex.mcp.ListCursor;
import io.clickhousex.mcp.SdkDefaults;
import io.clickhousex.mcp.ToolHints;
import io.clickhousex.tools.api.FixedPrompt;
import io.clickhousex.tools.api.TextResource;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.ToolReply;
import io.clickhousex.tools.api.Toolbox;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Our definitions and results in the types of revisions 2024-11-05 to 2025-11-25. */
public final class ClassicSchema {
    private ClassicSchema() {}

    public static McpSchema.ServerCapabilities capabilities(Toolbox toolbox) {
        var capabilities = McpSchema.ServerCapabilities.builder()
                .tools(toolbox.changing().isPresent())
                .resources(false, false);
        return (toolbox.prompts().isEmpty() ? capabilities : capabilities.prompts(false)).build();
    }

    static McpSchema.Prompt prompt(FixedPrompt prompt) {
        return McpSchema.Prompt.builder(prompt.name())
                .description(prompt.description())
                .build();
    }

    static McpSchema.GetPromptResult message(FixedPrompt prompt) {
        McpSchema.Content text = McpSchema.TextContent.builder(prompt.text()).build();
        return new McpSchema.GetPromptResult(
                null, List.of(new McpSchema.PromptMessage(McpSchema.Role.USER, text)), null);
    }

    public static McpSchema.Tool tool(Tool tool) {
        ToolHints hints = ToolHints.of(tool.effect());
        McpSchema.Tool.Builder builder = McpSchema.Tool.builder(
                        tool.name(), tool.inputSchema().json())
                .description(tool.description())
                .meta(SdkDefaults.meta(tool.meta()))
                .annotations(new McpSchema.ToolAnnotations(
                        null, hints.readOnly(), hints.destructive(), hints.idempotent(), hints.openWorld(), null));
        tool.outputSchema().ifPresent(schema -> builder.outputSchema(schema.json()));
        return builder.build();
    }

    public static McpSchema.Resource resource(TextResource resource) {
        return McpSchema.Resource.builder(resource.uri(), resource.name())
                .description(resource.description())
                .mimeType(resource.mimeType())
                .meta(SdkDefaults.meta(resource.meta()))
                .build();
    }

    public static McpSchema.ResourceTemplate template(TextResource resource) {
        return McpSchema.ResourceTemplate.builder(resource.uri(), resource.name())
                .description(resource.description())
                .mimeType(resource.mimeType())
                .meta(SdkDefaults.meta(resource.meta()))
                .build();
    }

    public static McpSchema.CallToolResult call(
            Toolbox toolbox, Tool tool, McpSchema.CallToolRequest request, CallContext call) {
        ToolReply reply = toolbox.call(tool, Objects.requireNonNullElse(request.arguments(), Map.of()), call);
        List<McpSchema.Content> content = reply.texts().stream()
                .<McpSchema.Content>map(
                        text -> McpSchema.TextContent.builder(text).build())
                .toList();
        return new McpSchema.CallToolResult(
                content, reply.isError(), reply.structured().orElse(null), SdkDefaults.meta(reply.meta()));
    }

    public static McpSchema.ReadResourceResult read(Toolbox toolbox, String uri, CallContext call) {
        try {
            Toolbox.Content content = toolbox.read(uri, call);
            return McpSchema.ReadResourceResult.builder(List.of(new McpSchema.TextResourceContents(
                            uri,
                            content.resource().mimeType(),
                            content.text(),
                            SdkDefaults.meta(content.resource().meta()))))
                    .build();
        } catch (UserException failure) {
            throw McpError.builder(
                            failure instanceof MissingResource
                                    ? McpSchema.ErrorCodes.RESOURCE_NOT_FOUND
                                    : McpSchema.ErrorCodes.INTERNAL_ERROR)
                    .message(failure.messageFor(call.requester()))
                    .build();
        }
    }

    /** What is wrong with a request's parameters, where the SDK would report an internal error or a placeholder. */
    public static Optional<String> invalidParams(Toolbox toolbox, McpSchema.JSONRPCRequest request) {
        Map<?, ?> params = request.params() instanceof Map<?, ?> map ? map : Map.of();
        return switch (request.method()) {
            case McpSchema.METHOD_INITIALIZE ->
                lacking(params, "protocolVersion").or(() -> misfit(params, McpSchema.InitializeRequest.class));
            case McpSchema.METHOD_RESOURCES_READ -> lacking(params, "uri");
            case McpSchema.METHOD_PROMPT_GET ->
                toolbox.prompts().isEmpty()
                        ? Optional.empty()
                        : lacking(params, "name").or(() -> misfit(params, McpSchema.GetPromptRequest.class));
            case McpSchema.METHOD_TOOLS_CALL -> lacking(params, "name").or(() -> invalidCall(toolbox, params));
            case McpSchema.METHOD_LOGGING_SET_LEVEL ->
                lacking(params, "level").or(() -> misfit(params, McpSchema.SetLevelRequest.class));
            default -> request.method().endsWith("/list") ? ListCursor.problem(params.get("cursor")) : Optional.empty();
        };
    }

    private static Optional<String> lacking(Map<?, ?> params, String name) {
        return params.get(name) instanceof String text && !text.isBlank()
                ? Optional.empty()
                : Optional.of("params." + name + " must be a string.");
    }

    private static Optional<String> misfit(Map<?, ?> params, Class<?> type) {
        try {
            SdkDefaults.MAPPER.convertValue(params, type);
            return Optional.empty();
        } catch (IllegalArgumentException e) {
            return Optional.of("params do not fit this method. Check their types against the protocol's schema.");
        }
    }

    private static Optional<String> invalidCall(Toolbox toolbox, Map<?, ?> params) {
        String name = String.valueOf(params.get("name"));
        if (toolbox.find(name).isEmpty()) {
            return Optional.of(toolbox.unknownTool(name));
        }
        Object arguments = params.get("arguments");
        return arguments == null || arguments instanceof Map
                ? Optional.empty()
                : Optional.of("params.arguments must be an object.");
    }
}
