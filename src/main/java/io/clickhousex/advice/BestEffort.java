package io.clickhousex.advice;

import io.clickhousex.core.UserException;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Runs work whose failure must not fail the call. */
public final class BestEffort {
    private BestEffort() {}

    public static <T> Optional<T> quietly(Supplier<Optional<T>> check) {
        try {
            return check.get();
        } catch (UserException refusedOrLate) {
            return Optional.empty();
        } catch (RuntimeException | StackOverflowError bug) {
            LoggerFactory.getLogger(BestEffort.class).warn("A check was left out", bug);
            return Optional.empty();
        }
    }
}
