package io.clickhousex.tools.api;

import io.clickhousex.core.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A tool's result. Hosts show the model either the object or the text, so both say the same. */
public record ToolReply(Optional<Map<String, Object>> structured, List<String> texts, boolean isError) {
    public static ToolReply of(Map<String, Object> fields) {
        return new ToolReply(Optional.of(fields), List.of(Json.write(fields)), false);
    }

    public static ToolReply error(String message) {
        return new ToolReply(Optional.empty(), List.of(message), true);
    }

    /** First among the result's notes, or in a block of its own where the tool's result has no such key. */
    ToolReply withNote(String note, Tool tool) {
        if (structured.isEmpty()
                || tool.outputSchema()
                        .filter(schema -> schema.hasProperty("notes"))
                        .isEmpty()) {
            return new ToolReply(
                    structured, Stream.concat(texts.stream(), Stream.of(note)).toList(), isError);
        }
        Map<String, Object> fields = new LinkedHashMap<>(structured.get());
        fields.put(
                "notes",
                Stream.concat(Stream.of(note), ((List<?>) fields.getOrDefault("notes", List.of())).stream())
                        .toList());
        return of(fields);
    }
}
