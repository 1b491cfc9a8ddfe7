package io.clickhousex.advice.check.functions;

import static io.clickhousex.advice.model.SqlFragment.sql;

import io.clickhousex.advice.check.CallCheck;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.Mend;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.model.Constant;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Select;
import java.util.List;
import java.util.Optional;

/** A division by zero gives inf or nan, which spoils a sum, passes a filter and sorts first. */
public final class ZeroDivisorCheck implements CallCheck {
    /** Where the result shows every quotient, it tells without a probe whether one went wrong. */
    @Override
    public boolean suspects(CheckedQuery query) {
        if (!query.words().has("/ (?!nullif|greatest)[^\\d ]\\S*|divide")) {
            return false;
        }
        return query.words().has("(where|having|\\w+if|case)( (?!group|order|from)\\S+){1,40} /|\\( select")
                || query.reached().texts().size() > 1
                || query.result()
                        .filter(result -> result.isComplete()
                                && result.valuesByColumn()
                                        .flatMap(List::stream)
                                        .noneMatch(value -> value.matches("-?(inf|nan)")))
                        .isEmpty();
    }

    @Override
    public Optional<Note> inspect(CheckedQuery query, Select select, FunctionCall call) {
        if (!call.calls("divide")
                || !call.type().isFloat()
                || call.argument(1) instanceof Constant
                || query.tree().testsForDefault(query.tree().origin(call.argument(1))::equals)
                || select.calls().anyMatch(guard -> guard.calls("is(NaN|Finite|Infinite)|ifNotFinite"))) {
            return Optional.empty();
        }
        Expression divisor = sql("nullIf(%s, 0)", call.argument(1));
        return new Mend(select, call, call.withArgument(1, divisor))
                .measure(query)
                .flatMap(effect -> effect.noteIfMeasured(
                        call.shown() + " divides by zero in " + effect.rowCount() + ", which gives inf or nan.",
                        "Divide by " + divisor.shown() + "."));
    }
}
