package io.clickhousex.advice.check.filters;

import io.clickhousex.sql.lex.OperandBoundaries;
import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.Tokens;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Finds the aliases that a select uses again before its GROUP BY. The query tree has lost where a name was written. */
final class ReusedAliases {
    private static final Set<String> ENDS =
            Set.of("GROUP", "HAVING", "QUALIFY", "ORDER", "LIMIT", "UNION", "INTERSECT", "SETTINGS");

    private ReusedAliases() {}

    static Set<String> in(Tokens tokens) {
        Set<String> names = new HashSet<>();
        for (int select = 0; select < tokens.size(); select++) {
            if (tokens.keyword(select).equals("SELECT")) {
                addFrom(tokens, select, names);
            }
        }
        return names;
    }

    private static void addFrom(Tokens tokens, int select, Set<String> names) {
        int end = select;
        while (end < tokens.size() && !tokens.is(end, ')') && !ENDS.contains(tokens.keyword(end))) {
            end = tokens.after(end);
        }
        Map<String, Long> uses = uses(tokens, select, end);
        int start = select + 1;
        for (int at = start; at <= end && !tokens.keyword(start - 1).equals("FROM"); at = tokens.after(at)) {
            if (at == end || tokens.is(at, ',') || tokens.keyword(at).equals("FROM")) {
                String name = tokens.value(at - 1);
                boolean isAlias = at - start > 1
                        && tokens.isName(at - 1)
                        && (tokens.is(at - 2, ')') || tokens.kind(at - 2) != TokenKind.SYMBOL)
                        && !tokens.is(at - 2, "DISTINCT");
                if (isAlias
                        && uses.getOrDefault(name, 0L) > uses(tokens, start, at).getOrDefault(name, 0L)) {
                    names.add(name);
                }
                start = at + 1;
            }
        }
    }

    /** How often each name stands bare, outside subqueries. */
    private static Map<String, Long> uses(Tokens tokens, int from, int to) {
        Map<String, Long> uses = new HashMap<>();
        for (int at = from;
                at < to;
                at = tokens.is(at, '(') && OperandBoundaries.opensSelect(tokens, at + 1) ? tokens.after(at) : at + 1) {
            if (tokens.isName(at)
                    && !tokens.is(at - 1, '.')
                    && !tokens.is(at - 1, "AS")
                    && !tokens.is(at + 1, '.')
                    && !tokens.is(at + 1, '(')) {
                uses.merge(tokens.value(at), 1L, Long::sum);
            }
        }
        return uses;
    }
}
