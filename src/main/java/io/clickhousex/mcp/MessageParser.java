package io.clickhousex.mcp;

import static io.modelcontextprotocol.spec.McpSchema.ErrorCodes.INVALID_REQUEST;
import static io.modelcontextprotocol.spec.McpSchema.ErrorCodes.PARSE_ERROR;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.clickhousex.core.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Objects;

/** Reads a line or a body as JSON, within limits that keep it from exhausting the heap or the stack. */
public final class MessageParser {
    private static final int MAX_BYTES = 16 << 20;
    private static final int MAX_BATCH = 1_000;

    /** Well under the SDK's own 1,000, which it also applies to what it writes. */
    private static final int MAX_DEPTH = 200;

    /** On its way to a tool, a message is held several times over, at up to two bytes a character. */
    private static final int HEAP_PER_BYTE = 24;

    /** Each of those copies makes an object or two of a token. */
    private static final int HEAP_PER_TOKEN = 512;

    private final long heap = Runtime.getRuntime().maxMemory();
    private final int maxBytes = (int) Math.min(MAX_BYTES, heap / HEAP_PER_BYTE);
    private final JsonFactory factory = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxTokenCount(heap / HEAP_PER_TOKEN)
                    .build())
            .build();

    public int maxBytes() {
        return maxBytes;
    }

    /** A blank line is a missing node. */
    public JsonNode parse(byte[] line) throws ProtocolRejection {
        if (line.length > maxBytes) {
            throw maxBytes == MAX_BYTES
                    ? new ProtocolRejection(
                            INVALID_REQUEST, "The message is over the limit of 16 MiB. Send less at a time.")
                    : tooLargeForHeap();
        }
        JsonNode message = tree(decode(line));
        if (message.isArray() && message.size() > MAX_BATCH) {
            throw new ProtocolRejection(
                    INVALID_REQUEST, "The batch is over " + MAX_BATCH + " messages. Send fewer at a time.");
        }
        return message;
    }

    private JsonNode tree(CharBuffer text) throws ProtocolRejection {
        try (JsonParser parser = factory.createParser(text.array(), text.position(), text.remaining())) {
            try {
                return Objects.<JsonNode>requireNonNullElse(Json.MAPPER.readTree(parser), MissingNode.getInstance());
            } catch (StreamConstraintsException e) {
                throw parser.currentTokenCount() > heap / HEAP_PER_TOKEN
                        ? tooLargeForHeap()
                        : new ProtocolRejection(
                                INVALID_REQUEST,
                                "The message nests too deeply, or holds too long a name or number. Simplify it.");
            }
        } catch (IOException | NumberFormatException e) {
            throw new ProtocolRejection(PARSE_ERROR, "Parse error. Send one JSON value at a time.");
        }
    }

    /** Jackson's own decoder lets overlong forms through, and guesses at other encodings. */
    private static CharBuffer decode(byte[] line) throws ProtocolRejection {
        try {
            CharBuffer text = UTF_8.newDecoder().decode(ByteBuffer.wrap(line));
            return text.position(text.hasRemaining() && text.get(0) == '\uFEFF' ? 1 : 0);
        } catch (CharacterCodingException e) {
            throw new ProtocolRejection(PARSE_ERROR, "The message is not valid UTF-8. Send it in that encoding.");
        }
    }

    public static ProtocolRejection tooLargeForHeap() {
        return new ProtocolRejection(
                INVALID_REQUEST, "The message is too large for this server's memory. Send less, or raise Java's -Xmx.");
    }
}
