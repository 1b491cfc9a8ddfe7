package io.clickhousex.http.routes;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.http.exchange.AuthenticatedRequest;
import io.clickhousex.http.exchange.HttpRoute;
import io.clickhousex.mcp.RpcMessages;
import io.modelcontextprotocol.spec.McpSchema;
import jakarta.servlet.ServletException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** {@code /mcp}: hands each message to the endpoint of its protocol generation. */
public record McpRoute(MessageReader reader, ClassicEndpoint classic, ModernEndpoint modern) implements HttpRoute {
    @Override
    public void serve(AuthenticatedRequest exchange) throws IOException, ServletException {
        reader.read(exchange, body -> {
            if (isModern(exchange.request().getHeader("MCP-Protocol-Version"), body)) {
                modern.serve(exchange, body);
            } else {
                classic.serve(exchange, body);
            }
        });
    }

    /** A revision that nobody knows also goes to the newer server, whose error lists what it speaks. */
    private boolean isModern(@Nullable String revision, JsonNode body) {
        return RpcMessages.isModern(body)
                || (revision != null
                        && !RpcMessages.method(body).equals(McpSchema.METHOD_INITIALIZE)
                        && !classic.server().protocolVersions().contains(revision));
    }
}
