package io.clickhousex.advice.errors.types;

import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.failed.ServerError;
import io.clickhousex.advice.errors.text.Replacement;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A date or a time that is compared with a literal which it cannot read. */
public final class TimeLiteral implements ErrorKind {

    private static final Pattern ISO_TIME =
            Pattern.compile("^Cannot \\w+ string '?\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d(?::\\d\\d(?:\\.(\\d{1,9}))?)?"
                    + " ?(?:Z|[+-][\\d:]+)?'? (?:to type|as) [\\w(]*Date");
    private static final Pattern TIME_FOR_DATE =
            Pattern.compile("^Cannot convert string ('[\\d-]{10} [\\d:]{8}') to type (?:Nullable\\()?Date(?:32)?\\b");
    private static final Pattern OTHER_FORM =
            Pattern.compile("(?:while converting|^Cannot convert string) ('[^']{1,60}') to (?:type )?[\\w(]*Date");
    private static final TypedRules NUMBERS = new TypedRules("Date.*", """
            $x {=|!=|<>|>=|<=|>|<|BETWEEN} $number => -- Compare it with a date in quotes, as '2025-01-31', or compare toYear($x) with a year.""");

    @Override
    public Optional<String> explain(FailedQuery failed) {
        ServerError error = failed.error();
        Optional<String> time = error.find(TIME_FOR_DATE);
        Matcher iso = ISO_TIME.matcher(error.text());
        if (time.isPresent()) {
            return Optional.of("A Date is compared with a time. "
                    + new Replacement(
                            time.get(),
                            time.get().endsWith("00:00:00'")
                                    ? time.get().substring(0, 11) + "'"
                                    : "toDateTime(" + time.get() + ")"));
        } else if (iso.find()) {
            // Older servers read neither an offset nor spare decimals in a string that they take for a time.
            int scale = iso.group(1) == null ? 3 : Math.max(3, iso.group(1).length());
            return Optional.of(error.cause() + " Pass the time as {name:DateTime64(" + scale
                    + ")}, or wrap it in parseDateTime64BestEffort(…, " + scale + ").");
        }
        return error.find(OTHER_FORM)
                .filter(text -> failed.sql().text().contains(text))
                .map(
                        text -> text
                                + " is not a date that ClickHouse reads. Write a whole one as 'YYYY-MM-DD', or use today() or now().")
                .or(() -> error.cause().matches("Illegal types of arguments \\(.*Date.*Int.*")
                        ? NUMBERS.explain(failed)
                        : Optional.empty());
    }
}
