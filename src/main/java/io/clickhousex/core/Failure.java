package io.clickhousex.core;

import java.util.Objects;

/** A fault that the caller can mend. The message gives the cause, then what to do, and holds no secret. */
public class Failure extends RuntimeException {
    private final String remoteMessage;

    public Failure(String message) {
        this(message, message);
    }

    /** For a message that names a path of this machine, which a remote caller must not learn. */
    public Failure(String message, String remoteMessage) {
        super(message, null, true, false);
        this.remoteMessage = remoteMessage;
    }

    public String messageFor(Requester requester) {
        return requester.remote() ? remoteMessage : getMessage();
    }

    /** The same fault, with a sentence before it. */
    public Failure after(String context) {
        return new Failure(context + " " + getMessage(), context + " " + remoteMessage);
    }

    /** The same fault, with a sentence after it. */
    public Failure before(String mend) {
        return new Failure(getMessage() + " " + mend, remoteMessage + " " + mend);
    }

    @Override
    public String getMessage() {
        return Objects.requireNonNull(super.getMessage());
    }
}
