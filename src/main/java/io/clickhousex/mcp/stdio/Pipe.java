package io.clickhousex.mcp.stdio;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** The input of one of the SDK's transports. It never ends, because they drop the replies in flight when it does. */
final class Pipe extends InputStream {
    private final BlockingQueue<byte[]> lines = new LinkedBlockingQueue<>();
    private ByteArrayInputStream current = new ByteArrayInputStream(new byte[0]);

    void send(byte[] message) {
        byte[] line = Arrays.copyOf(message, message.length + 1);
        line[message.length] = '\n';
        lines.add(line);
    }

    @Override
    public int read() throws IOException {
        return line().read();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        return line().read(into, offset, length);
    }

    private InputStream line() throws InterruptedIOException {
        try {
            if (current.available() == 0) {
                current = new ByteArrayInputStream(lines.take());
            }
            return current;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }
}
