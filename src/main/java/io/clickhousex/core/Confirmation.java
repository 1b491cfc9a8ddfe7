package io.clickhousex.core;

/** Asks the person behind the host. */
public interface Confirmation {
    Confirmation UNAVAILABLE = (question, figures) -> Answer.CANNOT_ASK;

    /** Ends a call that will be made again with the answer. */
    class Pending extends RuntimeException {
        protected Pending() {
            super(null, null, false, false);
        }
    }

    enum Answer {
        APPROVED,
        DECLINED,
        CANNOT_ASK
    }

    /**
     * An approval is for this very question, once. A protocol that asks between two requests ends the call here and runs
     * it again with the answer, so nothing before this may have an effect.
     *
     * @param figures shown after the question, and no part of what is approved, since a live table moves them
     */
    Answer ask(String question, String figures);
}
