package io.clickhousex.testing.jar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clickhousex.core.Json;
import io.clickhousex.testing.Eventually;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A client of the remote server that shows the raw HTTP. */
public record HttpHost(URI url, Generation generation, Map<String, String> headers) {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final String MODERN_REVISION = "2026-07-28";

    public record Answer(HttpResponse<String> response) {
        public int status() {
            return response.statusCode();
        }

        public String body() {
            return response.body();
        }

        /** Empty for one that is absent. */
        public String header(String name) {
            return response.headers().firstValue(name).orElse("");
        }

        /** The one JSON message, or those of an event stream. */
        public List<JsonNode> messages() {
            return header("Content-Type").startsWith("text/event-stream")
                    ? body().lines()
                            .filter(line -> line.startsWith("data: "))
                            .map(line -> Json.tree(line.substring(6)))
                            .toList()
                    : List.of(Json.tree(body()));
        }

        public JsonNode result() {
            assertThat(status()).as(body()).isEqualTo(200);
            List<JsonNode> messages = messages();
            return messages.get(messages.size() - 1).required("result");
        }

        /** The text of a tool's result. */
        public String text() {
            return String.join("\n", result().path("content").findValuesAsText("text"));
        }
    }

    public HttpHost header(String name, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(name, value);
        return new HttpHost(url, generation, more);
    }

    public HttpHost bearer(String token) {
        return header("Authorization", "Bearer " + token);
    }

    public HttpHost at(String path) {
        return new HttpHost(url.resolve(path), generation, headers);
    }

    public Answer initialize() {
        Map<String, ?> client = Map.of("name", "test", "version", "1");
        return request(
                        0,
                        "initialize",
                        Map.of(
                                "protocolVersion",
                                "2025-11-25",
                                "capabilities",
                                Map.of("elicitation", Map.of()),
                                "clientInfo",
                                client))
                .join();
    }

    /** The same client, after an older revision's handshake. */
    public HttpHost inSession() {
        return header("Mcp-Session-Id", initialize().header("Mcp-Session-Id"));
    }

    public Answer query(String sql) {
        return call("run_query", Map.of("sql", sql));
    }

    public Answer call(String tool, Map<String, ?> arguments) {
        return begin(1, tool, arguments).join();
    }

    public CompletableFuture<Answer> begin(int id, String tool, Map<String, ?> arguments) {
        return request(id, "tools/call", Map.of("name", tool, "arguments", arguments));
    }

    public Answer cancel(int id) {
        return post(Json.write(
                Map.of("jsonrpc", "2.0", "method", "notifications/cancelled", "params", Map.of("requestId", id))));
    }

    public CompletableFuture<Answer> request(int id, String method, Map<String, ?> params) {
        return addressed(method, params).send("POST", HttpRequest.BodyPublishers.ofString(body(id, method, params)));
    }

    /** The same request as HTTP/1.1 text, for a test that holds the socket. */
    public String wire(int id, String method, Map<String, ?> params) {
        String body = body(id, method, params);
        StringBuilder text =
                new StringBuilder("POST " + url.getPath() + " HTTP/1.1\r\nHost: " + url.getAuthority() + "\r\n");
        addressed(method, params).headers.forEach((name, value) -> text.append(name + ": " + value + "\r\n"));
        return text + "Content-Type: application/json\r\nContent-Length: " + body.getBytes(UTF_8).length + "\r\n\r\n"
                + body;
    }

    public Answer post(String body) {
        return send("POST", HttpRequest.BodyPublishers.ofString(body)).join();
    }

    public Answer send(String method) {
        return send(method, HttpRequest.BodyPublishers.noBody()).join();
    }

    public CompletableFuture<Answer> send(String method, HttpRequest.BodyPublisher body) {
        return CLIENT.sendAsync(builder().method(method, body).build(), HttpResponse.BodyHandlers.ofString())
                .thenApply(Answer::new);
    }

    /** A GET whose body is read as it arrives. */
    public InputStream open() {
        return CLIENT.sendAsync(builder().build(), HttpResponse.BodyHandlers.ofInputStream())
                .join()
                .body();
    }

    /** A request whose answer is read as it arrives. */
    public InputStream open(String method, Map<String, ?> params) {
        HttpRequest request = addressed(method, params)
                .builder()
                .POST(HttpRequest.BodyPublishers.ofString(body(1, method, params)))
                .build();
        return CLIENT.sendAsync(request, HttpResponse.BodyHandlers.ofInputStream())
                .join()
                .body();
    }

    private HttpRequest.Builder builder() {
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .timeout(Eventually.PATIENCE)
                .header("Content-Type", "application/json")
                .header("Accept", "application/json, text/event-stream");
        headers.forEach(request::setHeader);
        return request;
    }

    public HttpHost addressed(String method, Map<String, ?> params) {
        if (generation == Generation.CLASSIC) {
            return this;
        }
        HttpHost host = header("MCP-Protocol-Version", MODERN_REVISION).header("Mcp-Method", method);
        Object name = params.containsKey("uri") ? params.get("uri") : params.get("name");
        return name == null ? host : host.header("Mcp-Name", name.toString());
    }

    public String body(int id, String method, Map<String, ?> params) {
        ObjectNode tree = Json.MAPPER.valueToTree(params);
        if (generation == Generation.MODERN) {
            tree.withObjectProperty("_meta")
                    .put("io.modelcontextprotocol/protocolVersion", MODERN_REVISION)
                    .withObjectProperty("io.modelcontextprotocol/clientCapabilities");
        }
        return Json.write(Map.of("jsonrpc", "2.0", "id", id, "method", method, "params", tree));
    }
}
