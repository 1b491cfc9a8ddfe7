package io.clickhousex.sql.bind;

import io.clickhousex.sql.lex.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Numbers for typed parameters. ClickHouse would wrap, cut or zero one that does not fit, so they are checked here. */
final class NumericValues {
    /** More digits than any type holds. It keeps 1e999999999 from being written out. */
    private static final int MAX_DIGITS = 400;

    private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d{1,4})?");
    private static final Pattern NOT_FINITE = Pattern.compile("nan|[+-]?inf(inity)?");

    private NumericValues() {}

    static String integer(Object value, DataType type, boolean signed, int bits) {
        BigInteger limit = BigInteger.ONE.shiftLeft(signed ? bits - 1 : bits);
        BigDecimal min = new BigDecimal(signed ? limit.negate() : BigInteger.ZERO);
        BigDecimal max = new BigDecimal(limit.subtract(BigInteger.ONE));
        return exact(value)
                .filter(number -> number.scale() <= 0 && number.compareTo(min) >= 0 && number.compareTo(max) <= 0)
                .orElseThrow(() -> BindFailure.of(value, type, "a whole number from " + min + " to " + max))
                .toPlainString();
    }

    static String decimal(Object value, DataType type, int precision, int scale) {
        return exact(value)
                .filter(number -> number.scale() <= scale
                        && number.abs().compareTo(BigDecimal.ONE.movePointRight(precision - scale)) < 0)
                .orElseThrow(() -> BindFailure.of(
                        value,
                        type,
                        "a number with at most " + (precision - scale) + " digits before the point and " + scale
                                + " after it"))
                .toPlainString();
    }

    /** The nearest value of the type. Embeddings come with more digits than a Float32 holds. */
    static String floating(Object value, DataType type, int bits) {
        String text = value instanceof Number || value instanceof String
                ? value.toString().toLowerCase(Locale.ROOT)
                : "";
        if (NOT_FINITE.matcher(text).matches()) {
            return text.replace("inity", "").replace("+", "");
        }
        String digits = value instanceof Boolean flag ? flag ? "1" : "0" : text.strip();
        if (digits.length() > MAX_DIGITS || !DECIMAL.matcher(digits).matches()) {
            throw BindFailure.of(value, type, "a number");
        }
        double held = switch (bits) {
            case 16 -> nearestBfloat16(Float.parseFloat(digits));
            case 32 -> Float.parseFloat(digits);
            default -> Double.parseDouble(digits);
        };
        if (!Double.isFinite(held)) {
            throw BindFailure.of(value, type, "a number in its range, or use a wider type");
        }
        return Double.toString(held);
    }

    /** ClickHouse would cut the lower half off. A tie goes to the even neighbour. */
    private static float nearestBfloat16(float value) {
        int bits = Float.floatToIntBits(value);
        return Float.intBitsToFloat((bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000);
    }

    static String bool(Object value, DataType type) {
        String text = value instanceof String word
                ? word.toLowerCase(Locale.ROOT)
                : exact(value).map(BigDecimal::toString).orElse("");
        return switch (text) {
            case "true", "1" -> "true";
            case "false", "0" -> "false";
            default -> throw BindFailure.of(value, type, "true or false");
        };
    }

    /** The number that a value spells, without trailing zeros. */
    static Optional<BigDecimal> exact(Object value) {
        if (value instanceof Boolean flag) {
            return Optional.of(flag ? BigDecimal.ONE : BigDecimal.ZERO);
        }
        String text = value instanceof Number || value instanceof String
                ? value.toString().strip()
                : "";
        if (text.length() > MAX_DIGITS || !DECIMAL.matcher(text).matches()) {
            return Optional.empty();
        }
        return Optional.of(new BigDecimal(text).stripTrailingZeros())
                .filter(number -> Math.abs(number.scale()) <= MAX_DIGITS);
    }
}
