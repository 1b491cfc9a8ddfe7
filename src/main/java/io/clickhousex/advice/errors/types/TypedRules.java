package io.clickhousex.advice.errors.types;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.errors.failed.ColumnTypes;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.text.RewriteRule;
import io.clickhousex.advice.errors.text.RuleMatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Mends for a value of one type in a place that needs another. In each rule that value is {@code $x}.
 *
 * @param type a regular expression for the types that the rules are about
 */
record TypedRules(String type, List<RewriteRule> rules) {
    static final String NUMBER = "U?Int\\d+|Float\\d+|Decimal.*|number";

    TypedRules(String type, String rules) {
        this(type, RewriteRule.all(rules));
    }

    /** Where the query's text does not tell the type, the error must name it, and only one place may fit. */
    Optional<String> explain(FailedQuery failed) {
        List<RuleMatch> unknown = new ArrayList<>();
        for (RewriteRule rule : rules) {
            for (RuleMatch match : rule.matches(failed.sql())) {
                String known = ColumnTypes.bare(failed.columns().typeOf(match.from("x"), match.to("x")));
                if (known.matches(type)) {
                    return Optional.of(message(match, known));
                } else if (known.isEmpty() && !isPartOfOperand(match)) {
                    unknown.add(match);
                }
            }
        }
        return failed.error()
                .find(Pattern.compile("\\b(" + type.replace(".*", "\\w*") + ")\\b"))
                .filter(named -> unknown.size() == 1)
                .map(named -> message(unknown.get(0), named));
    }

    private static boolean isPartOfOperand(RuleMatch match) {
        return match.sql().isCall(match.from() - 1) && match.sql().tokens().is(match.from(), '(');
    }

    private static String message(RuleMatch match, String type) {
        return NoteText.brief(match.sql().between(match.from("x"), match.to("x"))) + " is "
                + (type.equals("number") ? "a number" : NoteText.brief(type)) + ". " + match.replacement();
    }
}
