package io.clickhousex.mcp;

import io.clickhousex.core.CallContext;
import io.modelcontextprotocol.common.McpTransportContext;
import java.util.Map;

/** Carries a call from its transport to its handler, through the SDK. */
public final class TransportContexts {
    private static final String KEY = CallContext.class.getName();

    private TransportContexts() {}

    public static CallContext callIn(McpTransportContext context) {
        return (CallContext) context.get(KEY);
    }

    public static McpTransportContext holding(CallContext call) {
        return McpTransportContext.create(Map.of(KEY, call));
    }
}
