package io.clickhousex.mcp.stdio;

import static io.modelcontextprotocol.spec.McpSchema.ErrorCodes.INVALID_REQUEST;
import static io.modelcontextprotocol.spec.McpSchema.ErrorCodes.PARSE_ERROR;

import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import io.clickhousex.tools.Toolbox;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.util.Optional;

/** Serves a toolbox on a pair of streams. No line of input can end it. */
public final class StdioServer {
    private static final int MAX_MESSAGE_BYTES = 16 << 20;

    /** On its way to a tool, a message is held several times over, at up to two bytes a character. */
    private static final int HEAP_PER_BYTE = 16;

    private static final Duration GRACE = Duration.ofSeconds(2);
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(2);

    private final int limit =
            (int) Math.min(MAX_MESSAGE_BYTES, Runtime.getRuntime().maxMemory() / HEAP_PER_BYTE);
    private final InFlight inFlight = new InFlight();
    private final Outbox outbox;
    private final Router router;

    public StdioServer(Toolbox toolbox, OutputStream out) {
        outbox = new Outbox(out);
        router = new Router(toolbox, inFlight, outbox);
    }

    /** Returns once the input has ended, and the calls in flight have answered or used up their grace. */
    public void serve(InputStream in) throws IOException {
        Lines lines = new Lines(in);
        while (lines.next()) {
            byte[] line = lines.readNBytes(limit + 1);
            if (line.length > limit) {
                refuse(new SequenceInputStream(new ByteArrayInputStream(line), lines), tooLong());
            } else {
                accept(line);
            }
        }
        inFlight.awaitNone(GRACE);
    }

    /** Stops the calls in flight, and with them their queries. */
    public void stop() {
        inFlight.stopAll();
        inFlight.awaitNone(TIME_TO_STOP);
    }

    private void accept(byte[] line) {
        JsonNode message;
        try {
            message = Json.MAPPER.readTree(line);
        } catch (StreamConstraintsException e) {
            refuse(
                    new ByteArrayInputStream(line),
                    "The message nests too deeply, or holds too long a name or number. Simplify it.");
            return;
        } catch (IOException | NumberFormatException e) {
            outbox.reply(Outbox.error(Optional.empty(), PARSE_ERROR, "Parse error. Send one JSON value a line."));
            return;
        }
        if (message.isArray() && !message.isEmpty()) {
            Batch batch = new Batch(outbox, message.size());
            message.forEach(member -> router.route(member, batch));
        } else if (!message.isMissingNode()) {
            router.route(message, outbox);
        }
    }

    /** With the message's id where it can be found, or the host would wait for ever. */
    private void refuse(InputStream message, String why) {
        outbox.reply(Outbox.error(Envelope.peek(message).id(), INVALID_REQUEST, why));
    }

    private String tooLong() {
        return limit == MAX_MESSAGE_BYTES
                ? "The message is over the limit of 16 MiB. Send less at a time."
                : "The message is over the " + limit
                        + " bytes that fit this server's memory. Send less, or raise -Xmx.";
    }
}
