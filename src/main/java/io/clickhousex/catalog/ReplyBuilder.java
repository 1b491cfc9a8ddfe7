package io.clickhousex.catalog;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A reply under construction. It holds lines in lists, since a line end inside a JSON string would be escaped. */
public final class ReplyBuilder {
    private final Map<String, Object> fields = new LinkedHashMap<>();
    private final List<String> notes = new ArrayList<>();

    public ReplyBuilder value(String key, Object value) {
        fields.put(key, value);
        return this;
    }

    /** An empty text is left out. */
    public ReplyBuilder put(String key, String text) {
        if (!text.isEmpty()) {
            fields.put(key, text);
        }
        return this;
    }

    /** An empty list is left out. */
    public ReplyBuilder put(String key, List<String> lines) {
        if (!lines.isEmpty()) {
            fields.put(key, lines);
        }
        return this;
    }

    /** As many lines as fit, with a note on the rest. */
    public ReplyBuilder put(String key, List<String> lines, int maxChars) {
        List<String> kept = CompactText.within(lines, maxChars);
        if (kept.size() < lines.size()) {
            note("'" + key + "' is cut: " + (lines.size() - kept.size()) + " more.");
        }
        return put(key, kept);
    }

    /** More lines, after those that the key already has. */
    public ReplyBuilder append(String key, List<String> more) {
        List<String> lines = new ArrayList<>();
        if (fields.get(key) instanceof List<?> earlier) {
            earlier.forEach(line -> lines.add(line.toString()));
        }
        lines.addAll(more);
        return put(key, lines);
    }

    public ReplyBuilder note(String sentence) {
        notes.add(sentence);
        return this;
    }

    public ReplyBuilder notes(List<String> more) {
        notes.addAll(more);
        return this;
    }

    public ReplyBuilder notesFirst(List<String> more) {
        notes.addAll(0, more);
        return this;
    }

    public void withdraw(String note) {
        notes.remove(note);
    }

    public Map<String, Object> fields() {
        put("notes", notes);
        return fields;
    }
}
