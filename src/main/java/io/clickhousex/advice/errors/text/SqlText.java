package io.clickhousex.advice.errors.text;

import static java.util.stream.Collectors.toSet;

import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.Tokens;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The text of a failed query, which has no tree.
 *
 * @param words every token without case and underscores
 */
public record SqlText(String text, Tokens tokens, Set<String> words) {
    private static final Set<String> KEYWORDS = Set.of("""
            SELECT FROM WHERE PREWHERE GROUP ORDER BY HAVING QUALIFY WINDOW LIMIT UNION EXCEPT INTERSECT JOIN INNER LEFT RIGHT
            FULL CROSS ANY ALL ASOF SEMI ANTI GLOBAL ARRAY ON USING FINAL SAMPLE AS AND OR NOT IN IS LIKE ILIKE BETWEEN CASE WHEN
            THEN ELSE END DISTINCT WITH SETTINGS OVER ASC DESC INTERVAL""".split("\\s+", -1));

    public SqlText(String text, Tokens tokens) {
        this(
                text,
                tokens,
                IntStream.range(0, tokens.size())
                        .mapToObj(at -> plain(text.substring(tokens.start(at), tokens.end(at))))
                        .collect(toSet()));
    }

    /** Operators of other databases that the lexer refuses pass for a symbol that it knows. */
    public static SqlText ofRefused(String text) {
        return new SqlText(text, Tokens.of(text.replaceAll("[~&]|#(?=>)", "@"), Map.of()));
    }

    /** A name without case and underscores. */
    public static String plain(String name) {
        return name.replace("_", "").toLowerCase(Locale.ROOT);
    }

    public IntStream indexes() {
        return IntStream.range(0, tokens.size());
    }

    public String at(int index) {
        return tokens.kind(index) == TokenKind.END ? "" : text.substring(tokens.start(index), tokens.end(index));
    }

    /** On one line, and without comments. */
    public String between(int from, int to) {
        StringBuilder line = new StringBuilder();
        for (int i = from; i < to; i++) {
            line.append(i > from ? gapBefore(i) : "").append(at(i));
        }
        return line.toString();
    }

    String gapBefore(int index) {
        return tokens.start(index) > tokens.end(index - 1) ? " " : "";
    }

    /** A name that is no keyword. */
    public boolean isName(int index) {
        return tokens.isName(index) && !KEYWORDS.contains(tokens.keyword(index));
    }

    public boolean isCall(int index) {
        return tokens.is(index + 1, '(')
                && (isName(index) || tokens.keyword(index).matches("LEFT|RIGHT|ANY|ARRAY"));
    }

    /** The first token of each argument of a call, and one that would follow the last. */
    public List<Integer> argumentStarts(int call) {
        return Stream.concat(tokens.items(call + 1).stream(), Stream.of(tokens.after(call + 1)))
                .toList();
    }

    /** The bracket around a token, or -1. */
    public int enclosing(int index) {
        int at = index - 1;
        while (at >= 0 && !tokens.is(at, '(') && !tokens.is(at, '[')) {
            at = (tokens.is(at, ')') || tokens.is(at, ']') ? tokens.partner(at) : at) - 1;
        }
        return at;
    }

    /** The end of the name, literal, call or bracket that starts here, with its subscripts and casts. -1 if none does. */
    public int operandEnd(int from) {
        int end;
        if (tokens.is(from, '(') || tokens.is(from, '[')) {
            end = tokens.after(from);
        } else if (isCall(from) || (tokens.is(from, "ARRAY") && tokens.is(from + 1, '['))) {
            end = tokens.after(from + 1);
        } else if (tokens.keyword(from).matches("DATE|TIMESTAMP") && tokens.kind(from + 1) == TokenKind.STRING) {
            end = from + 2;
        } else if (tokens.isName(from)) {
            end = isName(from) ? tokens.lastPart(from) + 1 : -1;
        } else {
            end = tokens.kind(from) == TokenKind.SYMBOL || tokens.kind(from) == TokenKind.END ? -1 : from + 1;
        }
        while (end > 0) {
            if (tokens.is(end, '[') || (tokens.is(end, '(') && tokens.is(end - 1, ')'))) {
                end = tokens.after(end);
            } else if (tokens.is(end, ':') && tokens.is(end + 1, ':') && tokens.isName(end + 2)) {
                end = tokens.is(end + 3, '(') ? tokens.after(end + 3) : end + 3;
            } else {
                break;
            }
        }
        return end;
    }

    /** The end of one side of a comparison: operands with the operators that bind more tightly. */
    int sideEnd(int from) {
        int end = operandEnd(tokens.is(from, '-') ? from + 1 : from);
        while (end > 0) {
            int next = end;
            while (at(next).matches("[-+*/%|]") || (next > end && tokens.is(next, '>'))) {
                next++;
            }
            if (next == end || operandEnd(next) < 0) {
                break;
            }
            end = operandEnd(next);
        }
        return end;
    }
}
