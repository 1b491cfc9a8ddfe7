package io.clickhousex.core;

import java.util.Objects;

/** A fault that the caller can mend. The message gives the cause, then what to do, and holds no secret. */
public class Failure extends RuntimeException {
    public Failure(String message) {
        super(message, null, true, false);
    }

    @Override
    public String getMessage() {
        return Objects.requireNonNull(super.getMessage());
    }
}
