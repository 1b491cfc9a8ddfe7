package io.clickhousex.advice.check.rows;

import io.clickhousex.advice.check.CallCheck;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.Mend;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.model.WindowSpec;
import java.util.Optional;

/** A window's frame ends at the current row unless it says otherwise, so nothing after that row is seen. */
public final class WindowFrameCheck implements CallCheck {
    private static final String WHOLE = "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING";

    @Override
    public String subject() {
        return "window frames";
    }

    @Override
    public boolean suspects(CheckedQuery query) {
        return query.words().has("leadinframe|last_value\\w*|anylast")
                && query.words().has("over");
    }

    @Override
    public Optional<Note> inspect(CheckedQuery query, Select select, FunctionCall call) {
        WindowSpec window = call.window().orElse(null);
        if (window == null) {
            return Optional.empty();
        }
        boolean isDefault = window.frame().isEmpty() && !window.order().isEmpty();
        // The last value that is not NULL is the usual way to fill gaps.
        boolean isBlind = call.calls("leadInFrame")
                ? isDefault || window.frame().endsWith("AND CURRENT ROW")
                : isDefault
                        && call.calls("last_value.*|anyLast.*")
                        && (!call.argument(0).type().isNullable() || call.calls(".*respect_nulls"));
        if (!isBlind) {
            return Optional.empty();
        }
        String cause = "The window's frame ends at the current row, so " + call.shown();
        return new Mend(select, call, call.over(new WindowSpec(window.partition(), window.order(), WHOLE)))
                .measure(query)
                .map(effect -> effect.note(
                        cause + " misses the later rows, and is wrong in " + effect.rowCount() + ".",
                        cause + " may miss the later rows.",
                        "Add " + WHOLE + "."));
    }
}
