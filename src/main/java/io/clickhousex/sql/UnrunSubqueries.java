package io.clickhousex.sql;

import io.clickhousex.sql.lex.EagerSubqueries;
import io.clickhousex.sql.lex.TablePositions;
import io.clickhousex.sql.lex.Tokens;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/** The engine runs a scalar subquery to build a query tree. In a wrapper that takes no row, it is only analysed. */
public final class UnrunSubqueries {
    /** The string by which a wrapper is known in the tree. */
    public static final String MARK = "'not to be run'";

    private static final String NO_ROW = ") WHERE " + MARK + " = ''";

    private UnrunSubqueries() {}

    /**
     * Forms of the select to try in turn. The first makes each value NULL, which an array cannot be. The second gives it
     * its type's default, which a division may refuse. A correlated subquery takes no wrapper, and is not run anyway.
     */
    public static List<ReadStatement> formsOf(ReadStatement select) {
        String text = select.text();
        Tokens tokens = Tokens.of(text, select.parameters());
        List<ReadStatement> forms = Stream.of(
                        wrapped(text, tokens, "SELECT * FROM (", NO_ROW + " LIMIT 0"),
                        wrapped(text, tokens, "SELECT * APPLY any FROM (SELECT * FROM (", NO_ROW + " LIMIT 0" + NO_ROW),
                        wrapped(text, tokens, "", ""))
                .distinct()
                .map(select::select)
                .toList();
        // The first reads no row, so a large input need not be sent again for it.
        return Stream.concat(
                        Stream.of(forms.get(0).withEmptyInputs()),
                        forms.stream().skip(1))
                .toList();
    }

    /** Each {@code view(…)} also becomes a plain subquery, which the tree sees into. */
    private static String wrapped(String text, Tokens tokens, String before, String after) {
        BitSet tables = TablePositions.in(tokens);
        BitSet scalars = EagerSubqueries.scalars(tokens, tables);
        StringBuilder result = new StringBuilder(text);
        for (int i = tokens.size() - 1; i >= 0; i--) {
            if (scalars.get(i)) {
                result.insert(tokens.end(i), before);
            } else if (tokens.is(i, ')') && scalars.get(tokens.partner(i))) {
                result.insert(tokens.start(i), after);
            } else if (tables.get(i) && tokens.is(i, "view") && tokens.is(i + 1, '(')) {
                result.delete(tokens.start(i), tokens.end(i));
            }
        }
        return result.toString();
    }
}
