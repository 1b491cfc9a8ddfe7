package io.clickhousex.testing.jar;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clickhousex.core.Json;
import io.clickhousex.testing.Eventually;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.apache.commons.io.file.PathUtils;

/** The packaged JAR, driven line by line with no SDK in between. Each message that it writes can be taken once. */
public final class RawHost implements AutoCloseable {
    public static final String CLASSIC_REVISION = "2025-11-25";
    public static final String MODERN_REVISION = "2026-07-28";
    public static final String REVISION_KEY = "io.modelcontextprotocol/protocolVersion";

    private final AtomicLong lastId = new AtomicLong(1_000_000);
    private final Map<String, ?> capabilities;
    private final Path home;
    private final Process process;
    private final MessageInbox inbox;

    private RawHost(JarServer.Builder launch, Map<String, ?> capabilities) throws IOException {
        this.capabilities = capabilities;
        home = Files.createTempDirectory("mcp-clickhousex-home-");
        process = launch.process(home)
                .redirectError(home.resolve("stderr").toFile())
                .start();
        inbox = new MessageInbox(process.getInputStream());
    }

    /** Ready for both generations. */
    public static RawHost start(JarServer.Builder launch) {
        RawHost host = launch(launch, Map.of());
        host.initialize(CLASSIC_REVISION);
        return host;
    }

    /** Sends nothing yet. The capabilities are declared in both generations. */
    public static RawHost launch(JarServer.Builder launch, Map<String, ?> capabilities) {
        try {
            return new RawHost(launch, capabilities);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The handshake's result. */
    public JsonNode initialize(String revision) {
        Map<String, ?> params = Map.of(
                "protocolVersion",
                revision,
                "capabilities",
                capabilities,
                "clientInfo",
                Map.of("name", "raw-host", "version", "1"));
        JsonNode reply = ask(request(Generation.CLASSIC, "initialize", params));
        sendLine("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}");
        return reply.path("result");
    }

    /** A request to change or send. Its id is new, and comes last, where hosts written in TypeScript put it. */
    public ObjectNode request(Generation generation, String method, Map<String, ?> params) {
        ObjectNode request = Json.MAPPER.createObjectNode().put("method", method);
        request.set("params", Json.MAPPER.valueToTree(params));
        if (generation == Generation.MODERN) {
            request.withObject("/params/_meta")
                    .put(REVISION_KEY, MODERN_REVISION)
                    .set("io.modelcontextprotocol/clientCapabilities", Json.MAPPER.valueToTree(capabilities));
        }
        return request.put("jsonrpc", "2.0").put("id", lastId.incrementAndGet());
    }

    public ObjectNode toolCall(Generation generation, String tool, Map<String, ?> arguments) {
        return request(generation, "tools/call", Map.of("name", tool, "arguments", arguments));
    }

    /** A tool's result. */
    public JsonNode call(Generation generation, String tool, Map<String, ?> arguments) {
        JsonNode reply = ask(toolCall(generation, tool, arguments));
        if (!reply.has("result")) {
            throw new AssertionError("A protocol error: " + reply);
        }
        return reply.get("result");
    }

    /** The text of a tool's result. */
    public static String text(JsonNode result) {
        return result.at("/content/0/text").asText();
    }

    /** Sends a request and returns the whole reply. */
    public JsonNode ask(JsonNode request) {
        return reply(send(request));
    }

    /** Returns the message's id. */
    public JsonNode send(JsonNode message) {
        sendLine(Json.write(message));
        return message.path("id");
    }

    public void cancel(JsonNode id) {
        sendLine("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":" + id + "}}");
    }

    public void sendLine(String line) {
        sendBytes((line + "\n").getBytes(UTF_8));
    }

    /** Adds no line feed. */
    public synchronized void sendBytes(byte[] bytes) {
        try {
            OutputStream stdin = process.getOutputStream();
            stdin.write(bytes);
            stdin.flush();
        } catch (IOException e) {
            throw new UncheckedIOException("The server has gone. Its standard error:\n" + stderr(), e);
        }
    }

    public JsonNode reply(JsonNode id) {
        String wanted = id.toString();
        return take(message ->
                !message.has("method") && message.path("id").toString().equals(wanted));
    }

    /** Waits for the first message that matches. */
    public JsonNode take(Predicate<JsonNode> wanted) {
        return inbox.take(wanted);
    }

    /** Takes all that has arrived so far. */
    public List<JsonNode> drain() {
        return inbox.drain();
    }

    /** Ends the input, and returns the exit status. */
    public int endInput() {
        try {
            process.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return awaitExit();
    }

    public int awaitExit() {
        inbox.awaitEnd();
        Eventually.holds("the server exits", () -> !process.isAlive());
        return process.exitValue();
    }

    /** Unlike a {@link Process}, the handle leaves the streams open when it sends SIGTERM. */
    public ProcessHandle process() {
        return process.toHandle();
    }

    public String stderr() {
        try {
            return Files.readString(home.resolve("stderr"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        try {
            process().destroy();
            awaitExit();
            PathUtils.deleteDirectory(home);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            process.destroyForcibly();
        }
    }
}
