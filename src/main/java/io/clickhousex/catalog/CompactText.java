package io.clickhousex.catalog;

import io.clickhousex.clickhouse.transport.ErrorCodes;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.core.Json;
import io.clickhousex.core.UserException;
import io.clickhousex.results.MiddleTruncation;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;

/** Figures, prose and lists in few characters. */
public final class CompactText {
    private static final List<String> MULTIPLES = List.of("", "k", "M", "B", "T");
    private static final List<String> BYTE_UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB", "PiB");

    private CompactText() {}

    /** Such as {@code 1 table} or {@code 372 parts}. */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** Three digits from 10,000 on, marked with a tilde where that rounds. */
    public static String rows(long number) {
        if (number < 10_000) {
            return count(number, "row");
        }
        BigDecimal rounded = new BigDecimal(number, new MathContext(3));
        int step = Math.min((rounded.precision() - rounded.scale() - 1) / 3, MULTIPLES.size() - 1);
        return (rounded.compareTo(BigDecimal.valueOf(number)) == 0 ? "" : "~")
                + rounded.movePointLeft(3 * step).stripTrailingZeros().toPlainString()
                + MULTIPLES.get(step) + " rows";
    }

    public static String bytes(long number) {
        int step = Math.min((63 - Long.numberOfLeadingZeros(Math.max(number, 1))) / 10, BYTE_UNITS.size() - 1);
        double scaled = number / Math.pow(1024, step);
        return String.format(
                Locale.ROOT, step > 0 && scaled < 10 ? "%.1f %s" : "%.0f %s", scaled, BYTE_UNITS.get(step));
    }

    public static String seconds(long number) {
        return number < 120
                ? number + " s"
                : number < 7_200
                        ? number / 60 + " min"
                        : number < 172_800 ? number / 3_600 + " h" : number / 86_400 + " days";
    }

    /** Only none is 0%, and only all is 100%. */
    public static String share(long part, long whole) {
        long percent = Math.round(100.0 * part / whole);
        return percent == 0 && part > 0 ? "<1%" : percent == 100 && part < whole ? ">99%" : percent + "%";
    }

    /** On one line, and cut with a marker where it is long. */
    public static String prose(String text, int maxChars) {
        return MiddleTruncation.middle(text.strip().replaceAll("\\s+", " "), maxChars);
    }

    /** Why a query of ours failed. */
    public static String cause(UserException failure) {
        return switch (failure instanceof QueryFailure refused ? refused.code() : 0) {
            case ErrorCodes.ACCESS_DENIED -> "no grant";
            case ErrorCodes.UNKNOWN_TABLE -> "no such table on this server";
            default -> prose(failure.getMessage(), 200);
        };
    }

    /** A comment as the tail of a line. */
    public static String comment(String text, int maxChars) {
        return text.isBlank() ? "" : " -- " + prose(text, maxChars);
    }

    /** The first lines that fit, counted as they are sent: in a JSON array. */
    public static List<String> within(List<String> lines, int maxChars) {
        int kept = 0;
        int room = maxChars;
        for (String line : lines) {
            room -= Json.write(line).length() + 1;
            if (room < 0) {
                break;
            }
            kept++;
        }
        return lines.subList(0, kept);
    }
}
