package io.clickhousex.tools.api;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A JSON schema in the subset that every host accepts: one type each, no references and no alternatives. */
public record JsonSchema(Map<String, Object> json) {
    public static final JsonSchema TEXT = typed("string");
    public static final JsonSchema FLAG = typed("boolean");
    public static final JsonSchema INTEGER = typed("integer");

    public static final JsonSchema NUMBER = typed("number");
    public static final JsonSchema LINES = listOf(TEXT);

    /** An object with any keys. Some hosts refuse one without {@code properties}. */
    public static final JsonSchema MAP = object().with("additionalProperties", true);

    public static JsonSchema object() {
        return typed("object").with("properties", Map.of());
    }

    public static JsonSchema listOf(JsonSchema items) {
        return typed("array").with("items", items.json);
    }

    public static JsonSchema oneOf(List<String> names) {
        return TEXT.with("enum", names);
    }

    public JsonSchema optional(String name, JsonSchema value) {
        Map<Object, Object> properties = new LinkedHashMap<>((Map<?, ?>) json.getOrDefault("properties", Map.of()));
        properties.put(name, value.json);
        return with("properties", properties);
    }

    public JsonSchema required(String name, JsonSchema value) {
        List<Object> names = new ArrayList<>((List<?>) json.getOrDefault("required", List.of()));
        names.add(name);
        return optional(name, value).with("required", names);
    }

    boolean hasProperty(String name) {
        return json.get("properties") instanceof Map<?, ?> properties && properties.containsKey(name);
    }

    public JsonSchema with(String keyword, Object value) {
        Map<String, Object> more = new LinkedHashMap<>(json);
        more.put(keyword, value);
        return new JsonSchema(Collections.unmodifiableMap(more));
    }

    private static JsonSchema typed(String type) {
        return new JsonSchema(Map.of("type", type));
    }
}
