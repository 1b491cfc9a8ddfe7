package io.clickhousex.sql;

import static java.util.stream.Collectors.joining;

import io.clickhousex.sql.bind.SqlLiterals;
import io.clickhousex.sql.change.TableLayout;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.TokenSpan;
import io.clickhousex.sql.lex.Tokens;
import io.clickhousex.sql.lex.TypedPlaceholder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the SQL that ClickHouse keeps of its tables. */
public final class DdlReader {
    private DdlReader() {}

    /** The names and strings in each argument: {@code Merge(REGEXP('a'), 'b')} gives [REGEXP, a] and [b]. */
    public static List<List<String>> engineArguments(String engineFull) {
        Tokens tokens = Tokens.of(engineFull, Map.of());
        List<List<String>> arguments = new ArrayList<>();
        if (tokens.is(1, '(')) {
            for (int start : tokens.items(1)) {
                List<String> words = new ArrayList<>();
                for (int i = start; i < tokens.partner(1) && !tokens.is(i, ','); i++) {
                    if (tokens.kind(i) != TokenKind.SYMBOL) {
                        words.add(tokens.value(i));
                    }
                }
                arguments.add(words);
            }
        }
        return arguments;
    }

    /** The engine with its arguments. For a materialised view, that of its own table. */
    public static Optional<String> engine(String ddl) {
        Tokens tokens = Tokens.of(ddl, Map.of());
        int name = topLevel(tokens, 0, "ENGINE") + 2;
        return tokens.is(name - 1, '=')
                ? Optional.of(tokens.between(name, tokens.is(name + 1, '(') ? tokens.after(name + 1) : name + 1))
                : Optional.empty();
    }

    /** The table's own TTL, or the empty string. */
    public static String ttl(String ddl) {
        Tokens tokens = Tokens.of(ddl, Map.of());
        int start = topLevel(tokens, topLevel(tokens, 0, "ENGINE"), "TTL", "AS");
        return tokens.is(start, "TTL")
                ? tokens.between(start + 1, topLevel(tokens, start, "SETTINGS", "COMMENT", "AS", "DEFINER", "SQL"))
                : "";
    }

    /** Each skip index as it is defined, and each projection by its name. */
    public static List<String> indexes(String ddl) {
        Tokens tokens = Tokens.of(ddl, Map.of());
        int list = topLevel(tokens, 0, "(", "AS");
        List<String> indexes = new ArrayList<>();
        for (int start : tokens.is(list, '(') ? tokens.items(list) : List.<Integer>of()) {
            if (tokens.text(start).equals("INDEX")) {
                indexes.add(tokens.between(start + 1, topLevel(tokens, start, ",", ")")));
            } else if (tokens.text(start).equals("PROJECTION")) {
                indexes.add(tokens.between(start, start + 2));
            }
        }
        return indexes;
    }

    /** The first of these tokens at the depth of {@code from}, or the end. The engine writes its keywords in capitals. */
    private static int topLevel(Tokens tokens, int from, String... texts) {
        int at = from;
        while (at < tokens.size() && (!List.of(texts).contains(tokens.text(at)) || tokens.is(at - 1, '.'))) {
            at = tokens.after(at);
        }
        return at;
    }

    /** The table that a materialised view names after TO. */
    public static Optional<TableName> target(String createView) {
        Tokens tokens = Tokens.of(createView, Map.of());
        int to = topLevel(tokens, 0, "TO", "(", "AS");
        return tokens.is(to, "TO") && tokens.is(to + 2, '.')
                ? Optional.of(TableName.at(tokens, to + 1))
                : Optional.empty();
    }

    /** A view's select with SQL in place of each parameter: its argument, or else its type's default value. */
    public static String withArguments(String select, Map<String, String> arguments) {
        Tokens tokens = Tokens.of(select, Map.of());
        StringBuilder text = new StringBuilder(select);
        for (int i = tokens.size() - 1; i >= 0; i--) {
            if (tokens.kind(i) == TokenKind.TYPED_PLACEHOLDER) {
                String placeholder = tokens.text(i);
                String type = placeholder.substring(placeholder.indexOf(':') + 1, placeholder.length() - 1);
                String value = arguments.getOrDefault(
                        TypedPlaceholder.of(placeholder).name(),
                        "defaultValueOfTypeName(" + SqlLiterals.of(type) + ")");
                text.replace(tokens.start(i), tokens.end(i), "CAST(" + value + ", " + SqlLiterals.of(type) + ")");
            }
        }
        return text.toString();
    }

    /** A view's select without its closing SETTINGS, which the guard would refuse, unless they may change its rows. */
    public static String withoutSettings(String select) {
        Tokens tokens = Tokens.of(select, Map.of());
        for (int i = 0; i < tokens.size(); i = tokens.after(i)) {
            if (tokens.is(i, "SETTINGS") && tokens.is(i + 2, '=')) {
                boolean kept = IntStream.range(i, tokens.size())
                        .anyMatch(at -> tokens.keyword(at).matches("FINAL|SELECT|.*NULL.*|PREFER_COLUMN.*"));
                return kept ? select : select.substring(0, tokens.start(i));
            }
        }
        return select;
    }

    /** The columns and keys of a table, or of a materialised view's own table. */
    public static TableLayout layout(String ddl) {
        return new TableLayout(TokenSpan.of(ddl).before("AS"));
    }

    public static boolean isRefreshable(String createView) {
        return TokenSpan.of(createView).before("AS").has("REFRESH");
    }

    /** The select by which a dictionary loads from ClickHouse. Empty for any other source. */
    public static Optional<String> dictionarySelect(String ddl, String home) {
        TokenSpan source = TokenSpan.of(ddl).after("SOURCE").bracketed();
        if (!source.first().equalsIgnoreCase("CLICKHOUSE")) {
            return Optional.empty();
        }
        TokenSpan options = source.afterName().bracketed();
        if (options.has("QUERY")) {
            return Optional.of(options.after("QUERY").first());
        }
        String where = options.after("WHERE").first();
        String columns = Stream.concat(
                        TokenSpan.of(ddl)
                                .startingAt(TokenSpan.of(ddl).before("(").to())
                                .bracketed()
                                .split(",")
                                .stream()
                                .map(column -> column.has("EXPRESSION")
                                        ? column.after("EXPRESSION")
                                                .before("HIERARCHICAL", "INJECTIVE", "IS_OBJECT_ID")
                                                .text()
                                        : SqlQuoting.identifier(column.first())),
                        Stream.of(options.after("UPDATE_FIELD").first()).filter(field -> !field.isEmpty()))
                .collect(joining(", "));
        return Optional.of("SELECT " + columns + " FROM "
                + new TableName(
                        options.has("DB") ? options.after("DB").first() : home,
                        options.after("TABLE").first()) + (where.isEmpty() ? "" : " WHERE " + where));
    }
}
