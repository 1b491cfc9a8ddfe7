package io.clickhousex.mcp.stdio;

import java.io.IOException;
import java.io.InputStream;

/** A stream as a series of lines, each of which reads as a stream of its own, so none has to fit in memory. */
final class LineReader extends InputStream {
    private final InputStream in;
    private final byte[] buffer = new byte[16 * 1024];
    private int position;
    private int limit;
    private boolean inLine;

    LineReader(InputStream in) {
        this.in = in;
    }

    /** Skips the rest of this line. False at the end of input. */
    boolean next() throws IOException {
        while (inLine) {
            var unused = skip(Long.MAX_VALUE);
        }
        inLine = fill();
        return inLine;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        inLine = inLine && fill();
        if (inLine && buffer[position] == '\n') {
            position++;
            inLine = false;
        }
        if (!inLine) {
            return -1;
        }
        int count = 0;
        while (count < length && position < limit && buffer[position] != '\n') {
            into[offset + count++] = buffer[position++];
        }
        return count;
    }

    private boolean fill() throws IOException {
        if (position == limit) {
            position = 0;
            limit = Math.max(0, in.read(buffer));
        }
        return position < limit;
    }
}
