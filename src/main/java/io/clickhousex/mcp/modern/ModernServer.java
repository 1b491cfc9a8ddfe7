package io.clickhousex.mcp.modern;

import io.clickhousex.core.ProductInfo;
import io.clickhousex.mcp.CallExecutor;
import io.clickhousex.mcp.SdkDefaults;
import io.clickhousex.mcp.ToolListChanges;
import io.clickhousex.tools.api.Toolbox;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.RequestStateCodec;
import io.modelcontextprotocol.modern.server.feature.PromptsFeature;
import io.modelcontextprotocol.modern.server.feature.ResourcesFeature;
import io.modelcontextprotocol.modern.server.feature.ServerChange;
import io.modelcontextprotocol.modern.server.feature.ToolsFeature;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** The toolbox on the SDK's server for the sessionless revision 2026-07-28. */
public final class ModernServer {
    public static final String LISTEN = "subscriptions/listen";

    private ModernServer() {}

    /**
     * Builds the server.
     *
     * @param seal signs a pending approval, and lets it expire
     * @param spend true only the first time that it is given an approval's id
     */
    public static McpServer build(
            Toolbox toolbox, CallExecutor calls, RequestStateCodec seal, Predicate<String> spend) {
        return builder(toolbox, calls, seal, spend).build();
    }

    /** A server for one request to a toolbox that can change. A subscription ends once its listener has gone. */
    public static McpServer buildForRequest(
            Toolbox current,
            CallExecutor calls,
            RequestStateCodec seal,
            Predicate<String> spend,
            BooleanSupplier isOver) {
        return builder(current, calls, seal, spend)
                .subscriptions(
                        () -> ToolListChanges.of(current, isOver).map(version -> new ServerChange.ToolsListChanged()))
                .build();
    }

    private static McpServer.Builder builder(
            Toolbox toolbox, CallExecutor calls, RequestStateCodec seal, Predicate<String> spend) {
        McpSchema.CacheScope scope = McpSchema.CacheScope.PRIVATE;
        var server = McpServer.builder()
                .serverInfo(McpSchema.Implementation.builder(ProductInfo.NAME, ProductInfo.VERSION)
                        .build())
                .instructions(toolbox.instructions())
                .jsonMapper(SdkDefaults.MAPPER)
                .requestStateCodec(seal)
                .feature(ToolsFeature.ofAsync(
                        new ModernTools(toolbox, calls, spend),
                        SdkDefaults.MAPPER,
                        SdkDefaults.NO_VALIDATION,
                        0,
                        scope))
                .feature(ResourcesFeature.ofAsync(new ModernResources(toolbox, calls), SdkDefaults.MAPPER, 0, scope));
        if (!toolbox.prompts().isEmpty()) {
            server.feature(PromptsFeature.ofAsync(new ModernPrompts(toolbox.prompts()), SdkDefaults.MAPPER, 0, scope));
        }
        return server;
    }
}
