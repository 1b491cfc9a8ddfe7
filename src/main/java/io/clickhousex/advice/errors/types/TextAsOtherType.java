package io.clickhousex.advice.errors.types;

import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.failed.ServerError;
import java.util.Optional;

/** A String that is used like a number, a time, an array or JSON. */
public final class TextAsOtherType implements ErrorKind {

    /** Quotes around the number would run, and find nothing unless the column holds digits. */
    private static final TypedRules COMPARED = new TypedRules("String|FixedString.*", """
            $x {=|!=|<>} {$number|true|false} => -- Compare it with one of its values, in quotes. GROUP BY $x shows them.
            $number = $x => -- Compare it with one of its values, in quotes. GROUP BY $x shows them.
            $x >= $number => toFloat64OrNull($x) >= $number -- That finds nothing unless it holds numbers.
            $x <= $number => toFloat64OrNull($x) <= $number -- That finds nothing unless it holds numbers.
            $x > $number => toFloat64OrNull($x) > $number -- That finds nothing unless it holds numbers.
            $x < $number => toFloat64OrNull($x) < $number -- That finds nothing unless it holds numbers.
            $x BETWEEN $number => toFloat64OrNull($x) BETWEEN $number -- That finds nothing unless it holds numbers.""");

    private static final TypedRules SEARCHED = new TypedRules("String|FixedString.*", """
            indexOf($x, $a) => position($x, $a) -- indexOf is for arrays.
            has($x, $a) => position($x, $a) > 0 -- has is for arrays.
            $x[$text][$text2] => JSONExtractString($x, $text, $text2)
            $x[$text] => JSONExtractString($x, $text)
            $x[$number] => substringUTF8($x, $number, 1)
            arrayJoin($x) => arrayJoin(splitByString(',', $x)) -- For a JSON array, split it with JSONExtractArrayRaw.""");
    private static final TypedRules ADDED = new TypedRules("String|FixedString.*", """
            $x + $number => toFloat64OrNull($x) + $number
            $x - $number => toFloat64OrNull($x) - $number
            $x * $number => toFloat64OrNull($x) * $number
            $x / $number => toFloat64OrNull($x) / $number""");

    @Override
    public Optional<String> explain(FailedQuery failed) {
        ServerError error = failed.error();
        if (!error.isWrongValue() || !error.cause().matches("(?s).*(String|arrayJoin).*")) {
            return Optional.empty();
        } else if (error.function().matches("indexOf|has|arrayElement|arrayJoin")) {
            return SEARCHED.explain(failed);
        } else if (error.function().matches("plus|minus|multiply|divide")) {
            return ADDED.explain(failed);
        }
        return error.function().matches("(not)?[eE]quals|(less|greater)(OrEquals)?")
                ? COMPARED.explain(failed)
                : Optional.empty();
    }
}
