package io.clickhousex.mcp.stdio;

import static io.modelcontextprotocol.spec.McpSchema.ErrorCodes.INTERNAL_ERROR;
import static io.modelcontextprotocol.spec.McpSchema.ErrorCodes.INVALID_PARAMS;
import static io.modelcontextprotocol.spec.McpSchema.ErrorCodes.INVALID_REQUEST;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import io.clickhousex.core.Requester;
import io.clickhousex.mcp.Calls;
import io.clickhousex.tools.Toolbox;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hands each well-formed message to the server of its protocol generation, which starts on first use. */
final class Router {
    private static final String MODERN_MARK = "io.modelcontextprotocol/protocolVersion";

    private final Toolbox toolbox;
    private final InFlight inFlight;
    private final SdkOutput output;
    private final Calls calls = new Calls();
    private @Nullable Pipe classic;
    private @Nullable Pipe modern;

    Router(Toolbox toolbox, InFlight inFlight, Outbox outbox) {
        this.toolbox = toolbox;
        this.inFlight = inFlight;
        output = new SdkOutput(inFlight, outbox);
    }

    void route(JsonNode message, Destination destination) {
        Optional<Object> id = Envelope.id(message.path("id"));
        String method = message.path("method").textValue();
        JsonNode params = message.path("params");
        if (!message.has("method") && (message.has("result") || message.has("error"))) {
            passResponse(bytes(message));
            destination.noReply();
        } else if (!"2.0".equals(message.path("jsonrpc").textValue())
                || method == null
                || method.isBlank()
                || (message.has("id") && id.isEmpty())
                || (message.hasNonNull("params") && !params.isObject())) {
            destination.reply(
                    Outbox.error(
                            id,
                            INVALID_REQUEST,
                            "Invalid request. Send jsonrpc \"2.0\", a method, a string or integer id, and params as an object."));
        } else if (id.isPresent()) {
            request(id.get(), method, message, destination);
        } else {
            // No other notification concerns this server.
            if (method.equals("notifications/cancelled")) {
                Envelope.id(params.path("requestId")).ifPresent(inFlight::withdraw);
            }
            destination.noReply();
        }
    }

    private void request(Object id, String method, JsonNode message, Destination destination) {
        Optional<String> objection = toolbox.objection(method, Requester.LOCAL);
        if (objection.isPresent()) {
            destination.reply(Outbox.error(Optional.of(id), INTERNAL_ERROR, objection.get()));
            return;
        }
        JsonNode meta = message.path("params").path("_meta");
        boolean isModern = meta.has(MODERN_MARK) || method.equals("server/discover");
        if (!isModern && method.equals("ping")) {
            destination.reply(Outbox.emptyResult(id));
            return;
        }
        // First, as Jackson may still be studying the types that the checks below need.
        Pipe server = isModern ? modern() : classic();
        byte[] bytes = bytes(message);
        if (!isUsable(meta)) {
            destination.reply(Outbox.error(
                    Optional.of(id),
                    INVALID_PARAMS,
                    "params._meta must be an object, and its progressToken a string or an integer."));
        } else if (!(isModern ? ModernStdio.canRead(bytes) : ClassicStdio.canRead(bytes))) {
            destination.reply(Outbox.error(
                    Optional.of(id), INVALID_REQUEST, "Invalid request. Remove stray members and outsize numbers."));
        } else if (!inFlight.add(id, destination)) {
            destination.reply(Outbox.error(Optional.of(id), INVALID_REQUEST, "This id is in use. Send a new one."));
        } else {
            server.send(bytes);
        }
    }

    private static boolean isUsable(JsonNode meta) {
        return meta.isObject()
                ? !meta.hasNonNull("progressToken")
                        || Envelope.id(meta.path("progressToken")).isPresent()
                : meta.isMissingNode() || meta.isNull();
    }

    private void passResponse(byte[] response) {
        if (classic != null && ClassicStdio.canRead(response)) {
            classic.send(response);
        }
    }

    private Pipe classic() {
        if (classic == null) {
            classic = ClassicStdio.start(toolbox, calls, inFlight, output);
        }
        return classic;
    }

    private Pipe modern() {
        if (modern == null) {
            modern = ModernStdio.start(toolbox, calls, inFlight, output);
        }
        return modern;
    }

    /** Written anew, so that no byte order mark or carriage return reaches the SDK. */
    private static byte[] bytes(JsonNode message) {
        try {
            return Json.MAPPER.writeValueAsBytes(message);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
