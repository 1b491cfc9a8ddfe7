package io.clickhousex.http.routes;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import io.clickhousex.mcp.CallExecutor;
import io.clickhousex.mcp.CallScope;
import io.clickhousex.mcp.RpcMessages;
import io.clickhousex.mcp.classic.ClassicSchema;
import io.clickhousex.mcp.classic.ClassicServer;
import io.clickhousex.mcp.classic.ClassicSessionSource;
import io.clickhousex.tools.api.Toolbox;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpServerSession;
import java.util.List;
import java.util.Optional;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The SDK's server for revisions 2024-11-05 to 2025-11-25, with a session that lasts for one request. So any replica
 * can answer, and unlike on the SDK's stateless servlet, progress still flows. No session knows of a form to ask with.
 */
public record ClassicSessions(Toolbox toolbox, ClassicSessionSource source) {
    public ClassicSessions(Toolbox toolbox, CallExecutor calls) {
        this(toolbox, new ClassicServer(toolbox, calls).start());
    }

    List<String> protocolVersions() {
        return source.protocolVersions();
    }

    /** Any progress, and then the response. */
    Flux<Object> answer(JsonNode message, CallScope scope) {
        McpSchema.JSONRPCRequest request = new McpSchema.JSONRPCRequest(
                RpcMessages.method(message),
                Json.MAPPER.convertValue(message.get("id"), Object.class),
                Json.MAPPER.convertValue(message.get("params"), Object.class));
        Optional<String> problem = ClassicSchema.invalidParams(toolbox, request);
        if (problem.isPresent()) {
            return Flux.just(RpcMessages.error(message.get("id"), McpSchema.ErrorCodes.INVALID_PARAMS, problem.get()));
        }

        return Flux.create(sink -> {
            McpServerSession session = source.open(sink::next);
            session.handle(new McpSchema.JSONRPCNotification(McpSchema.METHOD_NOTIFICATION_INITIALIZED, null))
                    .then(session.handle(request))
                    .contextWrite(reactor -> reactor.put(McpTransportContext.KEY, scope.toSdk()))
                    .then(Mono.defer(session::closeGracefully))
                    .subscribe(null, sink::error, sink::complete);
        });
    }
}
