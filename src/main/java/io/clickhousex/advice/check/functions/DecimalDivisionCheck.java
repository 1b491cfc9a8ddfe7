package io.clickhousex.advice.check.functions;

import static io.clickhousex.advice.model.SqlFragment.sql;

import io.clickhousex.advice.check.CallCheck;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.Mend;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Select;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.sql.lex.DataType;
import java.util.Optional;

/** A division of Decimals keeps only the decimal places of what is divided, and cuts off the rest. */
public final class DecimalDivisionCheck implements CallCheck {
    @Override
    public boolean suspects(CheckedQuery query) {
        return query.words().has("/|divide")
                && (query.words().namesColumn(DataType::isDecimal)
                        || query.words().has("\\w*decimal\\w*|numeric|dec"));
    }

    @Override
    public Optional<Note> inspect(CheckedQuery query, Select select, FunctionCall call) {
        if (!call.calls("divide") || !call.type().isDecimal()) {
            return Optional.empty();
        }
        return new Mend(select, call, sql("toFloat64(%s) / toFloat64(%s)", call.argument(0), call.argument(1)))
                .rounding()
                .measure(query)
                .flatMap(effect -> effect.noteIfMeasured(
                        call.shown() + " is a Decimal, cut to "
                                + CompactText.count(call.type().unwrapped().number(1, 0), "place") + ": "
                                + effect.example() + ".",
                        "Wrap both sides in toFloat64."));
    }
}
