package io.clickhousex.mcp.stdio;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.Optional;
import org.apache.commons.io.input.BOMInputStream;

/** Finds the id of a message: a string or a long. */
final class MessageEnvelope {
    /** For a line that may be endless: skipped strings are not kept, and these bound what is. */
    private static final StreamReadConstraints SALVAGE = StreamReadConstraints.builder()
            .maxNestingDepth(50_000)
            .maxNumberLength(1 << 20)
            .maxStringLength(1 << 20)
            .build();

    private MessageEnvelope() {}

    /**
     * Reads past bytes that are not UTF-8, and further than a message may nest. It reads no further than it must, and
     * keeps what it has found when the rest is malformed.
     */
    static Optional<Object> salvageRequestId(InputStream line) {
        JsonFactory factory = JsonFactory.builder()
                .streamReadConstraints(SALVAGE)
                .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                .build();
        Optional<Object> id = Optional.empty();
        boolean hasMethod = false;
        boolean isResponse = false;
        try (JsonParser parser = factory.createParser(new InputStreamReader(
                BOMInputStream.builder().setInputStream(line).get(), UTF_8))) {
            parser.nextToken();
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                String name = parser.currentName();
                hasMethod |= name.equals("method");
                isResponse = !hasMethod && (isResponse || name.equals("result") || name.equals("error"));
                if (isResponse && id.isPresent()) {
                    break;
                }
                JsonToken value = parser.nextToken();
                if (name.equals("id") && value == JsonToken.VALUE_STRING) {
                    id = Optional.of(parser.getText());
                } else if (name.equals("id") && value == JsonToken.VALUE_NUMBER_INT) {
                    id = Optional.of(parser.getLongValue());
                }
                parser.skipChildren();
            }
        } catch (IOException malformed) {
            // The id may have come before the fault.
        }
        return isResponse ? Optional.empty() : id;
    }

    static Optional<Object> id(JsonNode node) {
        if (node.isTextual()) {
            // Half of a surrogate pair would come back from the SDK as another id.
            return UTF_8.newEncoder().canEncode(node.textValue()) ? Optional.of(node.textValue()) : Optional.empty();
        }
        return node.isIntegralNumber() && node.canConvertToLong() ? Optional.of(node.longValue()) : Optional.empty();
    }
}
