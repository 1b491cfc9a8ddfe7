package io.clickhousex.advice.errors.dialect;

import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.text.Replacement;
import io.clickhousex.advice.errors.text.RewriteRule;
import io.clickhousex.advice.errors.text.RuleMatch;
import io.clickhousex.advice.errors.text.SqlText;
import io.clickhousex.advice.errors.text.TimeStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A RANGE frame with an interval, where ClickHouse takes only a number. */
public final class IntervalFrame implements ErrorKind {

    private static final Map<String, Integer> SECONDS =
            Map.of("second", 1, "minute", 60, "hour", 3_600, "day", 86_400, "week", 604_800);
    private static final Map<String, Integer> MONTHS = Map.of("month", 1, "quarter", 3, "year", 12);
    private static final RewriteRule FRAME = RewriteRule.of("ORDER BY $left {ASC|DESC|} RANGE =>");

    @Override
    public Optional<String> explain(FailedQuery failed) {
        if (!failed.error().cause().matches("(?s).*(Window frame|RANGE OFFSET|family: interval).*")) {
            return Optional.empty();
        }
        return FRAME.matches(failed.sql()).stream()
                .flatMap(frame -> mend(failed.sql(), frame).stream())
                .findFirst()
                .map(mend -> "A RANGE frame takes a number, not an interval. " + mend);
    }

    private static Optional<Replacement> mend(SqlText sql, RuleMatch frame) {
        int open = sql.enclosing(frame.from());
        int end = open < 0 ? frame.to() : sql.tokens().partner(open);
        List<String> bounds = new ArrayList<>();
        Optional<String> unit = Optional.empty();
        for (int at = frame.to("left"); at < end; ) {
            Optional<TimeStep> step = TimeStep.at(sql, at);
            unit = step.isPresent() ? step.map(TimeStep::unit) : unit;
            bounds.add(step.map(one -> String.valueOf(
                            one.count() * SECONDS.getOrDefault(one.unit(), MONTHS.getOrDefault(one.unit(), 1))))
                    .orElse(sql.at(at)));
            at = step.map(TimeStep::end).orElse(at + 1);
        }
        String key = sql.between(frame.from("left"), frame.to("left"));
        String old = sql.between(frame.from(), end);
        // In UTC a date is a whole number of days from every other, whatever the server's zone.
        return unit.map(name -> SECONDS.containsKey(name)
                ? new Replacement(
                        old,
                        "ORDER BY toDateTime(" + key + ", 'UTC') " + String.join(" ", bounds),
                        "That counts seconds.")
                : new Replacement(
                        old,
                        "ORDER BY toRelativeMonthNum(" + key + ") " + String.join(" ", bounds),
                        "That counts whole calendar months."));
    }
}
