package io.clickhousex.sql.bind;

import io.clickhousex.sql.lex.DataType;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A value that cannot be bound. The message completes "Parameter x …", which the binder puts before it. */
final class BindFailure extends RuntimeException {
    BindFailure(String message) {
        super(message, null, false, false);
    }

    static BindFailure of(@Nullable Object value, DataType type, String wanted) {
        String shown = value instanceof List
                ? "an array"
                : value instanceof Map
                        ? "an object"
                        : value instanceof String text
                                ? SqlQuoting.literal(SqlQuoting.excerpt(text))
                                : SqlQuoting.excerpt(String.valueOf(value));
        return new BindFailure("holds " + shown + ", which does not fit " + type.name() + ". Give " + wanted + ".");
    }
}
