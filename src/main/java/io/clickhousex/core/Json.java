package io.clickhousex.core;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** The one JSON mapper. It keeps every digit of a number. */
public final class Json {
    public static final ObjectMapper MAPPER = new ObjectMapper()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);

    private static final ObjectWriter STREAMING = MAPPER.writer()
            .without(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
            .without(JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM);

    private Json() {}

    /** As maps, lists and scalars. A missing node is null. */
    public static @Nullable Object plain(JsonNode tree) {
        return tree.isMissingNode() ? null : Uncheck.get(() -> MAPPER.treeToValue(tree, Object.class));
    }

    /** Holds no copy of a long text, and neither flushes nor closes its target. */
    public static ObjectWriter streaming() {
        return STREAMING;
    }

    public static String write(Object value) {
        return Uncheck.apply(MAPPER::writeValueAsString, value);
    }

    /** For text that is known to be JSON. */
    public static JsonNode tree(String json) {
        return Uncheck.get(() -> MAPPER.readTree(json));
    }
}
