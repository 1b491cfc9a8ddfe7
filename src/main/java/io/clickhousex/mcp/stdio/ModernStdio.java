package io.clickhousex.mcp.stdio;

import io.clickhousex.core.CallContext;
import io.clickhousex.mcp.ApprovalForm;
import io.clickhousex.mcp.CallExecutor;
import io.clickhousex.mcp.SdkDefaults;
import io.clickhousex.mcp.TransportContexts;
import io.clickhousex.mcp.modern.ModernServer;
import io.clickhousex.tools.api.Toolbox;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.server.HmacRequestStateCodec;
import io.modelcontextprotocol.modern.server.McpRequestManager;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import io.modelcontextprotocol.modern.server.RequestStateCodec;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The SDK's server for revision 2026-07-28. */
final class ModernStdio implements ProtocolGeneration {
    private final BiFunction<String, CallContext, McpRequestManager> servers;
    private final MessageWriter writer;

    ModernStdio(Toolbox toolbox, CallExecutor calls, InFlightRequests inFlight, MessageWriter writer) {
        // Its key is random, so an approval is good in this process alone.
        RequestStateCodec seal = HmacRequestStateCodec.builder()
                .ttl(ApprovalForm.PATIENCE)
                .jsonMapper(SdkDefaults.MAPPER)
                .build();
        Set<String> spent = ConcurrentHashMap.newKeySet();
        if (toolbox.changing().isEmpty()) {
            McpRequestManager server = ModernServer.build(toolbox, calls, seal, spent::add);
            servers = (method, call) -> server;
        } else {
            servers = (method, call) -> ModernServer.buildForRequest(
                    toolbox.asOf(method, call),
                    calls,
                    seal,
                    spent::add,
                    () -> call.cancellation().isCancelled() || inFlight.isEnding());
        }
        this.writer = writer;
    }

    @Override
    public Mono<Void> answer(String method, @Nullable Object params, InFlightRequests.Request pending) {
        var request = new JsonRpc.JSONRPCRequest(JsonRpc.JSONRPC_VERSION, method, pending.id(), params);
        return servers.apply(method, pending.scope())
                .handle(TransportContexts.holding(pending.scope()), request)
                .flatMapMany(ModernStdio::messages)
                .doOnNext(message -> {
                    if (message instanceof JsonRpc.JSONRPCResponse) {
                        pending.answer(message);
                    } else {
                        writer.reply(message);
                    }
                })
                .then();
    }

    private static Flux<JsonRpc.JSONRPCMessage> messages(McpTransportResponse response) {
        if (response instanceof McpTransportResponse.Streaming stream) {
            return stream.messages();
        }
        return Flux.just(
                response instanceof McpTransportResponse.Result result
                        ? result.response()
                        : ((McpTransportResponse.Error) response).response());
    }
}
