package io.clickhousex.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The JAR on stdio, with as little of our own as can be between a request and its reply. */
final class StdioClient implements AutoCloseable {
    private static final byte[] INITIALIZED =
            "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n".getBytes(UTF_8);

    private final Process process;
    private final byte[] buffer = new byte[1 << 16];
    private final byte[] toolList;
    private int lastId;

    /** Opens the conversation as hosts do: initialize, then tools/list. */
    StdioClient(ProcessBuilder launch) throws IOException {
        process = launch.redirectError(ProcessBuilder.Redirect.DISCARD).start();
        exchange(request(
                "initialize",
                Map.of(
                        "protocolVersion",
                        "2025-11-25",
                        "capabilities",
                        Map.of(),
                        "clientInfo",
                        Map.of("name", "benchmark", "version", "1"))));
        process.getOutputStream().write(INITIALIZED);
        toolList = exchange(request("tools/list", Map.of()));
    }

    JsonNode tools() {
        return result(toolList).required("tools");
    }

    /** The nanoseconds from the request's first byte to the reply's last. The reply is checked after that. */
    long time(MeasuredCall call) throws IOException {
        byte[] request = request("tools/call", Map.of("name", call.tool(), "arguments", call.arguments()));
        long start = System.nanoTime();
        byte[] reply = exchange(request);
        long nanos = System.nanoTime() - start;
        call.check().accept(structured(reply));
        return nanos;
    }

    JsonNode call(String tool, Map<String, ?> arguments) throws IOException {
        return structured(exchange(request("tools/call", Map.of("name", tool, "arguments", arguments))));
    }

    String read(String uri) throws IOException {
        return result(exchange(request("resources/read", Map.of("uri", uri))))
                .at("/contents/0/text")
                .asText();
    }

    /** In megabytes of 2^20 bytes, as Linux counts it: shared files included. */
    double peakMemory() throws IOException {
        String line = Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status")).stream()
                .filter(status -> status.startsWith("VmHWM:"))
                .findFirst()
                .orElseThrow();
        return Long.parseLong(line.replaceAll("\\D", "")) / 1024.0;
    }

    @Override
    public void close() throws IOException {
        process.getOutputStream().close();
        assertThat(process.onExit().join().exitValue()).isZero();
    }

    private byte[] request(String method, Map<String, ?> params) {
        return (Json.write(Map.of("jsonrpc", "2.0", "id", ++lastId, "method", method, "params", params)) + "\n")
                .getBytes(UTF_8);
    }

    private byte[] exchange(byte[] request) throws IOException {
        process.getOutputStream().write(request);
        process.getOutputStream().flush();
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        int count;
        do {
            count = process.getInputStream().read(buffer);
            if (count < 0) {
                throw new EOFException("The server ended");
            }
            line.write(buffer, 0, count);
        } while (buffer[count - 1] != '\n');
        return line.toByteArray();
    }

    private static JsonNode structured(byte[] reply) {
        JsonNode result = result(reply);
        assertThat(result.has("structuredContent")).as(result::toString).isTrue();
        return result.get("structuredContent");
    }

    private static JsonNode result(byte[] reply) {
        JsonNode message = Json.tree(new String(reply, UTF_8));
        assertThat(message.has("result")).as(message::toString).isTrue();
        return message.get("result");
    }
}
