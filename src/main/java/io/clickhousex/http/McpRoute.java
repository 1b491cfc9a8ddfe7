package io.clickhousex.http;

import com.fasterxml.jackson.databind.JsonNode;
import io.modelcontextprotocol.spec.McpSchema;
import jakarta.servlet.ServletException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** {@code /mcp}: hands each message to the endpoint of its protocol generation. */
record McpRoute(Intake intake, ClassicEndpoint classic, ModernEndpoint modern) implements Route {
    @Override
    public void serve(Exchange exchange) throws IOException, ServletException {
        intake.read(exchange, body -> {
            if (isModern(exchange.request().getHeader("MCP-Protocol-Version"), body)) {
                modern.serve(exchange, body);
            } else {
                classic.serve(exchange, body);
            }
        });
    }

    /** A revision that nobody knows also goes to the newer server, whose error lists what it speaks. */
    private boolean isModern(@Nullable String revision, JsonNode body) {
        String method = Messages.method(body);
        return Messages.meta(body).has("io.modelcontextprotocol/protocolVersion")
                || method.equals("server/discover")
                || (revision != null
                        && !method.equals(McpSchema.METHOD_INITIALIZE)
                        && !classic.sessions().protocolVersions().contains(revision));
    }
}
