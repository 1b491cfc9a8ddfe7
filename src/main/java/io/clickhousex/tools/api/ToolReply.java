package io.clickhousex.tools.api;

import io.clickhousex.core.HostLimit;
import io.clickhousex.core.Json;
import io.clickhousex.results.MiddleTruncation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A tool's result. Hosts show the model either the object or the text, so both say the same.
 *
 * @param meta the result's {@code _meta}, which a host passes to a tool's view and keeps from the model
 */
public record ToolReply(
        Optional<Map<String, Object>> structured, List<String> texts, boolean isError, Map<String, Object> meta) {
    private static final int LEAST_CHARS = 100;

    public ToolReply(Optional<Map<String, Object>> structured, List<String> texts, boolean isError) {
        this(structured, texts, isError, Map.of());
    }

    public ToolReply withMeta(Map<String, Object> given) {
        return new ToolReply(structured, texts, isError, given);
    }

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

    /** Shortens the longest fields of a result that its host would reject. Rows come fitted, with their count. */
    ToolReply fittedTo(HostLimit limit) {
        if (structured.isEmpty() || texts.size() != 1) {
            return this;
        }
        Map<String, Object> whole = structured.get();
        ToolReply fitted = this;
        for (int room = texts.get(0).length(); limit.shareOf(fitted.texts().get(0)) > 1 && room > LEAST_CHARS; ) {
            room = room * 9 / 10;
            Map<String, Object> fields = new LinkedHashMap<>();
            for (Map.Entry<String, Object> field : whole.entrySet()) {
                fields.put(
                        field.getKey(),
                        field.getKey().equals("data") ? field.getValue() : shorten(field.getValue(), room));
            }
            fitted = ToolReply.of(fields);
        }
        return fitted;
    }

    private static Object shorten(Object value, int room) {
        if (value instanceof String text) {
            return MiddleTruncation.middle(text, room);
        }
        if (!(value instanceof List<?> lines)) {
            return value;
        }
        List<Object> kept = new ArrayList<>();
        int left = room;
        for (Object line : lines) {
            left -= line.toString().length();
            if (left < 0) {
                kept.add("…" + (lines.size() - kept.size()) + " more, cut to fit this host's limit");
                break;
            }
            kept.add(line);
        }
        return kept;
    }
}
