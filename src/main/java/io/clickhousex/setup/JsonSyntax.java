package io.clickhousex.setup;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clickhousex.config.Config;
import io.clickhousex.core.Json;
import io.clickhousex.core.UserException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** JSON, as strictly as the host reads it. */
record JsonSyntax(String format, ObjectReader reader) implements HostFileSyntax {
    private static final Pattern INDENT = Pattern.compile("(?m)^([ \t]+)\"");
    private static final Pattern COMMENT = Pattern.compile("(//|#)[^\r\n]*|/\\*(?s:.*?)\\*/");

    static JsonSyntax strict() {
        return new JsonSyntax(
                "plain JSON (no comments, no trailing commas)",
                Json.MAPPER.reader().with(StreamReadFeature.STRICT_DUPLICATE_DETECTION));
    }

    static JsonSyntax withComments() {
        return new JsonSyntax(
                "JSON",
                strict().reader
                        .withFeatures(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA));
    }

    static JsonSyntax withCommentsOnly() {
        return new JsonSyntax("JSON (no trailing commas)", strict().reader.with(JsonReadFeature.ALLOW_JAVA_COMMENTS));
    }

    static JsonSyntax ofOwnConfig() {
        return new JsonSyntax("JSON", strict().reader.withFeatures(Config.jsonLiberties()));
    }

    @Override
    public ObjectNode parse(String text) {
        try {
            JsonNode document = reader.readTree(text);
            if (document instanceof ObjectNode object) {
                return object;
            }
            if (document.isMissingNode()) {
                return Json.MAPPER.createObjectNode();
            }
            throw new UserException("It is not a JSON object. Mend that");
        } catch (JsonProcessingException e) {
            throw HostFileSyntax.malformed(format, e);
        }
    }

    @Override
    public String put(String text, List<String> keys, JsonNode value) {
        String lineEnd = HostFileSyntax.lineEnd(text);
        Matcher indent = INDENT.matcher(text);
        Layout layout = new Layout(lineEnd, indent.find() ? indent.group(1) : "  ", keys.size());
        try (JsonParser parser = reader.createParser(text.toCharArray())) {
            if (parser.nextToken() == null) {
                return put((text.isBlank() ? "" : text.stripTrailing() + lineEnd) + "{}" + lineEnd, keys, value);
            }
            int depth = 0;
            int lastEnd = -1;
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                boolean wanted = parser.currentName().equals(keys.get(depth));
                parser.nextToken();
                if (wanted && depth < keys.size() - 1) {
                    depth++;
                    lastEnd = -1;
                    continue;
                }
                int start = tokenStart(parser);
                parser.skipChildren().finishToken();
                lastEnd = (int) parser.currentLocation().getCharOffset();
                if (wanted) {
                    return text.substring(0, start) + layout.of(value) + text.substring(lastEnd);
                }
            }
            String member = Json.write(keys.get(depth)) + ": " + layout.of(value);
            return append(text, lastEnd, tokenStart(parser), member, layout);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The comma goes straight after the last value, and the member after any comment that follows it. */
    private static String append(String text, int lastEnd, int brace, String member, Layout layout) {
        boolean hasComma = lastEnd >= 0
                && COMMENT.matcher(text.substring(lastEnd, brace))
                        .replaceAll("")
                        .contains(",");
        String before = lastEnd < 0 || hasComma
                ? text.substring(0, brace)
                : text.substring(0, lastEnd) + "," + text.substring(lastEnd, brace);
        String gap = before.substring(before.stripTrailing().length());
        boolean ownLine = gap.contains(layout.lineEnd());
        return (ownLine ? before.stripTrailing() : before)
                + layout.newLine(0)
                + member
                + (hasComma ? "," : "")
                + (ownLine ? gap : layout.newLine(-1))
                + text.substring(brace);
    }

    private static int tokenStart(JsonParser parser) {
        return (int) parser.currentTokenLocation().getCharOffset();
    }

    private record Layout(String lineEnd, String indent, int depth) {
        String newLine(int deeper) {
            return lineEnd + indent.repeat(depth + deeper);
        }

        String of(JsonNode value) throws JsonProcessingException {
            DefaultIndenter indenter = new DefaultIndenter(indent, newLine(0));
            Separators separators =
                    Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER);
            return Json.MAPPER
                    .writer(new DefaultPrettyPrinter(separators)
                            .withObjectIndenter(indenter)
                            .withArrayIndenter(indenter))
                    .writeValueAsString(value);
        }
    }
}
