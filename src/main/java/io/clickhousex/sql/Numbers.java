package io.clickhousex.sql;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import java.util.Optional;

/** Numbers for typed parameters. ClickHouse would wrap, cut or zero one that does not fit, so they are checked here. */
final class Numbers {
    /** More digits than any type holds. It keeps 1e999999999 from being written out. */
    private static final int MAX_DIGITS = 400;

    private Numbers() {}

    static String integer(Object value, DataType type, boolean signed, int bits) {
        BigInteger limit = BigInteger.ONE.shiftLeft(signed ? bits - 1 : bits);
        BigDecimal min = new BigDecimal(signed ? limit.negate() : BigInteger.ZERO);
        BigDecimal max = new BigDecimal(limit.subtract(BigInteger.ONE));
        return exact(value)
                .filter(number -> number.scale() <= 0 && number.compareTo(min) >= 0 && number.compareTo(max) <= 0)
                .orElseThrow(() -> Misfit.of(value, type, "a whole number from " + min + " to " + max))
                .toPlainString();
    }

    static String decimal(Object value, DataType type, int precision, int scale) {
        return exact(value)
                .filter(number -> number.scale() <= scale
                        && number.abs().compareTo(BigDecimal.ONE.movePointRight(precision - scale)) < 0)
                .orElseThrow(() -> Misfit.of(
                        value,
                        type,
                        "a number with at most " + (precision - scale) + " digits before the point and " + scale
                                + " after it"))
                .toPlainString();
    }

    static String floating(Object value, DataType type, boolean single) {
        String text = value instanceof Number || value instanceof String
                ? value.toString().toLowerCase(Locale.ROOT)
                : "";
        if (text.matches("nan|[+-]?inf(inity)?")) {
            return text.replace("inity", "").replace("+", "");
        }
        return exact(value)
                .filter(number -> {
                    double rounded = single ? number.floatValue() : number.doubleValue();
                    return Double.isFinite(rounded) && (rounded != 0 || number.signum() == 0);
                })
                .map(number ->
                        Double.toString(number.signum() == 0 && text.startsWith("-") ? -0.0 : number.doubleValue()))
                .orElseThrow(() -> Misfit.of(value, type, "a number in its range"));
    }

    static String bool(Object value, DataType type) {
        String text = value instanceof String word
                ? word.toLowerCase(Locale.ROOT)
                : exact(value).map(BigDecimal::toString).orElse("");
        return switch (text) {
            case "true", "1" -> "true";
            case "false", "0" -> "false";
            default -> throw Misfit.of(value, type, "true or false");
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
        if (text.length() > MAX_DIGITS || !text.matches("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d{1,4})?")) {
            return Optional.empty();
        }
        return Optional.of(new BigDecimal(text).stripTrailingZeros())
                .filter(number -> Math.abs(number.scale()) <= MAX_DIGITS);
    }
}
