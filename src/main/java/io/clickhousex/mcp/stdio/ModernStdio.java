package io.clickhousex.mcp.stdio;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.mcp.ApprovalForm;
import io.clickhousex.mcp.Calls;
import io.clickhousex.mcp.ModernServer;
import io.clickhousex.mcp.Sdk;
import io.clickhousex.tools.Toolbox;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.server.HmacRequestStateCodec;
import io.modelcontextprotocol.modern.server.McpRequestManager;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import io.modelcontextprotocol.modern.server.RequestStateCodec;
import io.modelcontextprotocol.modern.server.transport.StdioMcpTransport;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import reactor.core.publisher.Mono;

/** The SDK's stdio transport for revision 2026-07-28, with a server that knows each request's scope. */
record ModernStdio(McpRequestManager server, InFlight inFlight) implements McpRequestManager {
    static Pipe start(Toolbox toolbox, Calls calls, InFlight inFlight, SdkOutput output) {
        // Its key is random, so an approval is good in this process alone.
        RequestStateCodec seal = HmacRequestStateCodec.builder()
                .ttl(ApprovalForm.PATIENCE)
                .jsonMapper(Sdk.MAPPER)
                .build();
        Set<String> spent = ConcurrentHashMap.newKeySet();
        ModernStdio scoped = new ModernStdio(ModernServer.build(toolbox, calls, seal, spent::add), inFlight);
        Pipe input = new Pipe();
        new StdioMcpTransport(scoped, Sdk.MAPPER, input, output, Integer.MAX_VALUE)
                .start()
                .subscribe();
        return input;
    }

    /** That transport answers a request that it cannot read without its id, or not at all. */
    static boolean canRead(byte[] request) {
        try {
            return JsonRpc.deserializeMessage(Sdk.MAPPER, new String(request, UTF_8)) instanceof JsonRpc.JSONRPCRequest;
        } catch (IOException | RuntimeException e) {
            return false;
        }
    }

    @Override
    public Mono<McpTransportResponse> handle(McpTransportContext context, JsonRpc.JSONRPCRequest request) {
        return server.handle(inFlight.scope(request.id()).addTo(context), request);
    }

    @Override
    public Mono<McpTransportResponse> handleBlocking(McpTransportContext context, JsonRpc.JSONRPCRequest request) {
        return handle(context, request);
    }

    @Override
    public Mono<Void> handleNotification(McpTransportContext context, JsonRpc.JSONRPCNotification notification) {
        return server.handleNotification(context, notification);
    }
}
