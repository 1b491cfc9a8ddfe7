package io.clickhousex.sql.lex;

import java.util.Set;

/**
 * ClickHouse reserves no word: a table may be called {@code array} and an alias {@code where}. What comes before a word
 * tells which it is, since a clause can only open after a complete operand.
 */
public final class OperandBoundaries {
    private static final Set<String> WANT_OPERAND = KeywordSet.of("""
            ALL AND APPLY AS BETWEEN BY CASE DISTINCT DIV ELSE EXCEPT FROM HAVING ILIKE IN INTERSECT INTERVAL JOIN
            LIKE LIMIT MOD NOT OFFSET ON OR OVER PREWHERE QUALIFY RECURSIVE REGEXP SELECT STRICT THEN TIES UNION
            USING WHEN WHERE WITH
            """);

    private OperandBoundaries() {}

    /** Whether an operand surely ends with this token. A name that is spelt like an operator leaves it in doubt. */
    public static boolean endsOperand(Tokens tokens, int index) {
        if (tokens.is(index, '*')) {
            return tokens.is(index - 1, ',')
                    || tokens.is(index - 1, '.')
                    || tokens.is(index - 1, "SELECT")
                    || tokens.is(index - 2, "SELECT", "DISTINCT");
        }
        // TOP 3 and DISTINCT ON (…) stand before the first column.
        int before = (tokens.is(index, ')') ? tokens.partner(index) : index) - 1;
        boolean beforeColumns = tokens.is(before, "TOP") || tokens.is(before - 1, "DISTINCT", "ON");
        return switch (tokens.kind(index)) {
            case WORD -> !WANT_OPERAND.contains(tokens.keyword(index)) && !tokens.is(index - 1, "TIME", "ZONE");
            case SYMBOL -> tokens.is(index, ']') || (tokens.is(index, ')') && !beforeColumns);
            case NUMBER -> !beforeColumns;
            case END -> false;
            default -> true;
        };
    }

    /** Passes what the parser drops before an operand: {@code ALL +(x)} is just {@code x}. */
    public static int unwrapped(Tokens tokens, int start) {
        int at = start;
        while (tokens.is(at, '(') || tokens.is(at, '+') || tokens.is(at, "ALL") || tokens.is(at, "DISTINCT")) {
            at++;
        }
        return at;
    }

    public static boolean opensSelect(Tokens tokens, int index) {
        return tokens.is(index, "SELECT") || tokens.is(index, "WITH") || tokens.is(index, "FROM");
    }

    /** PARALLEL WITH joins two statements, unless the first word is a column's name. */
    public static boolean joinsStatements(Tokens tokens, int index) {
        return tokens.is(index, "PARALLEL", "WITH")
                && !Set.of("TOTALS", "ROLLUP", "CUBE", "FILL", "TIES").contains(tokens.keyword(index + 2));
    }
}
