package io.clickhousex.mcp;

import io.clickhousex.core.Cancellation;
import io.clickhousex.core.Requester;
import io.modelcontextprotocol.common.McpTransportContext;

/** What a transport knows of a request. It reaches the handler through the SDK's transport context. */
public record CallScope(Cancellation cancellation, Requester requester) {
    private static final String KEY = CallScope.class.getName();

    public static CallScope of(McpTransportContext context) {
        return (CallScope) context.get(KEY);
    }

    public McpTransportContext addTo(McpTransportContext context) {
        return key -> key.equals(KEY) ? this : context.get(key);
    }
}
