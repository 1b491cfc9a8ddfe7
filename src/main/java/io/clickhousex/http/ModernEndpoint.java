package io.clickhousex.http;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Daemons;
import io.clickhousex.core.Json;
import io.clickhousex.mcp.Calls;
import io.clickhousex.mcp.ModernServer;
import io.clickhousex.mcp.Sdk;
import io.clickhousex.tools.Toolbox;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.server.transport.HttpServletMcpTransport;
import io.modelcontextprotocol.server.transport.ServerHttpHeaderValidator;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;

/** The SDK's servlet for revision 2026-07-28, under which closing the connection cancels the call. */
final class ModernEndpoint {
    private final ScheduledExecutorService timer = Daemons.timer("hang-ups");
    private final Running running;
    private final HttpServlet servlet;

    ModernEndpoint(Toolbox toolbox, Calls calls, Running running, Approvals approvals) {
        this.running = running;
        servlet = HttpServletMcpTransport.builder(
                        ModernServer.build(toolbox, calls, approvals, approvals.folder()::spend))
                .jsonMapper(Sdk.MAPPER)
                // The gate and the intake have seen to the path, the headers and the size.
                .httpHeaderValidator(ServerHttpHeaderValidator.NOOP)
                .maxRequestSize(Integer.MAX_VALUE)
                .contextExtractor(request -> ((Replayed) request).scope().addTo(McpTransportContext.EMPTY))
                .build();
    }

    void serve(Exchange exchange, JsonNode body) throws IOException, ServletException {
        try (Running.Call call = running.begin(exchange, Optional.empty(), List.of(body))) {
            Replayed request = new Replayed(
                    exchange.request(),
                    Json.MAPPER.writeValueAsBytes(body),
                    call.part(body).scope());
            HangUpWatch watch = new HangUpWatch(exchange.request(), timer, call::cancel);
            try (watch) {
                servlet.service(request, exchange.response());
            }
        }
    }
}
