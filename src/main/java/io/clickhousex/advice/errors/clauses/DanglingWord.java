package io.clickhousex.advice.errors.clauses;

import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.text.Replacement;
import io.clickhousex.advice.errors.text.SqlText;
import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.Tokens;
import java.util.Optional;
import java.util.stream.IntStream;

/** An AND, a comma or the like with nothing after it. The parser takes the next keyword for a name, and blames a later word. */
public final class DanglingWord implements ErrorKind {
    private static final String REMOVABLE = "(?i)AND|OR|,|WHERE|HAVING";
    private static final String NEEDS_VALUE = "(?i)[-+/=<>]|NOT|I?LIKE|IN|ON";

    @Override
    public Optional<String> explain(FailedQuery failed) {
        SqlText sql = failed.sql();
        int fault = failed.syntaxFault();
        return IntStream.rangeClosed(Math.max(1, fault - 3), fault)
                .filter(at -> sql.at(at).matches(REMOVABLE + "|" + NEEDS_VALUE))
                .boxed()
                .flatMap(at -> message(sql, at).stream())
                .findFirst();
    }

    private static Optional<String> message(SqlText sql, int at) {
        String word = sql.tokens().is(at, ',') ? "A comma" : sql.at(at);
        int end = keywordEnd(sql, at + 1);
        if (end < 0) {
            return word.matches("(?i)AND|OR") && sql.at(at + 1).matches("\\)?")
                    ? Optional.of("The last " + word + (sql.at(at + 1).isEmpty() ? " of the query" : " in a bracket")
                            + " has no condition after it. Add one, or take the " + word + " out.")
                    : Optional.empty();
        }
        String next = sql.between(at + 1, end);
        String cause = word + " has nothing after it before " + next + ". ";
        if (!sql.at(at).matches(REMOVABLE)) {
            return Optional.of(cause + "Add what is missing.");
        }
        // In WHERE AND x, it is the AND that is spare.
        String kept = next.matches("(?i)AND|OR") ? sql.at(at) : next;
        return Optional.of(cause
                + new Replacement(sql.between(at - 1, end), sql.at(at - 1) + " " + kept, "Or add what is missing."));
    }

    /** The end of the words that start a clause or a further condition here, or -1. */
    private static int keywordEnd(SqlText sql, int at) {
        Tokens tokens = sql.tokens();
        if (tokens.is(at, "ORDER", "BY") || tokens.is(at, "GROUP", "BY")) {
            return at + 2;
        }
        boolean isColumn = tokens.kind(at + 1) == TokenKind.SYMBOL;
        return !isColumn && tokens.keyword(at).matches("(PRE)?WHERE|HAVING|QUALIFY|LIMIT|UNION|AND|OR") ? at + 1 : -1;
    }
}
