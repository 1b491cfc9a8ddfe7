package io.clickhousex.advice.errors.types;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.errors.failed.ColumnTypes;
import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.failed.ServerError;
import io.clickhousex.advice.errors.text.Replacement;
import io.clickhousex.advice.errors.text.SqlText;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Any other call with the wrong number or types of arguments. */
public final class WrongCall implements ErrorKind {

    private static final String TAKES_NUMBER = "(sum|avg|median|quantile|stddev|var|round|floor|ceil|abs).*";
    private static final String TAKES_TIME =
            "to(Year|Quarter|Month|DayOf.*|Hour|Minute|Monday|YYYYMM.*|StartOf.*)|date(Diff|Trunc)|formatDateTime|(add|subtract)[A-Z].*s";
    private static final String TAKES_TEXT =
            "(substring|left|right|lower|upper|length|trim|position|replace|splitBy|match|extract|startsWith|endsWith).*";

    @Override
    public Optional<String> explain(FailedQuery failed) {
        ServerError error = failed.error();
        if (!error.isWrongValue() || error.function().isEmpty()) {
            return Optional.empty();
        }
        int[] calls = failed.failedCalls().toArray();
        if (calls.length == 0) {
            return Optional.empty();
        }
        Optional<String> converted = error.is(ServerError.ILLEGAL_TYPE_OF_ARGUMENT)
                ? IntStream.of(calls)
                        .boxed()
                        .flatMap(call -> conversion(failed, call).stream())
                        .findFirst()
                : Optional.empty();
        return Optional.of(converted.orElse(error.cause())
                + failed.functions()
                        .syntax(error.function())
                        .filter(syntax -> converted.isEmpty())
                        .map(syntax -> " Syntax: " + syntax + ".")
                        .orElse(""));
    }

    /** For the argument whose type the error names. */
    private static Optional<String> conversion(FailedQuery failed, int call) {
        SqlText sql = failed.sql();
        String function = failed.functions().ownName(failed.error().function());
        List<Integer> starts = sql.argumentStarts(call);
        for (int i = 0; i + 1 < starts.size(); i++) {
            int from = starts.get(i);
            int to = starts.get(i + 1) - 1;
            String type = ColumnTypes.bare(failed.columns().typeOf(from, to));
            String argument = sql.between(from, to);
            if (type.startsWith("Array")
                    && i == 0
                    && function.matches(TAKES_TEXT)
                    && failed.error().cause().contains("Array")) {
                return Optional.of(NoteText.brief(argument) + " is " + type + ", and " + sql.at(call)
                        + " takes one value. Apply it to each element with arrayExists(item -> …, "
                        + NoteText.brief(argument) + ") or arrayMap.");
            }
            String converter = converter(function, type, i, argument);
            if (!converter.isEmpty() && failed.error().cause().contains(type.replaceFirst("\\(.*", ""))) {
                int end = starts.get(starts.size() - 1);
                String before = sql.between(call, from) + (i > 0 ? " " : "");
                return Optional.of(NoteText.brief(argument) + " is " + type + ", which " + sql.at(call)
                        + " does not take. "
                        + new Replacement(
                                NoteText.brief(sql.between(call, end), 150),
                                NoteText.brief(before + converter + "(" + argument + ")" + sql.between(to, end), 190)));
            }
        }
        return Optional.empty();
    }

    private static String converter(String function, String type, int position, String argument) {
        if (type.equals("String") && function.matches(TAKES_TIME)) {
            // Units, patterns and zones are strings by right.
            return !argument.startsWith("'") || argument.matches("'\\d{4}-.*") ? "parseDateTimeBestEffort" : "";
        } else if (type.equals("String")) {
            return position == 0 && function.matches(TAKES_NUMBER) ? "toFloat64OrNull" : "";
        }
        boolean isText = position == (function.startsWith("splitBy") ? 1 : 0);
        return isText
                        && function.matches(TAKES_TEXT)
                        && type.matches("U?Int\\d+|Float\\d+|Decimal.*|Date.*|UUID|IPv\\d")
                ? "toString"
                : "";
    }
}
