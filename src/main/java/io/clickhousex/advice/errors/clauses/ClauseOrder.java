package io.clickhousex.advice.errors.clauses;

import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.text.SelectBlock;
import io.clickhousex.sql.lex.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A clause that comes twice, or after one that it must precede. */
public final class ClauseOrder implements ErrorKind {

    private static final List<String> ORDER = List.of(
            "FROM",
            "ARRAY JOIN",
            "JOIN",
            "PREWHERE",
            "WHERE",
            "GROUP BY",
            "HAVING",
            "WINDOW",
            "QUALIFY",
            "ORDER BY",
            "LIMIT");

    @Override
    public Optional<String> explain(FailedQuery failed) {
        int fault = failed.syntaxFault();
        return fault < 0
                ? Optional.empty()
                : SelectBlock.around(failed.sql(), fault - 1).flatMap(select -> misplaced(select, fault));
    }

    private static Optional<String> misplaced(SelectBlock select, int fault) {
        Tokens tokens = select.sql().tokens();
        List<String> seen = new ArrayList<>();
        // The parser may give up at the words before JOIN, or only after the clause's first word.
        for (int at : select.topLevel().filter(i -> i <= fault + 2).toArray()) {
            String clause = ORDER.stream()
                    .filter(words -> tokens.is(at, words.split(" ", -1)))
                    .findFirst()
                    .orElse("");
            if (clause.isEmpty()
                    || tokens.is(at - 1, "ARRAY")
                    || tokens.is(at - 1, '.')
                    || (clause.equals("FROM") && !seen.isEmpty())) {
                continue;
            }
            if (at >= fault - 2 && seen.contains(clause) && !clause.endsWith("JOIN")) {
                return Optional.of(clause + " comes twice in one SELECT. "
                        + (clause.matches("WHERE|PREWHERE|HAVING|QUALIFY")
                                ? "Join the conditions with AND."
                                : clause.equals("LIMIT")
                                        ? "Keep one."
                                        : "Keep one, with all its keys, or put the first in a subquery."));
            }
            Optional<String> later = seen.stream()
                    .filter(other -> !other.endsWith("JOIN") && ORDER.indexOf(other) > ORDER.indexOf(clause))
                    .findFirst();
            if (at >= fault - 2 && later.isPresent()) {
                return Optional.of(clause + " stands after " + later.get() + ". Move it before " + later.get() + ".");
            }
            seen.add(clause);
        }
        return Optional.empty();
    }
}
