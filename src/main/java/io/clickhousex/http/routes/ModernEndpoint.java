package io.clickhousex.http.routes;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.DaemonThreads;
import io.clickhousex.core.Json;
import io.clickhousex.http.auth.ApprovalSigner;
import io.clickhousex.http.exchange.AuthenticatedRequest;
import io.clickhousex.http.exchange.HangUpWatch;
import io.clickhousex.http.exchange.InFlightCalls;
import io.clickhousex.mcp.CallExecutor;
import io.clickhousex.mcp.RpcMessages;
import io.clickhousex.mcp.SdkDefaults;
import io.clickhousex.mcp.TransportContexts;
import io.clickhousex.mcp.modern.ModernServer;
import io.clickhousex.tools.api.Toolbox;
import io.modelcontextprotocol.modern.server.McpRequestManager;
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
    private final Toolbox toolbox;
    private final CallExecutor calls;
    private final ApprovalSigner approvals;
    private final HttpServlet usual;

    public ModernEndpoint(Toolbox toolbox, CallExecutor calls, InFlightCalls inFlight, ApprovalSigner approvals) {
        this.inFlight = inFlight;
        this.toolbox = toolbox;
        this.calls = calls;
        this.approvals = approvals;
        usual = servlet(ModernServer.build(toolbox, calls, approvals, approvals.folder()::spend));
    }

    private static HttpServlet servlet(McpRequestManager server) {
        return HttpServletMcpTransport.builder(server)
                .jsonMapper(SdkDefaults.MAPPER)
                // The front servlet and the message reader have seen to the path, the headers and the size.
                .httpHeaderValidator(ServerHttpHeaderValidator.NOOP)
                .maxRequestSize(Integer.MAX_VALUE)
                .contextExtractor(request -> TransportContexts.holding(((BufferedRequest) request).scope()))
                .build();
    }

    void serve(AuthenticatedRequest exchange, JsonNode body) throws IOException, ServletException {
        String method = RpcMessages.method(body);
        try (InFlightCalls.Call call = method.equals(ModernServer.LISTEN)
                ? inFlight.listen(exchange, List.of(body))
                : inFlight.begin(exchange, Optional.empty(), List.of(body))) {
            CallContext scope = call.part(body).scope();
            HttpServlet servlet = toolbox.changing().isEmpty()
                    ? usual
                    : servlet(ModernServer.buildForRequest(
                            toolbox.asOf(method, scope),
                            calls,
                            approvals,
                            approvals.folder()::spend,
                            () -> scope.cancellation().isCancelled() || inFlight.isDraining()));
            BufferedRequest request =
                    new BufferedRequest(exchange.request(), Json.MAPPER.writeValueAsBytes(body), scope);
            HangUpWatch watch = new HangUpWatch(exchange.request(), timer, call::cancel);
            try (watch) {
                servlet.service(request, exchange.response());
            }
        }
    }
}
