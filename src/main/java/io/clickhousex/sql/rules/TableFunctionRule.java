package io.clickhousex.sql.rules;

import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableFunctions;
import io.clickhousex.sql.lex.Tokens;
import io.clickhousex.sql.lex.UnknownWord;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/** A call where a table stands is on the allow-list, or is a parameterised view. */
public final class TableFunctionRule {
    /** Each view costs a look at the catalogue. */
    private static final int MAX_VIEWS = 100;

    private record Call(Optional<String> database, String name) {}

    private TableFunctionRule() {}

    public static void check(Tokens tokens, BitSet tables, BitSet admitted, GuardContext context) {
        // Expressions may hold table functions too (after IN, or behind an alias), so known ones are refused anywhere.
        for (int i = 0; i < tokens.size(); i++) {
            if (tokens.isCall(i)
                    && !admitted.get(i)
                    && !isQualified(tokens, tables, i)
                    && TableFunctions.reachesOutside(tokens.value(i))) {
                throw new UserException(
                        tokens.value(i) + "() is refused: it can read outside the database. Query a table instead.");
            }
        }
        Set<Call> calls = new LinkedHashSet<>();
        tables.stream()
                .filter(first -> tokens.isName(first) && !admitted.get(first))
                .forEach(first -> {
                    int last = tokens.lastPart(first);
                    // The parser makes this word part of the function's name.
                    String name = tokens.value(last)
                            + (tokens.is(last + 2, "DISTINCT") && !tokens.is(last + 3, '=') ? "Distinct" : "");
                    if (tokens.is(last + 1, '(') && (last > first || !TableFunctions.staysInside(name))) {
                        calls.add(
                                new Call(last > first ? Optional.of(tokens.value(last - 2)) : Optional.empty(), name));
                    }
                });
        if (calls.size() > MAX_VIEWS) {
            throw new UserException("The statement calls more than " + MAX_VIEWS + " different views. Split it.");
        }
        for (Call call : calls) {
            if (!context.isParameterisedView(call.database, call.name)) {
                throw new UnknownWord(
                        call.name,
                        SqlQuoting.excerpt(call.database
                                                .map(database -> database + ".")
                                                .orElse("")
                                        + call.name)
                                + "() is refused: it is neither a parameterised view nor a table function known to stay inside the database. Check the name, or query a table.");
            }
        }
    }

    /** As in {@code FROM db.input(…)}, which can only be a view. */
    private static boolean isQualified(Tokens tokens, BitSet tables, int index) {
        return index >= 2 && tokens.is(index - 1, '.') && tables.get(index - 2);
    }
}
