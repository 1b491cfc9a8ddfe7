package io.clickhousex.advice.errors.types;

import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.failed.ServerError;
import java.util.Optional;
import java.util.regex.Pattern;

/** A number or a time that is used like a String. */
public final class ValueAsText implements ErrorKind {

    private static final TypedRules MATCHED = new TypedRules(TypedRules.NUMBER + "|Date.*|UUID|IPv\\d", """
            $x LIKE => toString($x) LIKE
            $x ILIKE => toString($x) ILIKE
            $x NOT LIKE => toString($x) NOT LIKE
            $x NOT ILIKE => toString($x) NOT ILIKE""");
    private static final TypedRules BLANK = new TypedRules(TypedRules.NUMBER + "|Date.*|UUID", """
            $x {!=|<>} '' => $x IS NOT NULL
            $x = '' => $x IS NULL
            nullIf($x, '') => $x -- It is never an empty string.""");
    private static final Pattern WORD = Pattern.compile(
            "^Cannot (?:convert|parse) string ('[^']{1,60}') (?:to type|as) [\\w(]*(?:Int|Float|Decimal)");

    @Override
    public Optional<String> explain(FailedQuery failed) {
        ServerError error = failed.error();
        if (!error.isWrongValue()) {
            return Optional.empty();
        } else if (error.function().matches("(?i)(not)?i?like")) {
            return MATCHED.explain(failed);
        } else if (error.text().matches("(?s).*(converting|string) '' .*")) {
            return BLANK.explain(failed);
        }
        return error.find(WORD)
                .filter(word -> word.matches("[\\w' .-]+"))
                .flatMap(word -> new TypedRules(
                                TypedRules.NUMBER,
                                "$x {=|!=|<>|<|>|<=|>=} " + word + " => -- Compare it with a number, not with " + word
                                        + ".")
                        .explain(failed));
    }
}
