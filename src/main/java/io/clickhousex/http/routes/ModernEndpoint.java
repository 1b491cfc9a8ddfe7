package io.clickhousex.http.routes;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.DaemonThreads;
import io.clickhousex.core.Json;
import io.clickhousex.http.auth.ApprovalSigner;
import io.clickhousex.http.exchange.AuthenticatedRequest;
import io.clickhousex.http.exchange.HangUpWatch;
import io.clickhousex.http.exchange.InFlightCalls;
import io.clickhousex.mcp.CallExecutor;
import io.clickhousex.mcp.SdkDefaults;
import io.clickhousex.mcp.TransportContexts;
import io.clickhousex.mcp.modern.ModernServer;
import io.clickhousex.tools.api.Toolbox;
import io.modelcontextprotocol.modern.server.transport.HttpServletMcpTransport;
import io.modelcontextprotocol.server.transport.ServerHttpHeaderValidator;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;

/** The SDK's servlet for revision 2026-07-28, under which closing the connection cancels the call. */
public final class ModernEndpoint {
    private final ScheduledExecutorService timer = DaemonThreads.timer("hang-ups");
    private final InFlightCalls inFlight;
    private final HttpServlet servlet;

    public ModernEndpoint(Toolbox toolbox, CallExecutor calls, InFlightCalls inFlight, ApprovalSigner approvals) {
        this.inFlight = inFlight;
        servlet = HttpServletMcpTransport.builder(
                        ModernServer.build(toolbox, calls, approvals, approvals.folder()::spend))
                .jsonMapper(SdkDefaults.MAPPER)
                // The front servlet and the message reader have seen to the path, the headers and the size.
                .httpHeaderValidator(ServerHttpHeaderValidator.NOOP)
                .maxRequestSize(Integer.MAX_VALUE)
                .contextExtractor(request -> TransportContexts.holding(((BufferedRequest) request).scope()))
                .build();
    }

    void serve(AuthenticatedRequest exchange, JsonNode body) throws IOException, ServletException {
        try (InFlightCalls.Call call = inFlight.begin(exchange, Optional.empty(), List.of(body))) {
            BufferedRequest request = new BufferedRequest(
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
