package io.clickhousex.tools;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A JSON schema in the subset that every host accepts: one type each, no references and no alternatives. */
public record Schema(Map<String, Object> json) {
    public static final Schema TEXT = typed("string");
    public static final Schema FLAG = typed("boolean");
    public static final Schema INTEGER = typed("integer");

    /** An object with any keys. Some hosts refuse one without {@code properties}. */
    public static final Schema MAP = object().with("additionalProperties", true);

    public static Schema object() {
        return typed("object").with("properties", Map.of());
    }

    public static Schema listOf(Schema items) {
        return typed("array").with("items", items.json);
    }

    public static Schema oneOf(List<String> names) {
        return TEXT.with("enum", names);
    }

    public Schema optional(String name, Schema value) {
        Map<Object, Object> properties = new LinkedHashMap<>((Map<?, ?>) json.getOrDefault("properties", Map.of()));
        properties.put(name, value.json);
        return with("properties", properties);
    }

    public Schema required(String name, Schema value) {
        List<Object> names = new ArrayList<>((List<?>) json.getOrDefault("required", List.of()));
        names.add(name);
        return optional(name, value).with("required", names);
    }

    boolean hasProperty(String name) {
        return json.get("properties") instanceof Map<?, ?> properties && properties.containsKey(name);
    }

    public Schema with(String keyword, Object value) {
        Map<String, Object> more = new LinkedHashMap<>(json);
        more.put(keyword, value);
        return new Schema(Collections.unmodifiableMap(more));
    }

    private static Schema typed(String type) {
        return new Schema(Map.of("type", type));
    }
}
