package io.clickhousex.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.DaemonThreads;
import io.clickhousex.core.Json;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.List;

/** Has Jackson study the types of a first conversation on other cores, while the rest of the server starts. */
public final class TypePreloader {
    private TypePreloader() {}

    public static void start() {
        DaemonThreads.named("preload").newThread(TypePreloader::studyRequests).start();
    }

    /** In the order of their use, as a reader of any new type waits for the one that is being studied. */
    private static void studyRequests() {
        var unusedTree = Json.MAPPER.readerFor(JsonNode.class);
        DaemonThreads.named("preload").newThread(TypePreloader::studyReplies).start();
        for (Class<?> read : List.of(McpSchema.InitializeRequest.class, McpSchema.CallToolRequest.class)) {

            var unused = Json.MAPPER.readerFor(read);
        }
    }

    private static void studyReplies() {
        for (Class<?> written : List.of(
                McpSchema.JSONRPCResponse.class,
                McpSchema.InitializeResult.class,
                McpSchema.ListToolsResult.class,
                McpSchema.Tool.class,
                McpSchema.CallToolResult.class,
                McpSchema.TextContent.class)) {
            var unused = Json.MAPPER.writerFor(written);
        }
    }
}
