package io.clickhousex.sql;

import io.clickhousex.sql.bind.SqlLiterals;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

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

    /** The table that a materialised view names after TO. */
    public static Optional<TableName> target(String createView) {
        Tokens tokens = Tokens.of(createView, Map.of());
        for (int i = 0;
                i < tokens.size() && !tokens.is(i, '(') && !tokens.keyword(i).equals("AS");
                i++) {
            if (tokens.keyword(i).equals("TO") && tokens.is(i + 2, '.')) {
                return Optional.of(TableName.at(tokens, i + 1));
            }
        }
        return Optional.empty();
    }

    /** A view's select with its type's default value for each parameter, so that it can be explained alone. */
    public static String withDefaultParameters(String select) {
        Tokens tokens = Tokens.of(select, Map.of());
        StringBuilder text = new StringBuilder(select);
        for (int i = tokens.size() - 1; i >= 0; i--) {
            if (tokens.kind(i) == TokenKind.TYPED_PLACEHOLDER) {
                String placeholder = tokens.text(i);
                String type = placeholder.substring(placeholder.indexOf(':') + 1, placeholder.length() - 1);
                text.replace(tokens.start(i), tokens.end(i), "defaultValueOfTypeName(" + SqlLiterals.of(type) + ")");
            }
        }
        return text.toString();
    }

    /** A view's select without its closing SETTINGS, which the guard would refuse, unless they speak of final. */
    public static String withoutSettings(String select) {
        Tokens tokens = Tokens.of(select, Map.of());
        for (int i = 0; i < tokens.size(); i = tokens.after(i)) {
            if (tokens.is(i, "SETTINGS") && tokens.is(i + 2, '=')) {
                boolean kept = IntStream.range(i, tokens.size())
                        .anyMatch(at -> tokens.is(at, "final") || tokens.is(at, "SELECT"));
                return kept ? select : select.substring(0, tokens.start(i));
            }
        }
        return select;
    }

    /** The value of a string literal. */
    public static String unquoted(String literal) {
        return SqlQuoting.unquoted(literal);
    }
}
