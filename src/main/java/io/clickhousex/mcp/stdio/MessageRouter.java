package io.clickhousex.mcp.stdio;

import static io.modelcontextprotocol.spec.McpSchema.ErrorCodes.INTERNAL_ERROR;
import static io.modelcontextprotocol.spec.McpSchema.ErrorCodes.INVALID_PARAMS;
import static io.modelcontextprotocol.spec.McpSchema.ErrorCodes.INVALID_REQUEST;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.HostLimit;
import io.clickhousex.core.Json;
import io.clickhousex.core.Requester;
import io.clickhousex.mcp.CallExecutor;
import io.clickhousex.mcp.RpcMessages;
import io.clickhousex.tools.api.Toolbox;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hands each well-formed message to the server of its protocol generation, which starts on first use. */
final class MessageRouter {

    private final Toolbox toolbox;
    private final InFlightRequests inFlight;
    private final MessageWriter writer;
    private final CallExecutor calls = new CallExecutor();
    /** Claude Code passes the variable that moves its limit on to the servers that it starts. */
    private final Optional<String> maxOutputTokens = Optional.ofNullable(System.getenv("MAX_MCP_OUTPUT_TOKENS"));

    private @Nullable ClassicStdio classic;
    private @Nullable ModernStdio modern;
    private String greetingHost = "";
    private boolean greetingDeclaredApps;

    MessageRouter(Toolbox toolbox, InFlightRequests inFlight, MessageWriter writer) {
        this.toolbox = toolbox;
        this.inFlight = inFlight;
        this.writer = writer;
    }

    void route(JsonNode message, ReplyTarget target) {
        Optional<Object> id = MessageEnvelope.id(message.path("id"));
        String method = RpcMessages.method(message);
        JsonNode params = message.path("params");
        if (RpcMessages.isResponse(message)) {
            if (classic != null) {
                classic.passResponse(Json.write(message));
            }
            target.noReply();
        } else if (!"2.0".equals(message.path("jsonrpc").textValue())
                || method.isBlank()
                || (message.has("id") && id.isEmpty())
                || (message.hasNonNull("params") && !params.isObject())) {
            target.reply(
                    MessageWriter.error(
                            id,
                            INVALID_REQUEST,
                            "Invalid request. Send jsonrpc \"2.0\", a method, a string or integer id, and params as an object."));
        } else if (id.isPresent()) {
            request(id.get(), method, message, target);
        } else {
            // No other notification concerns this server.
            if (method.equals("notifications/cancelled")) {
                MessageEnvelope.id(params.path("requestId")).ifPresent(inFlight::withdraw);
            }
            target.noReply();
        }
    }

    private void request(Object id, String method, JsonNode message, ReplyTarget target) {
        Optional<String> objection = toolbox.objection(method, Requester.LOCAL);
        if (objection.isPresent()) {
            target.refuse(id, INTERNAL_ERROR, objection.get());
            return;
        }
        boolean isModern = RpcMessages.isModern(message);
        if (!isModern && method.equals("ping")) {
            target.reply(MessageWriter.emptyResult(id));
            return;
        }

        ProtocolGeneration server = isModern ? modern() : classic();

        if (!RpcMessages.hasUsableMeta(
                message, token -> MessageEnvelope.id(token).isPresent())) {
            target.refuse(
                    id,
                    INVALID_PARAMS,
                    "params._meta must be an object, and its progressToken a string or an integer.");

        } else {
            greetingDeclaredApps =
                    method.equals("initialize") ? RpcMessages.declaresApps(message) : greetingDeclaredApps;
            boolean showsApps = isModern ? RpcMessages.declaresApps(message) : greetingDeclaredApps;
            inFlight.add(id, hostLimit(method, message), showsApps, target)
                    .ifPresentOrElse(
                            pending -> run(server, message, pending),
                            () -> target.refuse(id, INVALID_REQUEST, "This id is in use. Send a new one."));
        }
    }

    /** However the work ends, the request has an answer by then. */
    private static void run(ProtocolGeneration server, JsonNode message, InFlightRequests.Request pending) {
        Runnable answerUnlessAnswered = () -> pending.answer(MessageWriter.error(
                Optional.of(pending.id()), INTERNAL_ERROR, "The server could not finish the call."));
        try {
            server.answer(RpcMessages.method(message), Json.plain(message.path("params")), pending)
                    .subscribe(null, fault -> answerUnlessAnswered.run(), answerUnlessAnswered);
        } catch (RuntimeException | VirtualMachineError | LinkageError fault) {
            answerUnlessAnswered.run();
        }
    }

    private HostLimit hostLimit(String method, JsonNode message) {
        if (method.equals("initialize")) {
            greetingHost = RpcMessages.hostName(message);
        }
        return HostLimit.of(List.of(greetingHost, RpcMessages.hostName(message)), maxOutputTokens);
    }

    private ClassicStdio classic() {
        if (classic == null) {
            classic = new ClassicStdio(toolbox, calls, inFlight, writer);
        }
        return classic;
    }

    private ModernStdio modern() {
        if (modern == null) {
            modern = new ModernStdio(toolbox, calls, inFlight, writer);
        }
        return modern;
    }
}
