package io.clickhousex.mcp.stdio;

import java.util.ArrayList;
import java.util.List;

/** Gathers the replies to a JSON-RPC batch, which revision 2025-03-26 allows, into one array. */
final class BatchReply implements ReplyTarget {
    private final MessageWriter writer;
    private final List<Object> replies = new ArrayList<>();
    private final List<Runnable> followUps = new ArrayList<>();
    private int awaited;

    BatchReply(MessageWriter writer, int size) {
        this.writer = writer;
        awaited = size;
    }

    @Override
    public synchronized void reply(Object message, Runnable afterWriting) {
        replies.add(message);
        followUps.add(afterWriting);
        noReply();
    }

    @Override
    public synchronized void noReply() {
        if (--awaited == 0 && !replies.isEmpty()) {
            writer.reply(replies, () -> followUps.forEach(Runnable::run));
        }
    }
}
