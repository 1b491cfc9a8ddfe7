package io.clickhousex.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clickhousex.core.Json;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.RawHost;
import java.util.Map;

/**
 * A write that waits for a person.
 *
 * @param asked the server's own request in the classic generation, and the call's result in the modern one
 */
record PendingWrite(RawHost host, Generation generation, ObjectNode call, JsonNode asked) {
    static PendingWrite ask(RawHost host, Generation generation, Map<String, ?> arguments) {
        ObjectNode call = host.toolCall(generation, "run_command", arguments);
        JsonNode id = host.send(call);
        JsonNode asked = generation == Generation.CLASSIC
                ? host.take(message -> message.path("method").asText().equals("elicitation/create"))
                : host.reply(id).path("result");
        return new PendingWrite(host, generation, call, asked);
    }

    String text() {
        return asked.findPath("message").asText();
    }

    /** The call's result. */
    JsonNode answer(JsonNode answer) {
        if (generation == Generation.MODERN) {
            return host.ask(retry(answer)).path("result");
        }
        sendClassic(answer);
        return host.reply(call.path("id")).path("result");
    }

    void sendClassic(JsonNode answer) {
        host.sendLine(Json.write(Map.of("jsonrpc", "2.0", "id", asked.path("id"), "result", answer)));
    }

    /** The modern call again, with the answer. */
    ObjectNode retry(JsonNode answer) {
        ObjectNode retry = call.deepCopy();
        retry.withObject("/params").set("requestState", asked.path("requestState"));
        retry.withObject("/params/inputResponses")
                .set(asked.path("inputRequests").fieldNames().next(), answer);
        return retry;
    }
}
