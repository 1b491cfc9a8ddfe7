package io.clickhousex.catalog;

import io.clickhousex.sql.Quoting;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table with its database. It prints as SQL takes it. */
public record TableName(String database, String table) {
    /** One name in SQL, quoted or bare. */
    static final String PART = "(`(?:[^`\\\\]|\\\\.|``)*+`|\"(?:[^\"\\\\]|\\\\.|\"\")*+\"|[^\\s.`\"(]++)";

    private static final Pattern WRITTEN = Pattern.compile("(?:" + PART + "\\.)?" + PART);
    private static final Pattern BARE = Pattern.compile("[A-Za-z_]\\w*");

    /** From a row's {@code database} and {@code table}. */
    public static TableName of(Row row) {
        return new TableName(row.text("database"), row.text("table"));
    }

    /** Reads {@code table} or {@code database.table} as SQL does. An absent database is the empty string. */
    static Optional<TableName> parse(String sql) {
        Matcher parts = WRITTEN.matcher(sql.strip());
        return parts.matches()
                ? Optional.of(
                        new TableName(parts.group(1) == null ? "" : unquoted(parts.group(1)), unquoted(parts.group(2))))
                : Optional.empty();
    }

    /** Any one name, quoted only if it must be. */
    public static String quoted(String name) {
        return BARE.matcher(name).matches() ? name : Quoting.identifier(name);
    }

    /** The reverse of {@link #quoted}. Text that is not one quoted name is the name as it is. */
    public static String plain(String name) {
        return name.matches(PART) ? unquoted(name) : name;
    }

    private static String unquoted(String part) {
        return part.startsWith("`") || part.startsWith("\"") ? Quoting.unquoted(part) : part;
    }

    Map<String, String> parameters() {
        return Map.of("database", database, "table", table);
    }

    @Override
    public String toString() {
        return quoted(database) + "." + quoted(table);
    }
}
