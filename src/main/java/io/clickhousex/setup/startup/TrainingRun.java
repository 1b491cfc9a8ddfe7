package io.clickhousex.setup.startup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clickhousex.core.Json;
import io.clickhousex.core.UserException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** Plays a host's first conversation with a server, in both protocol generations. */
final class TrainingRun {
    private static final String HANDSHAKE = """
            {"protocolVersion": "2025-11-25", "capabilities": {"roots": {"listChanged": true}, "elicitation": {}},
             "clientInfo": {"name": "rehearsal", "version": "1"}}""";

    private static final String CLASSIC_META = """
            {"progressToken": 1}""";

    private static final String MODERN_META = """
            {"progressToken": 1, "io.modelcontextprotocol/protocolVersion": "2026-07-28",
             "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}},
             "io.modelcontextprotocol/clientInfo": {"name": "rehearsal", "version": "1"}}""";

    private static final List<String> QUERIES = List.of("""
            {"sql": "SELECT 1"}""", """
            {"sql": "SELECT count() FROM shop.orders WHERE id > {id:UInt64}", "parameters": {"id": 0}}""", """
            {"sql": "SELECT * FROM orders ORDER BY id LIMIT 5", "snapshot": true}""");

    private static final String MISTAKE = """
            {"sql": "SELECT * FROM missing"}""";

    private final Writer requests;
    private final BufferedReader replies;
    private int lastId;

    private TrainingRun(Process server) {
        requests = server.outputWriter(UTF_8);
        replies = server.inputReader(UTF_8);
    }

    /** Ends the server's input afterwards. */
    static void playWith(Process server) throws IOException {
        TrainingRun host = new TrainingRun(server);
        host.ask("initialize", Json.tree(HANDSHAKE));
        host.send(message("notifications/initialized"));
        host.converse(CLASSIC_META);
        host.ask("server/discover", params(MODERN_META));
        host.converse(MODERN_META);
        host.requests.close();
    }

    private void converse(String meta) throws IOException {
        ask("tools/list", params(meta));
        ask("resources/list", params(meta));
        for (String arguments : QUERIES) {
            JsonNode result = runQuery(arguments, meta);
            if (result.path("isError").asBoolean()) {
                throw new UserException("A query of the rehearsal failed: " + result.at("/content/0/text"));
            }
        }
        runQuery(MISTAKE, meta);
    }

    private JsonNode runQuery(String arguments, String meta) throws IOException {
        return ask("tools/call", params(meta).put("name", "run_query").set("arguments", Json.tree(arguments)));
    }

    private JsonNode ask(String method, JsonNode params) throws IOException {
        lastId++;
        send(message(method).put("id", lastId).set("params", params));
        for (String line = replies.readLine(); line != null; line = replies.readLine()) {
            JsonNode reply = Json.MAPPER.readTree(line);
            if (reply.has("error")) {
                throw new UserException("The rehearsal's " + method + " failed: " + reply.at("/error/message"));
            }
            if (reply.has("result")) {
                return reply.path("result");
            }
        }
        throw new UserException("The server ended during the rehearsal.");
    }

    private void send(JsonNode message) throws IOException {
        requests.write(Json.write(message) + "\n");
        requests.flush();
    }

    private static ObjectNode message(String method) {
        return Json.MAPPER.createObjectNode().put("jsonrpc", "2.0").put("method", method);
    }

    private static ObjectNode params(String meta) {
        return Json.MAPPER.createObjectNode().set("_meta", Json.tree(meta));
    }
}
