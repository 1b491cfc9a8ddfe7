package io.clickhousex.mcp.stdio;

import java.io.ByteArrayOutputStream;

/** Gathers the replies to a JSON-RPC batch, which revision 2025-03-26 allows, into one array. */
final class Batch implements Destination {
    private final Outbox outbox;
    private final ByteArrayOutputStream replies = new ByteArrayOutputStream();
    private int awaited;

    Batch(Outbox outbox, int size) {
        this.outbox = outbox;
        awaited = size;
    }

    @Override
    public synchronized void reply(byte[] message) {
        replies.write(replies.size() == 0 ? '[' : ',');
        replies.writeBytes(message);
        noReply();
    }

    @Override
    public synchronized void noReply() {
        if (--awaited == 0 && replies.size() > 0) {
            replies.write(']');
            outbox.reply(replies.toByteArray());
        }
    }
}
