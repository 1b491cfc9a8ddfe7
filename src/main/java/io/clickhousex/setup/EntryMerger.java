package io.clickhousex.setup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clickhousex.core.Json;
import io.clickhousex.core.UserException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Puts an entry into the text of a host's file. Each edit is parsed again, and must have changed nothing else. */
final class EntryMerger {
    private static final String BOM = "\uFEFF";

    private final HostFileSyntax syntax;
    private final String mark;
    private final ObjectNode document;
    private String text;

    private EntryMerger(HostFileSyntax syntax, String original) {
        this.syntax = syntax;
        mark = original.startsWith(BOM) ? BOM : "";
        text = original.substring(mark.length());
        document = syntax.parse(text);
    }

    /** @throws UserException with the cause and the first half of a mend */
    static String into(String original, KnownHost host, HostEntry entry) {
        EntryMerger merger = new EntryMerger(host.syntax(), original);
        JsonNode earlier = host.entryIn(merger.document);
        if (earlier.has("url") || earlier.has("httpUrl")) {
            throw new UserException("Its '" + HostEntry.NAME + "' entry is a remote server. Rename that");
        }
        HostEntry whole = entry.inheriting(earlier);
        if (earlier.findValue("CLICKHOUSE_HOST") != null
                && whole.arguments().stream().noneMatch(word -> word.startsWith(HostEntry.COMPAT))) {
            throw new UserException("Its entry sets CLICKHOUSE_HOST, which would be ignored. Add --compat official");
        }
        return merger.put(host.place(merger.document), host.fields(whole, earlier));
    }

    static JsonNode parse(String original, KnownHost host) {
        return new EntryMerger(host.syntax(), original).document;
    }

    /** Sets any value, at the keys that the parsed text calls for. */
    static String put(String original, HostFileSyntax syntax, Function<JsonNode, List<String>> place, JsonNode value) {
        EntryMerger merger = new EntryMerger(syntax, original);
        return merger.put(place.apply(merger.document), value);
    }

    private String put(List<String> place, JsonNode value) {
        JsonNode addition = value;
        for (int depth = place.size() - 1; depth >= 0; depth--) {
            addition = Json.MAPPER.createObjectNode().set(place.get(depth), addition);
        }
        add(List.of(), document, addition);
        return mark + text;
    }

    private void add(List<String> place, ObjectNode object, JsonNode addition) {
        for (Map.Entry<String, JsonNode> field : addition.properties()) {
            List<String> keys = new ArrayList<>(place);
            keys.add(field.getKey());
            JsonNode present = object.path(field.getKey());
            JsonNode wanted = field.getValue();
            if (wanted.isObject() && present instanceof ObjectNode inner) {
                add(keys, inner, wanted);
            } else if (wanted.isObject() && !present.isMissingNode() && !present.isNull()) {
                throw new UserException("Its '" + String.join(".", keys) + "' is not an object. Mend that");
            } else if (!wanted.equals(present)) {
                object.set(field.getKey(), wanted);
                text = syntax.put(text, keys, wanted);
                requireAgreement(keys);
            }
        }
    }

    private void requireAgreement(List<String> keys) {
        boolean agrees;
        try {
            agrees = syntax.parse(text).equals(document);
        } catch (UserException broken) {
            agrees = false;
        }
        if (!agrees) {
            throw new UserException("Its way of writing '" + String.join(".", keys.subList(0, Math.min(2, keys.size())))
                    + "' cannot be edited safely. Give each server a table of its own");
        }
    }
}
