package io.clickhousex.sql.settings;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the number in a setting's value as ClickHouse does: 1e9, 1_000, 0x10, 10G or 10Gi. */
public final class SettingAmounts {
    private static final Pattern DECIMAL =
            Pattern.compile("((?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?)(?:([kKMGT])(i)?)?");
    private static final Pattern HEXADECIMAL = Pattern.compile("0[xX]\\p{XDigit}{1,15}");

    private SettingAmounts() {}

    public static OptionalDouble parse(String text) {
        String digits = text.strip().replace("_", "");
        if (HEXADECIMAL.matcher(digits).matches()) {
            return OptionalDouble.of((double) Long.parseLong(digits.substring(2), 16));
        }
        Matcher number = DECIMAL.matcher(digits);
        if (!number.matches()) {
            return OptionalDouble.empty();
        }
        int power = number.group(2) == null ? 0 : "KMGT".indexOf(number.group(2).toUpperCase(Locale.ROOT)) + 1;
        return OptionalDouble.of(
                Double.parseDouble(number.group(1)) * Math.pow(number.group(3) == null ? 1000 : 1024, power));
    }

    public static String text(double amount) {
        return amount == (int) amount
                ? Integer.toString((int) amount)
                : BigDecimal.valueOf(amount).stripTrailingZeros().toPlainString();
    }
}
