package io.clickhousex.sql.lex;

import java.util.BitSet;
import java.util.Comparator;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds scalar and IN subqueries that stand on their own. The engine runs these even under EXPLAIN. */
public final class EagerSubqueries {
    /** What follows these is a relation, into which the engine pushes filters and limits. */
    private static final Set<String> BEFORE_RELATION =
            KeywordSet.of("AS EXISTS UNION ALL DISTINCT EXCEPT INTERSECT MATERIALIZED");

    private EagerSubqueries() {}

    public static Stream<String> in(String text, Tokens tokens) {
        BitSet tables = TablePositions.in(tokens);
        Set<String> commonTables = IntStream.range(0, tokens.size())
                .filter(i -> tokens.isName(i) && tokens.is(i + 1, "AS"))
                .filter(i -> tokens.is(i + 2, '(') || tokens.is(i + 2, "MATERIALIZED"))
                .mapToObj(tokens::value)
                .collect(Collectors.toSet());
        return operands(tokens, tables)
                .boxed()
                .sorted(Comparator.comparingInt(tokens::partner))
                .filter(open -> IntStream.range(open, tokens.partner(open))
                        .noneMatch(i -> tokens.isName(i) && commonTables.contains(tokens.value(i))))
                .map(open -> text.substring(tokens.start(open + 1), tokens.end(tokens.partner(open) - 1)));
    }

    /** The opening brackets of the subqueries that stand for a value. */
    public static BitSet scalars(Tokens tokens, BitSet tables) {
        BitSet scalars = new BitSet();
        operands(tokens, tables).filter(open -> !tokens.is(open - 1, "IN")).forEach(scalars::set);
        return scalars;
    }

    private static IntStream operands(Tokens tokens, BitSet tables) {
        return IntStream.range(1, tokens.size())
                .filter(open -> tokens.is(open, '(') && OperandBoundaries.opensSelect(tokens, open + 1))
                .filter(open -> isOperand(tokens, tables, open));
    }

    private static boolean isOperand(Tokens tokens, BitSet tables, int open) {
        int outer = open;
        while (tokens.is(outer - 1, '(')) {
            outer--;
        }
        return outer > 0
                && !tables.get(outer)
                // A name that stands for a table here is view(…).
                && !tables.get(outer - 1)
                && !BEFORE_RELATION.contains(tokens.keyword(outer - 1));
    }
}
