package io.clickhousex.mcp.stdio;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/**
 * What can be told of a message without holding it.
 *
 * @param id a string or a long
 */
record Envelope(Optional<Object> id, boolean isResponse) {
    /** Reads no further than it must, and keeps what it has found when the rest is malformed. */
    static Envelope peek(InputStream message) {
        Optional<Object> id = Optional.empty();
        boolean isResponse = false;
        try (JsonParser parser = Json.MAPPER.createParser(message)) {
            parser.nextToken();
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                String name = parser.currentName();
                isResponse |= name.equals("result") || name.equals("error");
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
            return new Envelope(id, isResponse);
        }
        return new Envelope(id, isResponse);
    }

    static Optional<Object> id(JsonNode node) {
        if (node.isTextual()) {
            return Optional.of(node.textValue());
        }
        return node.isIntegralNumber() && node.canConvertToLong() ? Optional.of(node.longValue()) : Optional.empty();
    }
}
