package io.clickhousex.mcp.stdio;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.mcp.MessageParser;
import io.clickhousex.mcp.ProtocolRejection;
import io.clickhousex.tools.api.Toolbox;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.time.Duration;

/** Serves a toolbox on a pair of streams. No line of input can end it. */
public final class StdioServer {
    private static final Duration GRACE = Duration.ofSeconds(2);
    private static final Duration LAST_WRITES = Duration.ofMillis(500);
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(2);

    private final MessageParser parser = new MessageParser();
    private final InFlightRequests inFlight = new InFlightRequests();
    private final MessageWriter writer;
    private final MessageRouter router;

    public StdioServer(Toolbox toolbox, OutputStream out) {
        writer = new MessageWriter(out, StdioServer::exit);
        router = new MessageRouter(toolbox, inFlight, writer);
    }

    /** Returns once the input has ended, and the calls in flight have answered or used up their grace. */
    public void serve(InputStream in) throws IOException {
        LineReader lines = new LineReader(in);
        while (lines.next()) {
            byte[] line = {};
            try {
                line = lines.readNBytes(parser.maxBytes() + 1);
                accept(parser.parse(line));
            } catch (ProtocolRejection rejection) {
                reject(line, lines, rejection);
            } catch (OutOfMemoryError e) {
                reject(line, lines, MessageParser.tooLargeForHeap());
            }
        }
        inFlight.awaitNone(GRACE);
        writer.awaitWritten(LAST_WRITES);
    }

    /** Under the id of the request where one can be found, or the host would wait for ever. */
    private void reject(byte[] start, InputStream rest, ProtocolRejection rejection) {
        InputStream line = new SequenceInputStream(new ByteArrayInputStream(start), rest);
        writer.reply(MessageWriter.error(MessageEnvelope.salvageRequestId(line), rejection.code(), rejection.reason()));
    }

    /** No write may run whose outcome nobody can hear. The writer stays free, as the shutdown waits for it. */
    private static void exit() {
        new Thread(() -> System.exit(1)).start();
    }

    /** Stops the calls in flight, and with them their queries. */
    public void stop() {
        inFlight.stopAll();
        inFlight.awaitNone(TIME_TO_STOP);
    }

    private void accept(JsonNode message) {
        if (message.isArray() && !message.isEmpty()) {
            BatchReply batch = new BatchReply(writer, message.size());
            message.forEach(member -> router.route(member, batch));
        } else if (!message.isMissingNode()) {
            router.route(message, writer);
        }
    }
}
