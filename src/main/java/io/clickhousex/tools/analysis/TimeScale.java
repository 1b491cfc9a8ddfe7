package io.clickhousex.tools.analysis;

import io.clickhousex.tools.analysis.ColumnFigures.Figure;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The numbered buckets of a time column. Stray times, such as a default of 1970, fall in two buckets of their own, so
 * that they do not coarsen the rest.
 *
 * @param sql the number of a row's bucket
 */
record TimeScale(ZonedDateTime origin, Step step, String sql) {
    static final int EARLIER = -1;
    static final int LATER = Integer.MAX_VALUE;

    private static final int MAX_BUCKETS = 3_000;
    private static final List<Step> STEPS = Stream.of(
                    IntStream.of(1, 5, 10, 30).mapToObj(amount -> new Step(amount, ChronoUnit.SECONDS)),
                    IntStream.of(1, 5, 10, 15, 30).mapToObj(amount -> new Step(amount, ChronoUnit.MINUTES)),
                    IntStream.of(1, 3, 6, 12).mapToObj(amount -> new Step(amount, ChronoUnit.HOURS)),
                    Stream.of(ChronoUnit.DAYS, ChronoUnit.WEEKS, ChronoUnit.MONTHS, ChronoUnit.YEARS)
                            .map(unit -> new Step(1, unit)))
            .flatMap(steps -> steps)
            .toList();

    record Step(long amount, ChronoUnit unit) {
        long seconds() {
            return amount * unit.getDuration().toSeconds();
        }

        @Override
        public String toString() {
            String plural = unit.name().toLowerCase(Locale.ROOT);
            return amount == 1 ? plural.substring(0, plural.length() - 1) : amount + " " + plural;
        }
    }

    static TimeScale of(ColumnFigures column, String usualZone) {
        List<Long> span =
                column.numbers(Figure.SPAN).stream().map(Double::longValue).toList();
        long bulk = span.get(2) - span.get(1);
        long low = bulk > 0 ? Math.max(span.get(0), span.get(1) - bulk) : span.get(0);
        long high = bulk > 0 ? Math.min(span.get(3), span.get(2) + bulk) : span.get(3);
        // Buckets finer than the data's own steps would all look like gaps.
        long distinct = column.count(Figure.DISTINCT);
        Step step = STEPS.stream()
                .filter(candidate ->
                        column.type().isDateTime() || candidate.unit().isDateBased())
                .filter(candidate ->
                        (high - low) / candidate.seconds() < MAX_BUCKETS && bulk < 1.8 * distinct * candidate.seconds())
                .findFirst()
                .orElse(STEPS.get(STEPS.size() - 1));
        ZonedDateTime day =
                Instant.ofEpochSecond(low).atZone(zone(column, usualZone)).truncatedTo(ChronoUnit.DAYS);
        ZonedDateTime origin = switch (step.unit()) {
            case WEEKS -> day.with(DayOfWeek.MONDAY);
            case MONTHS -> day.withDayOfMonth(1);
            case YEARS -> day.withDayOfYear(1);
            default -> day;
        };
        String years = "(toYear(%s) - %d)".formatted(column.sql(), origin.getYear());
        String bucket = switch (step.unit()) {
            case DAYS, WEEKS ->
                "intDiv(toInt32(toDate32(%s)) - (%d), %d)"
                        .formatted(
                                column.sql(),
                                origin.toLocalDate().toEpochDay(),
                                step.unit().getDuration().toDays());
            case MONTHS -> "%s * 12 + toMonth(%s) - %d".formatted(years, column.sql(), origin.getMonthValue());
            case YEARS -> years;
            default -> "intDiv(%s - (%d), %d)".formatted(column.seconds(), origin.toEpochSecond(), step.seconds());
        };
        // A table may have grown since the first read.
        long end = high + Math.max(bulk / 4, step.seconds());
        return new TimeScale(
                origin,
                step,
                "multiIf(isNull(%1$s), NULL, %1$s < %2$d, %3$d, %1$s > %4$d, %5$d, toInt32(%6$s))"
                        .formatted(column.seconds(), low, EARLIER, end, LATER, bucket));
    }

    private static ZoneId zone(ColumnFigures column, String usualZone) {
        try {
            return ZoneId.of(
                    column.type().isDateTime() ? column.type().timeZone().orElse(usualZone) : "UTC", ZoneId.SHORT_IDS);
        } catch (DateTimeException unknownToJava) {
            return ZoneId.of("UTC");
        }
    }

    String startOf(long bucket) {
        String format = step.unit().isDateBased() ? "%tF" : step.unit() == ChronoUnit.SECONDS ? "%tF %<tT" : "%tF %<tR";
        return String.format(Locale.ROOT, format, origin.plus(bucket * step.amount(), step.unit()));
    }

    /** From the start of the first bucket to the end of the last. Days are named by themselves. */
    String period(long first, long last) {
        String start = startOf(first);
        if (step.unit() == ChronoUnit.DAYS) {
            return first == last ? start : start + " through " + startOf(last);
        }
        String end = startOf(last + 1);
        return start + " until " + end.replace(start.substring(0, start.indexOf(' ') + 1), "");
    }

    /** How many buckets make a round period, of which this many buckets hold at most {@code most}. */
    long bucketsPerPeriod(long buckets, int most) {
        long least = (buckets + most - 1) / most;
        return STEPS.stream()
                .filter(wider -> wider.unit().compareTo(ChronoUnit.WEEKS) <= 0 && wider.seconds() % step.seconds() == 0)
                .mapToLong(wider -> wider.seconds() / step.seconds())
                .filter(size -> size >= least)
                .findFirst()
                .orElseGet(() -> {
                    long perDay = Math.max(1, ChronoUnit.DAYS.getDuration().toSeconds() / step.seconds());
                    return (least + perDay - 1) / perDay * perDay;
                });
    }

    /** The length of so many buckets, in the largest unit that divides it. */
    Step lengthOf(long buckets) {
        long seconds = buckets * step.seconds();
        return Stream.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES)
                .filter(unit -> unit.compareTo(step.unit()) > 0
                        && seconds % unit.getDuration().toSeconds() == 0)
                .map(unit -> new Step(seconds / unit.getDuration().toSeconds(), unit))
                .findFirst()
                .orElse(new Step(buckets * step.amount(), step.unit()));
    }
}
