package io.clickhousex.sql.lex;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table as the engine reads its name. An empty database is the default one. It prints as SQL takes it. */
public record TableName(String database, String name) {
    /** One name as a caller may write it, quoted or bare. */
    private static final String PART = "(`(?:[^`\\\\]|\\\\.|``)*+`|\"(?:[^\"\\\\]|\\\\.|\"\")*+\"|[^\\s.`\"(]++)";

    public static TableName at(Tokens tokens, int index) {
        int last = tokens.lastPart(index);
        return new TableName(last == index ? "" : tokens.value(index), tokens.value(last));
    }

    /** Reads {@code table} or {@code database.table} from a tool's argument. */
    public static Optional<TableName> parse(String text) {
        Matcher parts = Pattern.compile("(?:" + PART + "\\.)?" + PART).matcher(text.strip());
        return parts.matches()
                ? Optional.of(new TableName(parts.group(1) == null ? "" : plain(parts.group(1)), plain(parts.group(2))))
                : Optional.empty();
    }

    /** Splits the unquoted {@code database.table} of the engine's messages and trees. */
    public static TableName ofDotted(String dotted) {
        int dot = dotted.indexOf('.');
        return new TableName(dotted.substring(0, Math.max(dot, 0)), dotted.substring(dot + 1));
    }

    /** The reverse of {@link SqlQuoting#name}. Text that is not one quoted name is the name as it is. */
    public static String plain(String name) {
        return name.matches("(?=[`\"])" + PART) ? SqlQuoting.unquoted(name) : name;
    }

    public String dotted() {
        return database + "." + name;
    }

    public Map<String, String> parameters() {
        return Map.of("database", database, "table", name);
    }

    @Override
    public String toString() {
        return (database.isEmpty() ? "" : SqlQuoting.name(database) + ".") + SqlQuoting.name(name);
    }
}
