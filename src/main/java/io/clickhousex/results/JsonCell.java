package io.clickhousex.results;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import io.clickhousex.sql.lex.DataType;
import io.clickhousex.sql.lex.KeywordSet;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes cells as JSON, losing nothing. The engine's own JSON turns NaN and infinities into null. */
public record JsonCell(JsonGenerator json, Numbers numbers) {
    public enum Numbers {
        /** Every finite number is a number, with all its digits. */
        BARE,
        /** Decimals, and integers that a double cannot hold, are strings. */
        SAFE_AS_DOUBLES
    }

    private static final Set<String> COMPOSITES = KeywordSet.of("""
            Array Map Tuple Nested QBit Point Ring LineString MultiLineString Polygon MultiPolygon
            """);

    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");
    private static final Pattern INTEGER = Pattern.compile("-?\\d+");
    private static final String MAX_SAFE_INTEGER = "9007199254740991";
    private static final DataType COORDINATE = new DataType("", "Float64", List.of());

    public void write(DataType declared, @Nullable String text) throws IOException {
        DataType type = declared.unwrapped();
        if (text == null) {
            json.writeNull();
        } else if (COMPOSITES.contains(type.name())) {
            literal(type, new CompositeValueReader(text));
        } else if (!type.name().equals("String") && isPrintedBare(type)) {
            bare(type, text);
        } else {
            string(type, text);
        }
    }

    private void literal(DataType declared, CompositeValueReader in) throws IOException {
        DataType type = declared.unwrapped();
        if (in.take('[')) {
            DataType element =
                    type.name().equals("Nested") ? new DataType("", "Tuple", type.arguments()) : member(type, 0);
            json.writeStartArray();
            while (in.hasItemBefore(']')) {
                literal(element, in);
            }
            json.writeEndArray();
        } else if (in.take('{')) {
            json.writeStartObject();
            while (in.hasItemBefore('}')) {
                json.writeFieldName(in.key());
                literal(member(type, 1), in);
            }
            json.writeEndObject();
        } else if (in.take('(')) {
            tuple(type, in);
        } else if (in.atString()) {
            string(type, in.string());
        } else {
            bare(type, in.word());
        }
    }

    private void tuple(DataType type, CompositeValueReader in) throws IOException {
        boolean named = !member(type, 0).field().isEmpty();
        if (named) {
            json.writeStartObject();
        } else {
            json.writeStartArray();
        }
        for (int i = 0; in.hasItemBefore(')'); i++) {
            if (named) {
                json.writeFieldName(member(type, i).field());
            }
            literal(member(type, i), in);
        }
        if (named) {
            json.writeEndObject();
        } else {
            json.writeEndArray();
        }
    }

    private void bare(DataType type, String word) throws IOException {
        if (word.equals("NULL")) {
            json.writeNull();
        } else if (word.equals("true") || word.equals("false")) {
            json.writeBoolean(word.equals("true"));
        } else if (NUMBER.matcher(word).matches() && (numbers == Numbers.BARE || isSafe(type, word))) {
            json.writeNumber(word);
        } else {
            json.writeString(word);
        }
    }

    private void string(DataType type, String text) throws IOException {
        JsonNode document = null;
        try {
            document = type.name().equals("JSON") ? Json.MAPPER.readTree(text) : null;
        } catch (JsonProcessingException holdsBytes) {
            // It stays text, with its \xNN escapes.
        }
        if (document == null) {
            json.writeString(text);
        } else {
            document(type, document);
        }
    }

    private void document(DataType type, JsonNode node) throws IOException {
        if (node.isObject()) {
            json.writeStartObject();
            for (Map.Entry<String, JsonNode> property : node.properties()) {
                json.writeFieldName(property.getKey());
                document(type, property.getValue());
            }
            json.writeEndObject();
        } else if (node.isArray()) {
            json.writeStartArray();
            for (JsonNode element : node) {
                document(type, element);
            }
            json.writeEndArray();
        } else if (node.isTextual()) {
            json.writeString(node.textValue());
        } else {
            bare(type, node.isNull() ? "NULL" : node.asText());
        }
    }

    private static boolean isSafe(DataType type, String number) {
        if (type.isDecimal()) {
            return false;
        }
        if (type.isFloat() || !INTEGER.matcher(number).matches()) {
            return true;
        }
        String digits = number.startsWith("-") ? number.substring(1) : number;
        return digits.length() < MAX_SAFE_INTEGER.length()
                || (digits.length() == MAX_SAFE_INTEGER.length() && digits.compareTo(MAX_SAFE_INTEGER) <= 0);
    }

    /** Shapes name no member types, and a Variant's arguments are alternatives. */
    private static DataType member(DataType type, int index) {
        if (!COMPOSITES.contains(type.name())) {
            return type;
        }
        return index < type.arguments().size() ? type.arguments().get(index) : COORDINATE;
    }

    private static boolean isPrintedBare(DataType type) {
        return type.isNumber() || type.is("Bool") || type.name().startsWith("Interval");
    }
}
