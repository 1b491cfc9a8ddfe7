package io.clickhousex.advice.model;

import io.clickhousex.sql.lex.DataType;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.Tokens;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A value that the engine knows before it reads any row.
 *
 * @param literal as SQL. A folded date or time is its number
 * @param folded the expression from which the engine computed it
 */
public record Constant(String literal, DataType type, Optional<Expression> folded) implements Expression {
    private static final Pattern TAGGED =
            Pattern.compile("'(?:[^'\\\\]|\\\\.)*+'|(Tuple_)|Float64_(-?\\d++(?![.e]))|([A-Za-z]++\\d*+_)");

    /** The tree tags each value with its type, as in {@code Tuple_(UInt64_1, 'a')}. */
    public static Constant of(String tagged, DataType type, Optional<Expression> folded) {
        String literal = TAGGED.matcher(tagged)
                .replaceAll(part -> part.group(1) != null
                        ? "tuple"
                        : part.group(2) != null ? "$2." : part.group(3) != null ? "" : "$0");
        return new Constant(literal, type, folded);
    }

    @Override
    public List<Expression> parts() {
        return folded.stream().toList();
    }

    /** The string that this is, or those of a list. */
    public List<String> texts() {
        Tokens tokens = Tokens.of(literal, Map.of());
        return IntStream.range(0, tokens.size())
                .filter(i -> tokens.kind(i) == TokenKind.STRING)
                .mapToObj(tokens::value)
                .toList();
    }

    /** The string that this is, or else the empty string. */
    public String text() {
        return literal.startsWith("'") ? SqlQuoting.unquoted(literal) : "";
    }

    /** Whether this is 0, the empty string or 1970, which ClickHouse gives where other databases give NULL. */
    public boolean isDefault() {
        return literal.matches("0\\.?|''|'0'|\\[]|'1970-01-0[12][ 0:.]*'|'[0-]{36}'");
    }
}
