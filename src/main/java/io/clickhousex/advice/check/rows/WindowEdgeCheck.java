package io.clickhousex.advice.check.rows;

import static io.clickhousex.advice.model.SqlFragment.sql;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.check.CallCheck;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.Mend;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Select;
import java.util.Optional;

/** Where there is no row before or after, {@code lag} and {@code lead} give 0 or 1970, not NULL. */
public final class WindowEdgeCheck implements CallCheck {
    @Override
    public String subject() {
        return "lag and lead";
    }

    @Override
    public boolean suspects(CheckedQuery query) {
        return query.words().has("(lag|lead)(inframe)? \\(");
    }

    @Override
    public Optional<Note> inspect(CheckedQuery query, Select select, FunctionCall call) {
        boolean isLag = call.calls("lag(InFrame)?");
        boolean isLead = call.calls("lead")
                || (call.calls("leadInFrame")
                        && call.window()
                                .filter(window -> window.frame().endsWith("FOLLOWING"))
                                .isPresent());
        if (!(isLag || isLead)
                || call.arguments().size() > 2
                || call.type().isNullable()
                || !(call.type().isNumber() || call.type().isTemporal())
                || query.tree().testsForDefault(call::equals)) {
            return Optional.empty();
        }
        // A 0 that is only shown, in the last row, is easily understood.
        if (isLead
                && call.type().isNumber()
                && select.id() == query.tree().root().id()
                && select.calls().noneMatch(other -> other.arguments().contains(call))) {
            return Optional.empty();
        }
        Expression nullable = sql("toNullable(%s)", call.argument(0));
        String cause = call.shown() + " gives " + NoteText.defaultOf(call.type()) + ", not NULL, in ";
        String edge = " with no row " + (isLag ? "before." : "after.");
        return new Mend(select, call, call.withArgument(0, nullable))
                .measure(query)
                .map(effect -> effect.note(
                        cause + effect.rowCount() + edge,
                        cause + "a row" + edge.replace(".", ", which may distort this result."),
                        "Pass it " + nullable.shown() + "."));
    }
}
