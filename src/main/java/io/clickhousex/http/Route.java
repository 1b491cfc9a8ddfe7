package io.clickhousex.http;

import jakarta.servlet.ServletException;
import java.io.IOException;

/** A path behind the checks of host, origin, credentials and load. {@link RemoteServer} lists them. */
interface Route {
    String MCP_PATH = "/mcp";

    /** May block, and may throw a {@link Refusal}. */
    void serve(Exchange exchange) throws IOException, ServletException;
}
