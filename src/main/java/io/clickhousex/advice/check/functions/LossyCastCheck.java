package io.clickhousex.advice.check.functions;

import static io.clickhousex.advice.model.SqlFragment.sql;

import io.clickhousex.advice.check.CallCheck;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.Mend;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.check.QueryWords;
import io.clickhousex.advice.model.Constant;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Select;
import java.util.Optional;
import java.util.regex.Pattern;

/** A cast gives no error when a value does not fit. It wraps an integer round, and NUMERIC has no decimal places. */
public final class LossyCastCheck implements CallCheck {
    private static final Pattern UNSCALED = Pattern.compile("(?i)(Nullable\\()?(numeric|decimal|dec)(\\(\\d+\\))?\\)?");

    @Override
    public boolean suspects(CheckedQuery query) {
        QueryWords words = query.words();
        return words.has(
                        "to(u?int(8|16|32)|uint64)\\w*|(as|: ?:|,) '?(nullable \\( )?(u?int(8|16|32)|uint64|(tiny|small)?int|integer|numeric|decimal|dec)'?")
                || (words.has("todate|todatetime|date") && words.namesColumn(type -> type.is("Date32")));
    }

    @Override
    public Optional<Note> inspect(CheckedQuery query, Select select, FunctionCall call) {
        if (!call.calls("CAST|toU?Int\\d+(OrZero|OrNull)?|toDate|DATE")) {
            return Optional.empty();
        }
        Expression value = call.argument(0);
        if (call.calls("CAST")
                && call.argument(1) instanceof Constant type
                && UNSCALED.matcher(type.text()).matches()) {
            String cause = type.text() + " is Decimal(10, 0) in ClickHouse, with no decimal places";
            return new Mend(select, call, sql("toFloat64(%s)", value))
                    .rounding()
                    .measure(query)
                    .filter(effect -> effect.isMeasured()
                            || value.type().isFloat()
                            || value.type().isDecimal())
                    .map(effect -> effect.note(
                            cause + ": " + effect.example() + ".",
                            cause + ", so digits may be lost.",
                            "Use toFloat64, or give a scale."));
        }
        if (call.type().is("Date") && value.type().is("Date32")) {
            return new Mend(select, call, sql("toDate32(%s)", value))
                    .measure(query)
                    .flatMap(effect -> effect.noteIfMeasured(
                            "A Date holds only 1970 to 2149, so " + call.shown() + " changes " + effect.rowCount()
                                    + ", such as " + effect.example() + ".",
                            "Use toDate32."));
        }
        // A hash is cut down on purpose.
        if (!call.type().is("UInt8", "UInt16", "UInt32", "UInt64", "Int8", "Int16", "Int32")
                || !(value.type().isNumber() || value.type().is("String"))
                || value.walk().anyMatch(part -> part.calls(".*(hash|rand|crc).*"))) {
            return Optional.empty();
        }
        Expression wide =
                sql(value.type().is("String") ? "ifNull(toInt64OrNull(%s), %s)" : "toInt128(%1$s)", value, call);
        return new Mend(select, call, wide)
                .rounding()
                .measure(query)
                .flatMap(effect -> effect.noteIfMeasured(
                        value.shown() + " does not fit "
                                + call.type().unwrapped().name() + " in " + effect.rowCount() + ", and wraps round: "
                                + effect.example() + ".",
                        "Use toInt64, or no cast."));
    }
}
