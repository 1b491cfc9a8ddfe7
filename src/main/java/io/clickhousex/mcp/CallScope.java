package io.clickhousex.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.AuditRecord;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Cancellation;
import io.clickhousex.core.Confirmation;
import io.clickhousex.core.ConnectionOverride;
import io.clickhousex.core.HostLimit;
import io.clickhousex.core.MemoryBudget;
import io.clickhousex.core.Requester;
import io.modelcontextprotocol.common.McpTransportContext;
import java.util.Map;
import java.util.function.Consumer;

/** What a transport knows of a request. It reaches the handler through the SDK's transport context. */
public record CallScope(
        Cancellation cancellation, Requester requester, MemoryBudget.Lease memory, HostLimit hostLimit) {
    private static final String KEY = CallScope.class.getName();

    public static CallScope begin(Requester requester, MemoryBudget budget, HostLimit hostLimit) {
        Cancellation cancellation = new Cancellation();
        return new CallScope(cancellation, requester, budget.lease(cancellation), hostLimit);
    }

    /** The name that a request gives its host, in the handshake or in the sessionless revision's metadata. */
    public static String hostName(JsonNode request) {
        JsonNode params = request.path("params");
        JsonNode info = params.has("clientInfo")
                ? params.path("clientInfo")
                : params.path("_meta").path("io.modelcontextprotocol/clientInfo");
        return info.path("name").asText();
    }

    CallContext context(Consumer<String> progress, Confirmation confirmation) {
        return new CallContext(
                cancellation,
                progress,
                confirmation,
                requester,
                ConnectionOverride.NONE,
                new AuditRecord(),
                memory,
                hostLimit);
    }

    public static CallScope of(McpTransportContext context) {
        return (CallScope) context.get(KEY);
    }

    public McpTransportContext toSdk() {
        return McpTransportContext.create(Map.of(KEY, this));
    }
}
