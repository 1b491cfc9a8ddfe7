package io.clickhousex.core;

/** A fault that the caller can mend. The message gives the cause, then what to do, and holds no secret. */
public class UserException extends RuntimeException {
    private final UserMessage local;
    private final UserMessage remote;

    public UserException(String message) {
        this(message, message);
    }

    public UserException(UserMessage message) {
        this(message, message);
    }

    public UserException(String local, String remote) {
        this(words -> local, words -> remote);
    }

    /** For a message that names a path of this machine, which a remote caller must not learn. */
    public UserException(UserMessage local, UserMessage remote) {
        super(null, null, true, false);
        this.local = local;
        this.remote = remote;
    }

    protected UserException(UserException worded) {
        this(worded.local, worded.remote);
    }

    public String messageIn(MessageVocabulary words) {
        return local.in(words);
    }

    public String messageFor(Requester requester, MessageVocabulary words) {
        return (requester.remote() ? remote : local).in(words);
    }

    public String messageFor(Requester requester) {
        return messageFor(requester, MessageVocabulary.OURS);
    }

    /** The same fault, with a sentence before it. */
    public UserException after(String context) {
        return new UserException(words -> context + " " + local.in(words), words -> context + " " + remote.in(words));
    }

    /** The same fault, with a sentence after it. */
    public UserException before(String mend) {
        return before(words -> mend);
    }

    public UserException before(UserMessage mend) {
        return new UserException(
                words -> local.in(words) + " " + mend.in(words), words -> remote.in(words) + " " + mend.in(words));
    }

    @Override
    public String getMessage() {
        return messageIn(MessageVocabulary.OURS);
    }
}
