package io.clickhousex.tools;

import io.clickhousex.core.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A tool's result. Hosts show the model either the object or the text, so both say the same. */
public record Reply(Optional<Map<String, Object>> structured, List<String> texts, boolean isError) {
    public static Reply of(Map<String, Object> fields) {
        return new Reply(Optional.of(fields), List.of(Json.write(fields)), false);
    }

    public static Reply error(String message) {
        return new Reply(Optional.empty(), List.of(message), true);
    }
}
