package io.clickhousex.advice.errors.types;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.failed.ServerError;
import io.clickhousex.advice.errors.text.Replacement;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An array or a Map that is used like one value. */
public final class ArrayAsValue implements ErrorKind {

    private static final TypedRules ARRAYS = new TypedRules("Array.*", """
            lower($x) LIKE $right => arrayExists(item -> lower(item) LIKE $right, $x)
            has(JSONExtractArrayRaw($x), $text) => has($x, JSONExtractString($text))
            $x LIKE $right => arrayExists(item -> item LIKE $right, $x) -- For a whole element, use has.
            $x ILIKE $right => arrayExists(item -> item ILIKE $right, $x)
            $x NOT LIKE $right => NOT arrayExists(item -> item LIKE $right, $x)
            $x NOT ILIKE $right => NOT arrayExists(item -> item ILIKE $right, $x)
            $x {!=|<>} '' => notEmpty($x)
            $x = '' => empty($x)
            $x = $text => has($x, $text)
            $x = $number => has($x, $number)
            $text = $x => has($x, $text)
            $x {!=|<>} $text => NOT has($x, $text)
            $x IN ($list) => hasAny($x, [$list])
            $x NOT IN ($list) => NOT hasAny($x, [$list])
            lower($x) => arrayMap(item -> lower(item), $x)
            upper($x) => arrayMap(item -> upper(item), $x)
            match($x, $a) => arrayExists(item -> match(item, $a), $x)
            position($x, $a) => indexOf($x, $a)
            splitBy{Char|String}($a, $x) => $x -- It is split already.
            sum($x) => sumArray($x)
            avg($x) => avgArray($x)""");
    private static final TypedRules MAPS = new TypedRules("Map.*", """
            JSONExtract{String|Raw}($x, $text) => $x[$text]
            JSONExtract{Int|UInt|Float}($x, $text) => toFloat64OrNull(toString($x[$text]))
            JSONHas($x, $text) => mapContains($x, $text)
            JSONExtractKeys($x) => mapKeys($x)
            JSON_VALUE($x, $path) => $x[$path]
            $x {!=|<>} '' => notEmpty($x)
            $x = '' => empty($x)
            $x LIKE $right => toString($x) LIKE $right -- One value is $x['key'].
            $x ILIKE $right => toString($x) ILIKE $right -- One value is $x['key'].""");

    private static final Pattern POSTGRES_ARRAY = Pattern.compile("converting '\\{([\\w, ]{0,100})}' to Array");

    @Override
    public Optional<String> explain(FailedQuery failed) {
        ServerError error = failed.error();
        if (!error.isWrongValue()) {
            return Optional.empty();
        }
        Optional<String> braces = error.find(POSTGRES_ARRAY);
        if (braces.isPresent()) {
            String items = Stream.of(braces.get().split(",", -1))
                    .filter(item -> !item.isEmpty())
                    .map(item -> SqlQuoting.literal(item.strip()))
                    .collect(joining(", "));
            return Optional.of("An array is written in square brackets. "
                    + new Replacement("'{" + braces.get() + "}'", "[" + items + "]"));
        }
        return error.cause().contains("Map")
                ? MAPS.explain(failed)
                : error.cause().contains("Array") ? ARRAYS.explain(failed) : Optional.empty();
    }
}
