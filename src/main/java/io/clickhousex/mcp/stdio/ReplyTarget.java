package io.clickhousex.mcp.stdio;

/** Where a message's outcome goes. Each message ends in one reply, or in none. */
interface ReplyTarget {
    /** Does not wait for the host to read it. */
    void reply(Object message, Runnable afterWriting);

    default void reply(Object message) {
        reply(message, () -> {});
    }

    void noReply();
}
