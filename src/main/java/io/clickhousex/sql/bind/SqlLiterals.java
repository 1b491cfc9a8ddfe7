package io.clickhousex.sql.bind;

import io.clickhousex.sql.lex.DataType;
import io.clickhousex.sql.lex.SqlQuoting;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes a value as the SQL that takes the place of {@code %(name)s}. */
public final class SqlLiterals {
    private static final int DECIMAL_DIGITS = 76;

    private SqlLiterals() {}

    public static String of(@Nullable Object value) {
        return write(value, 0);
    }

    private static String write(@Nullable Object value, int depth) {
        if (depth > DataType.MAX_DEPTH) {
            throw new BindFailure("is nested more than " + DataType.MAX_DEPTH + " deep. Give a flatter value.");
        }
        if (value == null) {
            return "NULL";
        } else if (value instanceof Boolean) {
            return value.toString();
        } else if (value instanceof Double || value instanceof Float) {
            return NumericValues.floating(value, DataType.of("Float64"), 64);
        } else if (value instanceof Number) {
            return number(value);
        } else if (value instanceof List<?> items) {
            StringJoiner out = new StringJoiner(", ", "[", "]");
            items.forEach(item -> out.add(write(item, depth + 1)));
            return out.toString();
        } else if (value instanceof Map<?, ?> entries) {
            StringJoiner out = new StringJoiner(", ", "map(", ")");
            entries.forEach((key, item) -> out.add(write(key, depth + 1)).add(write(item, depth + 1)));
            return out.toString();
        }
        return SqlQuoting.literal(value.toString());
    }

    /** ClickHouse reads a bare number beyond 64 bits, or with a fraction, as Float64. One that this would round is cast. */
    private static String number(Object value) {
        BigDecimal number = NumericValues.exact(value).orElseThrow(SqlLiterals::tooLong);
        String plain = number.toPlainString();
        if (number.scale() <= 0) {
            int bits = number.toBigInteger().bitLength() + (number.signum() < 0 ? 1 : 0);
            if (bits <= 64) {
                return plain;
            } else if (bits <= 256) {
                return (number.signum() < 0 ? "toInt" : "toUInt") + (bits <= 128 ? 128 : 256) + "('" + plain + "')";
            }
        }
        double rounded = number.doubleValue();
        if (Double.isFinite(rounded) && BigDecimal.valueOf(rounded).compareTo(number) == 0) {
            return number.toString();
        }
        int digits = Math.max(number.precision(), number.scale());
        if (number.scale() <= 0 || digits > DECIMAL_DIGITS) {
            throw tooLong();
        }
        return "toDecimal" + (digits <= 38 ? 128 : 256) + "('" + plain + "', " + number.scale() + ")";
    }

    private static BindFailure tooLong() {
        return new BindFailure("has more digits than any ClickHouse number holds. Round it, or give it as a string.");
    }
}
