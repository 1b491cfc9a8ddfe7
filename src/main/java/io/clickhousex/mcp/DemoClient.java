package io.clickhousex.mcp;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.clickhousex.core.ProductInfo;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.spec.McpSchema;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Launches a server and talks to it over stdio with the SDK's client, as a host does. */
public record DemoClient(McpSyncClient sdk) implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    /** A tool's result: its text, and its structured content, which a failure lacks. */
    public record Reply(boolean isError, String text, Map<?, ?> fields) {
        /** The field as text, or the empty string when it is absent. */
        public String field(String name) {
            return Objects.toString(fields.get(name), "");
        }
    }

    /** The server sees the given variables and the few that the SDK passes on, such as PATH; none of our others. */
    public static DemoClient launch(List<String> command, Map<String, String> variables, Consumer<String> stderr) {
        ServerParameters server = ServerParameters.builder(command.get(0))
                .args(command.subList(1, command.size()))
                .env(variables)
                .build();
        var transport = new StdioClientTransport(server, new JacksonMcpJsonMapper(new ObjectMapper())) {
            @Override
            protected ProcessBuilder getProcessBuilder() {
                ProcessBuilder builder = new ProcessBuilder();
                builder.environment().clear();
                return builder;
            }
        };
        transport.setStdErrorHandler(stderr);
        McpSyncClient client = McpClient.sync(transport)
                .clientInfo(McpSchema.Implementation.builder(ProductInfo.NAME + "-demo", ProductInfo.VERSION)
                        .build())
                .jsonSchemaValidator(SdkDefaults.NO_VALIDATION)
                .initializationTimeout(TIMEOUT)
                .requestTimeout(TIMEOUT)
                .build();
        try {
            client.initialize();
        } catch (RuntimeException e) {
            client.closeGracefully();
            throw e;
        }
        return new DemoClient(client);
    }

    public List<String> toolNames() {
        return sdk.listTools().tools().stream().map(McpSchema.Tool::name).toList();
    }

    public Reply call(String tool, Map<String, ?> arguments) {
        McpSchema.CallToolResult result = callTool(tool, arguments);
        String text = result.content().stream()
                .map(content -> content instanceof McpSchema.TextContent block ? block.text() : "")
                .collect(joining("\n"));
        Map<?, ?> fields = result.structuredContent() instanceof Map<?, ?> map ? map : Map.of();
        return new Reply(Boolean.TRUE.equals(result.isError()), text, fields);
    }

    public McpSchema.CallToolResult callTool(String tool, Map<String, ?> arguments) {
        return sdk.callTool(McpSchema.CallToolRequest.builder(tool)
                .arguments(new LinkedHashMap<String, Object>(arguments))
                .build());
    }

    /** Returns once the server has exited. */
    @Override
    public void close() {
        sdk.closeGracefully();
    }
}
