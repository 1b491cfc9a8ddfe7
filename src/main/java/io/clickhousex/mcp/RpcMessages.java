package io.clickhousex.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clickhousex.core.Json;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the transports read of a JSON-RPC message. */
public final class RpcMessages {
    private RpcMessages() {}

    /** The one message, or those of a batch, which revision 2025-03-26 allows. */
    public static List<JsonNode> in(JsonNode body) {
        return body.isArray() && !body.isEmpty() ? body.valueStream().toList() : List.of(body);
    }

    public static String method(JsonNode message) {
        return Objects.requireNonNullElse(message.path("method").textValue(), "");
    }

    public static JsonNode meta(JsonNode message) {
        return message.path("params").path("_meta");
    }

    public static boolean isWellFormed(JsonNode message) {

        boolean isResponse = isResponse(message);
        return "2.0".equals(message.path("jsonrpc").textValue())
                && (isResponse || !method(message).isBlank())
                && (isResponse || !message.has("id") || isId(message.path("id")))
                && (!message.hasNonNull("params") || message.path("params").isObject())
                && hasUsableMeta(message, RpcMessages::isId);
    }

    public static boolean hasUsableMeta(JsonNode message, Predicate<JsonNode> isId) {
        JsonNode meta = meta(message);
        return (meta.isObject() || meta.isMissingNode() || meta.isNull())
                && (!meta.hasNonNull("progressToken") || isId.test(meta.path("progressToken")));
    }

    public static boolean isResponse(JsonNode message) {
        return !message.has("method") && (message.has("result") || message.has("error"));
    }

    /** Whether the message itself says that it is of the sessionless revision. */
    public static boolean isModern(JsonNode message) {
        return meta(message).has("io.modelcontextprotocol/protocolVersion")
                || method(message).equals("server/discover");
    }

    public static boolean isRequest(JsonNode message) {
        return message.has("method") && message.has("id");
    }

    public static ObjectNode error(@Nullable JsonNode id, int code, String text) {
        ObjectNode response = Json.MAPPER.createObjectNode().put("jsonrpc", "2.0");
        if (id != null && isId(id)) {
            response.set("id", id);
        }
        response.putObject("error").put("code", code).put("message", text);
        return response;
    }

    private static boolean isId(JsonNode node) {
        return node.isTextual() || (node.isIntegralNumber() && node.canConvertToLong());
    }

    /** The name that a request gives its host, in the handshake or in the sessionless revision's metadata. */
    public static String hostName(JsonNode request) {
        JsonNode params = request.path("params");
        JsonNode info = params.has("clientInfo")
                ? params.path("clientInfo")
                : meta(request).path("io.modelcontextprotocol/clientInfo");
        return info.path("name").asText();
    }

    /** Whether the request declares the extension MCP Apps, in the same two places. */
    public static boolean declaresApps(JsonNode request) {
        JsonNode capabilities = method(request).equals("initialize")
                ? request.path("params").path("capabilities")
                : meta(request).path("io.modelcontextprotocol/clientCapabilities");
        return capabilities
                .path("extensions")
                .path("io.modelcontextprotocol/ui")
                .path("mimeTypes")
                .valueStream()
                .anyMatch(type -> type.asText().replace(" ", "").equals("text/html;profile=mcp-app"));
    }
}
