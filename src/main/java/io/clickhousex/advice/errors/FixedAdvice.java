package io.clickhousex.advice.errors;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.errors.failed.ErrorKind;
import io.clickhousex.advice.errors.failed.FailedQuery;
import io.clickhousex.advice.errors.failed.ServerError;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The errors whose mend is the same for every query. */
public final class FixedAdvice implements ErrorKind {

    /** By a regular expression for the start of the server's words. */
    private static final Map<String, String> MENDS = Map.ofEntries(
            Map.entry(
                    "Column .* is not under aggregate function",
                    "Group by it, or aggregate it: any(…) takes one of its values."),
            Map.entry(
                    "Expected ALL or DISTINCT",
                    "Write UNION DISTINCT to drop duplicates, as a bare UNION does elsewhere, or UNION ALL."),
            Map.entry(
                    "Different number of columns in UNION",
                    "Give every branch the same columns, with NULL for those that it lacks."),
            Map.entry(".*no alias for subquery", "Name it: (SELECT …) AS name."),
            Map.entry(".*ambiguous identifier", "Put its table's alias before it."),
            Map.entry(
                    "Multiple expressions .* for alias", "An alias holds for the whole SELECT, so give each its own."),
            Map.entry(
                    "Scalar subquery returned more than one row",
                    "Use IN (SELECT …), an aggregate, or ORDER BY with LIMIT 1."),
            Map.entry(
                    "(Cannot decorrelate|(?!Lateral).*[Cc]orrelated (subquer|column)|Resolved? identifier .* from parent scope)",
                    "Join a subquery instead: GROUP BY the key, or ORDER BY … LIMIT 1 BY the key for its first row."),
            Map.entry(
                    "Syntax error \\(data type\\).*\\(\\$",
                    "JSONExtract takes keys and then a type. For a path, use JSON_VALUE."),
            Map.entry(
                    "format is not supported for",
                    "In formatDateTime, %G-%V is the ISO year and week, and %T the time. For other weeks, use toYearWeek."),
            Map.entry(
                    "Illegal (argument of )?type Date(32)? .*function to(Hour|Minute|Second)",
                    "A Date has no time of day. Use a DateTime column."),
            Map.entry(
                    "Lateral joins are not supported",
                    "For an array, write ARRAY JOIN array AS item. Otherwise join a subquery that selects the key."),
            Map.entry(
                    "Illegal type \\S*Date.* expression, must be numeric",
                    "generate_series and numbers count only numbers. For dates, select toDate('2025-01-01') + number FROM numbers(days)."),
            Map.entry("Division by zero", "Divide by nullIf(divisor, 0)."),
            Map.entry("Storage \\w+ doesn't support FINAL", "Leave FINAL out: this table keeps no old versions."),
            Map.entry(
                    "Cannot convert NULL value to non-Nullable",
                    "Cast to Nullable(type), or use a function such as toInt64, which keeps NULL."),
            Map.entry("The function '\\w+' can only be used as a window function", "Add OVER (ORDER BY …)."),
            Map.entry("Invalid type for filter", "Compare it with something, as in x != ''."));

    private static final Pattern REGEX_FAULT = Pattern.compile("cannot compile re2: (.*?)\\. Look at");

    @Override
    public Optional<String> explain(FailedQuery failed) {
        ServerError error = failed.error();
        return error.find(REGEX_FAULT)
                .map(
                        fault -> "Bad regular expression " + NoteText.brief(fault, 160)
                                + ". RE2 has no lookaround and no backreferences: capture a group with extract, or combine calls of match.")
                .or(() -> MENDS.entrySet().stream()
                        .filter(mend -> Pattern.compile(mend.getKey())
                                .matcher(error.cause())
                                .lookingAt())
                        .findFirst()
                        .map(mend -> error.cause() + " " + mend.getValue()));
    }
}
