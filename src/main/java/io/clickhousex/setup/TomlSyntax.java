package io.clickhousex.setup;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import io.clickhousex.core.Json;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** TOML, where the entry is a table with a header of its own. Any other spelling fails the caller's check. */
final class TomlSyntax implements HostFileSyntax {
    private static final String SPACE = "[ \t]*";
    private static final String REST_OF_LINE = SPACE + "(?:#[^\r\n]*)?(?=\r?\n|\\z)";
    private static final Pattern VALUE_END = Pattern.compile("[\"'\\]](?=" + REST_OF_LINE + ")");

    private final TomlMapper mapper = new TomlMapper();

    @Override
    public ObjectNode parse(String text) {
        try {
            return mapper.readValue(text, ObjectNode.class);
        } catch (JsonProcessingException e) {
            throw HostFileSyntax.malformed("TOML 1.0", e);
        }
    }

    @Override
    public String put(String text, List<String> keys, JsonNode value) {
        String lineEnd = HostFileSyntax.lineEnd(text);
        if (value.isObject()) {
            String gap = text.isBlank() ? "" : lineEnd.repeat(text.endsWith(lineEnd) ? 1 : 2);
            return text + gap + table(keys, value, lineEnd);
        }
        String key = keys.get(keys.size() - 1);
        Matcher header = header(keys.subList(0, keys.size() - 1)).matcher(text);
        if (!header.find()) {
            return text;
        }
        if (parse(text).at("/" + String.join("/", keys)).isMissingNode()) {
            return text.substring(0, header.end())
                    + lineEnd
                    + key
                    + " = "
                    + literal(value, lineEnd)
                    + text.substring(header.end());
        }
        Matcher assignment = Pattern.compile("(?m)^" + spelt(key) + "=" + SPACE).matcher(text);
        if (assignment.find(header.end())) {
            Matcher end = VALUE_END.matcher(text).region(assignment.end(), text.length());
            while (end.find()) {
                if (isValue(text.substring(assignment.end(), end.end()))) {
                    return text.substring(0, assignment.end()) + literal(value, lineEnd) + text.substring(end.end());
                }
            }
        }
        return text;
    }

    private boolean isValue(String text) {
        try {
            return mapper.readTree("value = " + text).has("value");
        } catch (JsonProcessingException incomplete) {
            return false;
        }
    }

    private static Pattern header(List<String> keys) {
        String dotted = keys.stream().map(TomlSyntax::spelt).collect(joining("\\."));
        return Pattern.compile("(?m)^" + SPACE + "\\[" + dotted + "]" + REST_OF_LINE);
    }

    private static String spelt(String key) {
        return SPACE + "[\"']?" + key + "[\"']?" + SPACE;
    }

    private static String table(List<String> keys, JsonNode fields, String lineEnd) {
        if (fields.path(HostEntry.NAME).isObject()) {
            return table(List.of(keys.get(0), HostEntry.NAME), fields.get(HostEntry.NAME), lineEnd);
        }
        return "[" + String.join(".", keys) + "]" + lineEnd
                + fields.propertyStream()
                        .map(field -> field.getKey() + " = " + literal(field.getValue(), lineEnd) + lineEnd)
                        .collect(joining());
    }

    /** A JSON string is a TOML string too. */
    private static String literal(JsonNode value, String lineEnd) {
        return value.isArray()
                ? value.valueStream()
                        .map(item -> "  " + literal(item, lineEnd) + "," + lineEnd)
                        .collect(joining("", "[" + lineEnd, "]"))
                : Json.write(value);
    }
}
