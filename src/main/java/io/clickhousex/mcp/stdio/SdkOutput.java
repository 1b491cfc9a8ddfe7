package io.clickhousex.mcp.stdio;

import java.io.OutputStream;
import java.util.Arrays;

/** The output of the SDK's transports, which write each message in one call, with or without its line feed. */
final class SdkOutput extends OutputStream {
    private final InFlight inFlight;
    private final Outbox outbox;

    SdkOutput(InFlight inFlight, Outbox outbox) {
        this.inFlight = inFlight;
        this.outbox = outbox;
    }

    @Override
    public void write(int single) {
        write(new byte[] {(byte) single}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        int size = length > 0 && bytes[offset + length - 1] == '\n' ? length - 1 : length;
        if (size == 0) {
            return;
        }
        byte[] message = size == bytes.length ? bytes : Arrays.copyOfRange(bytes, offset, offset + size);
        Envelope envelope = Envelope.of(message);
        if (envelope.isResponse() && envelope.id().isPresent()) {
            inFlight.answer(envelope.id().get(), message);
        } else {
            outbox.reply(message);
        }
    }
}
