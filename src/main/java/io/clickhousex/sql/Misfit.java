package io.clickhousex.sql;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A value that cannot be bound. The message completes "Parameter x …", which the binder puts before it. */
final class Misfit extends RuntimeException {
    Misfit(String message) {
        super(message, null, false, false);
    }

    static Misfit of(@Nullable Object value, DataType type, String wanted) {
        String shown = value instanceof List
                ? "an array"
                : value instanceof Map
                        ? "an object"
                        : value instanceof String text
                                ? Quoting.literal(Quoting.excerpt(text))
                                : Quoting.excerpt(String.valueOf(value));
        return new Misfit("holds " + shown + ", which does not fit " + type.name() + ". Give " + wanted + ".");
    }
}
