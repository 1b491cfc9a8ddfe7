package io.clickhousex.advice;

import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** Keeps a note short, whatever the names in it. */
public final class NoteText {
    private static final int MAX_CHARS = 100;
    private static final int MAX_ITEMS = 5;

    private NoteText() {}

    public static String brief(String text) {
        return brief(text, MAX_CHARS);
    }

    public static String brief(String text, int maxChars) {
        return text.codePointCount(0, text.length()) <= maxChars
                ? text
                : text.substring(0, text.offsetByCodePoints(0, maxChars - 1)) + "…";
    }

    /** A name as it must be typed. */
    public static String identifier(String name) {
        return name.matches("[A-Za-z_]\\w*")
                ? brief(name)
                : "`" + StringUtils.replaceEach(brief(name), new String[] {"\\", "`"}, new String[] {"\\\\", "\\`"})
                        + "`";
    }

    /** The tree's {@code database.table}, as it must be typed. */
    public static String table(String name) {
        int dot = name.indexOf('.');
        return dot < 0 ? brief(name) : identifier(name.substring(0, dot)) + "." + identifier(name.substring(dot + 1));
    }

    public static String some(List<String> items) {
        return items.size() <= MAX_ITEMS
                ? String.join(", ", items)
                : String.join(", ", items.subList(0, MAX_ITEMS)) + " and " + (items.size() - MAX_ITEMS) + " more";
    }
}
