package io.clickhousex.intercept;

import io.clickhousex.core.Confirmation;
import io.clickhousex.core.UserException;
import io.clickhousex.plugin.Outcome;
import java.util.function.Supplier;

/** A result or an exception, kept out of the interceptors' reach so that none can swallow or forge it. */
record CallResult<T>(Supplier<T> result, Outcome outcome) {
    private record Seen(boolean isError, Supplier<String> lazyText) implements Outcome {
        @Override
        public String text() {
            return lazyText.get();
        }
    }

    static <T> CallResult<T> of(InterceptedCall<T> intercepted, Supplier<T> work) {
        try {
            T result = work.get();
            return new CallResult<>(
                    () -> result,
                    new Seen(
                            intercepted.isError().test(result),
                            () -> intercepted.text().apply(result)));
        } catch (RuntimeException e) {
            return new CallResult<>(
                    () -> {
                        throw e;
                    },
                    new Seen(true, () -> describe(e)));
        }
    }

    private static String describe(RuntimeException e) {
        if (e instanceof UserException failure) {
            return failure.getMessage();
        }
        return e instanceof Confirmation.Pending
                ? "Not run yet: the user is being asked to approve it."
                : "The server could not finish the call.";
    }
}
