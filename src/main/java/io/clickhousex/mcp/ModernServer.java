package io.clickhousex.mcp;

import io.clickhousex.core.Product;
import io.clickhousex.tools.Toolbox;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.RequestStateCodec;
import io.modelcontextprotocol.modern.server.feature.PromptsFeature;
import io.modelcontextprotocol.modern.server.feature.ResourcesFeature;
import io.modelcontextprotocol.modern.server.feature.ToolsFeature;
import java.util.function.Predicate;

/** The toolbox on the SDK's server for the sessionless revision 2026-07-28. */
public final class ModernServer {
    private ModernServer() {}

    /**
     * Builds the server.
     *
     * @param seal signs a pending approval, and lets it expire
     * @param spend true only the first time that it is given an approval's id
     */
    public static McpServer build(Toolbox toolbox, Calls calls, RequestStateCodec seal, Predicate<String> spend) {
        McpSchema.CacheScope scope = McpSchema.CacheScope.PRIVATE;
        var server = McpServer.builder()
                .serverInfo(McpSchema.Implementation.builder(Product.NAME, Product.VERSION)
                        .build())
                .instructions(toolbox.instructions())
                .jsonMapper(Sdk.MAPPER)
                .requestStateCodec(seal)
                .feature(ToolsFeature.ofAsync(
                        new ModernTools(toolbox, calls, spend), Sdk.MAPPER, Sdk.NO_VALIDATION, 0, scope))
                .feature(ResourcesFeature.ofAsync(new ModernResources(toolbox, calls), Sdk.MAPPER, 0, scope));
        if (!toolbox.prompts().isEmpty()) {
            server.feature(PromptsFeature.ofAsync(new ModernPrompts(toolbox.prompts()), Sdk.MAPPER, 0, scope));
        }
        return server.build();
    }
}
