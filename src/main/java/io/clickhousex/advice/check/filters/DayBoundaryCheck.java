package io.clickhousex.advice.check.filters;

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
import io.clickhousex.sql.lex.DataType;
import java.util.Optional;
import java.util.regex.Pattern;

/** Compared with a time, a bare date is its midnight, so the rest of that day is left out. */
public final class DayBoundaryCheck implements CallCheck {
    private static final Pattern DATE = Pattern.compile("\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?");

    @Override
    public String subject() {
        return "day boundaries";
    }

    @Override
    public boolean suspects(CheckedQuery query) {
        QueryWords words = query.words();
        String date = "'" + DATE
                + "'|today|yesterday|current_?date|to(date|date32|lastdayof\\w+|startof(week|month|quarter|year)|monday)|makedate|date";
        boolean comparesWithDate = words.has("between")
                ? words.has(date)
                : words.has("((< ?|(?<![<>!] ))==?|in \\()( cast \\()? (" + date + ")")
                        || words.has("(" + date + ")( \\( \\S* ?\\))? (> ?)?==?");
        return (comparesWithDate
                        || (words.has("between|[<>] ?=|on") && words.namesColumn(type -> type.is("Date", "Date32"))))
                && (words.namesColumn(DataType::isDateTime) || words.has("\\w*(datetime|timestamp)\\w*"));
    }

    @Override
    public Optional<Note> inspect(CheckedQuery query, Select select, FunctionCall call) {
        if (!call.calls("lessOrEquals|greaterOrEquals|equals|in") && !endsNotBetween(select, call)) {
            return Optional.empty();
        }
        int side = call.calls("greaterOrEquals")
                        || (call.calls("equals") && !call.argument(0).type().isDateTime())
                ? 1
                : 0;
        Expression time = call.argument(side);
        Expression date = call.argument(1 - side);
        if (!time.type().isDateTime() || time instanceof Constant || !isBareDate(date)) {
            return Optional.empty();
        }
        Expression day = sql("toDate(%s)", time);
        String cause = call.shown()
                + (call.calls("equals|in") ? " matches only" : call.calls("greater") ? " starts at" : " stops at")
                + " midnight, and ";
        return new Mend(select, call, call.withArgument(side, day))
                .measure(query)
                .map(effect -> effect.note(
                        cause + (call.calls("greater") ? "takes in " : "misses ") + effect.rowCount()
                                + " later that day.",
                        cause + (call.calls("greater") ? "may take in" : "may miss") + " the rest of that day.",
                        "Compare " + day.shown() + "."));
    }

    /** Alone, {@code > date} as often means "from that day on". */
    private static boolean endsNotBetween(Select select, FunctionCall call) {
        return call.calls("greater")
                && select.calls()
                        .anyMatch(either -> either.calls("or")
                                && either.argument(1).equals(call)
                                && either.argument(0).calls("less")
                                && either.argument(0).argument(0).equals(call.argument(0)));
    }

    private static boolean isBareDate(Expression value) {
        return value.type().is("Date", "Date32")
                || (value instanceof Constant constant
                        && !constant.texts().isEmpty()
                        && constant.texts().stream().allMatch(DATE.asMatchPredicate()));
    }
}
