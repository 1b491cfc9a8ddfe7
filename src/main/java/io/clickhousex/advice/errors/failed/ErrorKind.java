package io.clickhousex.advice.errors.failed;

import java.util.Optional;

/** One kind of error, and the words that lead to its mend. */
public interface ErrorKind {
    /** The cause and the mend, or nothing if the error is of another kind. */
    Optional<String> explain(FailedQuery failed);
}
