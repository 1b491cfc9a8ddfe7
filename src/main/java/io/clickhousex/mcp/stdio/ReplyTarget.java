package io.clickhousex.mcp.stdio;

import java.util.Optional;

/** Where a message's outcome goes. Each message ends in one reply, or in none. */
interface ReplyTarget {
    /** Does not wait for the host to read it. */
    void reply(Object message, Runnable afterWriting);

    default void reply(Object message) {
        reply(message, () -> {});
    }

    default void refuse(Object id, int code, String reason) {
        reply(MessageWriter.error(Optional.of(id), code, reason));
    }

    void noReply();
}
