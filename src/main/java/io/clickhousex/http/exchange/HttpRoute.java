package io.clickhousex.http.exchange;

import jakarta.servlet.ServletException;
import java.io.IOException;

/** A path behind the checks of host, origin, credentials and load. {@code RemoteServer} lists them. */
public interface HttpRoute {
    String MCP_PATH = "/mcp";

    /** May block, and may throw a {@link HttpRefusal}. */
    void serve(AuthenticatedRequest exchange) throws IOException, ServletException;
}
