package io.clickhousex.advice.errors.text;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An interval of one unit, in any database's spelling: {@code INTERVAL 7 DAY}, {@code '7 days'::interval} and so on. */
public record TimeStep(long count, String unit, int end) {
    static final String UNITS = "second|minute|hour|day|week|month|quarter|year";
    private static final Pattern SPELLING = Pattern.compile("(?i)'? *(\\d{1,9})'? *(" + UNITS + ")s?'?");

    public static Optional<TimeStep> at(SqlText sql, int from) {
        int first = sql.tokens().is(from, "INTERVAL") ? from + 1 : from;
        for (int end = first + 1; end <= Math.min(first + 2, sql.tokens().size()); end++) {
            Matcher step = SPELLING.matcher(sql.between(first, end));
            if (step.matches()) {
                boolean cast = sql.tokens().is(end, ':') && sql.tokens().is(end + 2, "INTERVAL");
                return Optional.of(new TimeStep(
                        Long.parseLong(step.group(1)), SqlText.plain(step.group(2)), cast ? end + 3 : end));
            }
        }
        return Optional.empty();
    }
}
