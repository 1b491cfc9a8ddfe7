package io.clickhousex.core;

import java.util.Objects;

/** A fault that the caller can mend. The message gives the cause, then what to do, and holds no secret. */
public class UserException extends RuntimeException {
    private final String remoteMessage;

    public UserException(String message) {
        this(message, message);
    }

    /** For a message that names a path of this machine, which a remote caller must not learn. */
    public UserException(String message, String remoteMessage) {
        super(message, null, true, false);
        this.remoteMessage = remoteMessage;
    }

    public String messageFor(Requester requester) {
        return requester.remote() ? remoteMessage : getMessage();
    }

    /** The same fault, with a sentence before it. */
    public UserException after(String context) {
        return new UserException(context + " " + getMessage(), context + " " + remoteMessage);
    }

    /** The same fault, with a sentence after it. */
    public UserException before(String mend) {
        return new UserException(getMessage() + " " + mend, remoteMessage + " " + mend);
    }

    @Override
    public String getMessage() {
        return Objects.requireNonNull(super.getMessage());
    }
}
