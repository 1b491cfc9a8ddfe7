package io.clickhousex.sql.bind;

import io.clickhousex.sql.lex.DataType;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates and times for typed parameters. ClickHouse would clamp or roll over one that does not fit. */
final class DateTimeValues {
    private static final Pattern ISO = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d)(?:[T ](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?) ?(Z|[+-]\\d\\d(?::?\\d\\d)?)?)?");

    private static final Pattern TIME = Pattern.compile("-?\\d{1,3}:[0-5]\\d:[0-5]\\d(?:\\.(\\d{1,9}))?");

    /** The seconds since 1970 that a type holds, the last one left out. */
    private record Range(long from, long to, String years) {
        boolean holds(BigDecimal seconds) {
            return seconds.compareTo(BigDecimal.valueOf(from)) >= 0 && seconds.compareTo(BigDecimal.valueOf(to)) < 0;
        }
    }

    private static final Range DATE = new Range(0, 65_536L * 86_400, "1970-01-01 to 2149-06-06");
    private static final Range SECONDS = new Range(0, 1L << 32, "1970-01-01 to 2106-02-07");
    private static final Range WIDE = new Range(-2_208_988_800L, 10_413_792_000L, "1900-01-01 to 2299-12-31");
    private static final Range NANOSECONDS = new Range(WIDE.from, 9_223_372_036L, "1900-01-01 to 2262-04-11");

    private DateTimeValues() {}

    static String date(Object value, DataType type, boolean wide) {
        Range range = wide ? WIDE : DATE;
        Matcher iso = ISO.matcher(value instanceof String text ? text : "");
        return local(iso)
                .filter(time ->
                        time.toLocalTime().equals(LocalTime.MIDNIGHT) && range.holds(seconds(time, ZoneOffset.UTC)))
                .orElseThrow(() -> BindFailure.of(value, type, "YYYY-MM-DD with no time, from " + range.years))
                .toLocalDate()
                .toString();
    }

    /** All three parts are needed, because ClickHouse reads 12:30 as minutes and seconds. */
    static String time(Object value, DataType type, int scale) {
        Matcher time = TIME.matcher(value instanceof String text ? text : "");
        if (!time.matches() || (time.group(1) != null && time.group(1).length() > scale)) {
            throw BindFailure.of(value, type, "hh:mm:ss, with at most " + scale + " decimals");
        }
        return time.group();
    }

    /** A time with an offset is sent as Unix time, which every version reads alike; one without is in the type's zone. */
    static String dateTime(Object value, DataType type, boolean wide, int scale) {
        Range range = !wide ? SECONDS : scale == 9 ? NANOSECONDS : WIDE;
        Matcher iso = ISO.matcher(value instanceof String text ? text : "");
        Optional<LocalDateTime> local = local(iso);
        BigDecimal seconds = local.flatMap(time -> zone(iso.group(3), type).map(zone -> {
                    if (zone.getRules().getValidOffsets(time).isEmpty()) {
                        throw BindFailure.of(
                                value, type, "a time that exists in " + zone + ", whose clocks skip this one");
                    }
                    return seconds(time, zone);
                }))
                .or(() -> value instanceof Boolean ? Optional.empty() : NumericValues.exact(value))
                .filter(number -> range.holds(number) && number.scale() <= scale)
                .orElseThrow(() -> BindFailure.of(
                        value,
                        type,
                        "YYYY-MM-DD hh:mm:ss or Unix seconds, from " + range.years + ", with at most " + scale
                                + " decimals"));
        if (local.isPresent() && iso.group(3) == null) {
            LocalDateTime time = local.get();
            String text = String.format(Locale.ROOT, "%1$tF %1$tT.%1$tN", time);
            return text.substring(0, scale == 0 ? 19 : 20 + Math.min(scale, 9));
        }
        if (seconds.signum() < 0 && seconds.compareTo(BigDecimal.ONE.negate()) > 0) {
            // ClickHouse loses the sign of -0.5.
            throw BindFailure.of(value, type, "this last second of 1969 as YYYY-MM-DD hh:mm:ss.fff, with no offset");
        }
        // Fewer than five digits would be read as a year, and a wide type reads a whole number as ticks.
        String digits = seconds.abs().setScale(scale).toPlainString();
        int whole = scale == 0 ? digits.length() : digits.indexOf('.');
        return (seconds.signum() < 0 ? "-" : "") + "0".repeat(Math.max(0, 10 - whole)) + digits;
    }

    private static Optional<LocalDateTime> local(Matcher iso) {
        try {
            return iso.matches()
                    ? Optional.of(LocalDate.parse(iso.group(1))
                            .atTime(iso.group(2) == null ? LocalTime.MIDNIGHT : LocalTime.parse(iso.group(2))))
                    : Optional.empty();
        } catch (DateTimeException noSuchDay) {
            return Optional.empty();
        }
    }

    private static Optional<ZoneId> zone(@Nullable String offset, DataType type) {
        try {
            return Optional.of(
                    offset != null
                            ? ZoneOffset.of(offset)
                            : type.arguments().stream()
                                    .map(DataType::name)
                                    .filter(name -> name.contains("/")
                                            && ZoneId.getAvailableZoneIds().contains(name))
                                    .findFirst()
                                    .map(ZoneId::of)
                                    .orElse(ZoneOffset.UTC));
        } catch (DateTimeException noSuchOffset) {
            return Optional.empty();
        }
    }

    private static BigDecimal seconds(LocalDateTime time, ZoneId zone) {
        return BigDecimal.valueOf(time.atZone(zone).toEpochSecond())
                .add(BigDecimal.valueOf(time.get(ChronoField.NANO_OF_SECOND), 9))
                .stripTrailingZeros();
    }
}
