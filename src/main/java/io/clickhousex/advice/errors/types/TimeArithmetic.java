package io.clickhousex.advice.errors.types;

import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.text.RewriteRule;
import java.util.List;
import java.util.Optional;

/** Arithmetic on times as PostgreSQL has it, where a difference is an interval and an interval can be multiplied. */
public final class TimeArithmetic implements ErrorKind {
    private static final List<RewriteRule> DIFFERENCES = RewriteRule.all("""
            {extract(DAY FROM|date_part('day',} {$time - $time2|($time - $time2)}) => age('day', $time2, $time)
            extract(EPOCH FROM {$time - $time2|($time - $time2)}) => dateDiff('second', $time2, $time)""");
    private static final List<RewriteRule> PRODUCTS = RewriteRule.all("""
            {$x * $step|$step * $x} => INTERVAL ($x * $count) $unit""");
    private static final TypedRules STEPS = new TypedRules("Date.*", """
            $x + $text => $x + INTERVAL $text
            $x - $text => $x - INTERVAL $text""");
    private static final TypedRules MIXED = new TypedRules("Date.*", """
            $x - $y => dateDiff('day', $y, $x) -- Choose the unit.""");

    @Override
    public Optional<String> explain(FailedQuery failed) {
        String cause = failed.error().cause();
        String function = failed.error().function();
        if (!failed.error().isWrongValue()) {
            return Optional.empty();
        } else if (function.equals("multiply") && cause.contains("Interval")) {
            return first(failed, PRODUCTS, "An interval cannot be multiplied. ");
        } else if (function.matches("plus|minus") && cause.matches(".*Date.* and String.*")) {
            return STEPS.explain(failed);
        } else if (function.equals("minus") && cause.matches(".*Date.* and .*Date.*")) {
            return first(failed, DIFFERENCES, "A Date and a DateTime cannot be subtracted. ")
                    .or(() -> MIXED.explain(failed));
        }
        return function.equals("toDayOfMonth") && cause.matches(".*(Int|Decimal).*of.*")
                ? first(failed, DIFFERENCES, "A difference of times is a number, not an interval. ")
                : Optional.empty();
    }

    private static Optional<String> first(FailedQuery failed, List<RewriteRule> rules, String cause) {
        return rules.stream()
                .flatMap(rule -> rule.matches(failed.sql()).stream())
                .findFirst()
                .map(match -> cause + match.replacement());
    }
}
