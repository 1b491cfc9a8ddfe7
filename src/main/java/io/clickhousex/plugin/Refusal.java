package io.clickhousex.plugin;

import java.util.Objects;

/** Turns a request away. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The caller reads the message, so give the cause and the mend, and no secret. */
    public Refusal(String message) {
        super(Objects.requireNonNull(message, "message"));
    }
}
