package io.clickhousex.advice.notes;

import io.clickhousex.core.Failure;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Runs work whose failure must not fail the call. */
final class BestEffort {
    private BestEffort() {}

    static <T> Optional<T> quietly(Supplier<Optional<T>> check) {
        try {
            return check.get();
        } catch (Failure refusedOrLate) {
            return Optional.empty();
        } catch (RuntimeException | StackOverflowError bug) {
            LoggerFactory.getLogger(BestEffort.class).warn("A check was left out", bug);
            return Optional.empty();
        }
    }
}
