package io.clickhousex.intercept;

import io.clickhousex.core.CallContext;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A request as interceptors see it, and the work that they surround.
 *
 * @param text with {@code isError}, what they learn of its result
 */
public record InterceptedCall<T>(
        String method,
        String name,
        Map<String, ? extends @Nullable Object> arguments,
        Function<CallContext, T> work,
        Function<T, String> text,
        Predicate<T> isError) {

    /** For work that takes no arguments, and fails only by throwing. */
    public InterceptedCall(String method, String name, Function<CallContext, T> work, Function<T, String> text) {
        this(method, name, Map.of(), work, text, result -> false);
    }
}
