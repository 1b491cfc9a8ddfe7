package io.clickhousex.catalog;

import io.clickhousex.sql.lex.SqlQuoting;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table with its database. It prints as SQL takes it. */
public record QualifiedName(String database, String table) {
    /** One name in SQL, quoted or bare. */
    static final String PART = "(`(?:[^`\\\\]|\\\\.|``)*+`|\"(?:[^\"\\\\]|\\\\.|\"\")*+\"|[^\\s.`\"(]++)";

    private static final Pattern WRITTEN = Pattern.compile("(?:" + PART + "\\.)?" + PART);
    private static final Pattern BARE = Pattern.compile("[A-Za-z_]\\w*");

    /** From a row's {@code database} and {@code table}. */
    public static QualifiedName of(CatalogRow row) {
        return new QualifiedName(row.text("database"), row.text("table"));
    }

    /** Reads {@code table} or {@code database.table} as SQL does. An absent database is the empty string. */
    public static Optional<QualifiedName> parse(String sql) {
        Matcher parts = WRITTEN.matcher(sql.strip());
        return parts.matches()
                ? Optional.of(new QualifiedName(
                        parts.group(1) == null ? "" : unquoted(parts.group(1)), unquoted(parts.group(2))))
                : Optional.empty();
    }

    /** Any one name, quoted only if it must be. */
    public static String quoted(String name) {
        return BARE.matcher(name).matches() ? name : SqlQuoting.identifier(name);
    }

    /** The reverse of {@link #quoted}. Text that is not one quoted name is the name as it is. */
    public static String plain(String name) {
        return name.matches(PART) ? unquoted(name) : name;
    }

    private static String unquoted(String part) {
        return part.startsWith("`") || part.startsWith("\"") ? SqlQuoting.unquoted(part) : part;
    }

    public Map<String, String> parameters() {
        return Map.of("database", database, "table", table);
    }

    @Override
    public String toString() {
        return quoted(database) + "." + quoted(table);
    }
}
