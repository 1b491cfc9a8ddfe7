package io.clickhousex.advice;

import io.clickhousex.sql.lex.DataType;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableName;
import java.util.List;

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
        return SqlQuoting.name(brief(name));
    }

    public static String table(TableName table) {
        return new TableName(brief(table.database()), brief(table.name())).toString();
    }

    /** A value from the data, as SQL takes it. */
    public static String quoted(String value) {
        return SqlQuoting.literal(brief(value, 40));
    }

    /** What ClickHouse gives for a missing value of this type. */
    public static String defaultOf(DataType type) {
        return type.isNumber()
                ? "0"
                : type.isTemporal()
                        ? "1970-01-01"
                        : type.is("String", "FixedString")
                                ? "''"
                                : type.is("Enum8", "Enum16")
                                        ? quoted(type.unwrapped().argument(0).name())
                                        : type.is("Bool") ? "false" : "its type's default";
    }

    public static String some(List<String> items) {
        return items.size() <= MAX_ITEMS
                ? String.join(", ", items)
                : String.join(", ", items.subList(0, MAX_ITEMS)) + " and " + (items.size() - MAX_ITEMS) + " more";
    }
}
