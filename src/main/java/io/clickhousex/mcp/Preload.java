package io.clickhousex.mcp;

import io.clickhousex.core.Daemons;
import io.clickhousex.core.Json;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.List;

/** Has Jackson study the types of a first conversation on another core, while the rest of the server starts. */
public final class Preload {
    private Preload() {}

    public static void start() {
        Daemons.named("preload").newThread(Preload::studyTypes).start();
    }

    private static void studyTypes() {
        for (Class<?> read : List.of(McpSchema.InitializeRequest.class, McpSchema.CallToolRequest.class)) {
            var unused = Json.MAPPER.readerFor(read);
        }
        for (Class<?> written : List.of(
                McpSchema.JSONRPCResponse.class,
                McpSchema.InitializeResult.class,
                McpSchema.Tool.class,
                McpSchema.CallToolResult.class,
                McpSchema.TextContent.class)) {
            var unused = Json.MAPPER.writerFor(written);
        }
    }
}
