package io.clickhousex.results;

import io.clickhousex.clickhouse.PlainRow;
import io.clickhousex.core.Failure;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.function.Function;

/** Buffered writing to a file, which can take back what it wrote. */
final class FileBuffer {
    private final FileChannel file;
    private final Function<IOException, Failure> wording;
    private final byte[] buffer = new byte[PlainRow.MAX_BYTES];
    private int buffered;
    private long flushed;

    FileBuffer(FileChannel file, Function<IOException, Failure> wording) {
        this.file = file;
        this.wording = wording;
    }

    long size() {
        return flushed + buffered;
    }

    void put(char ascii) {
        if (buffered == buffer.length) {
            flush();
        }
        buffer[buffered++] = (byte) ascii;
    }

    void put(byte[] bytes, int from, int to) {
        int next = from;
        while (next < to) {
            if (buffered == buffer.length) {
                flush();
            }
            int count = Math.min(to - next, buffer.length - buffered);
            System.arraycopy(bytes, next, buffer, buffered, count);
            buffered += count;
            next += count;
        }
    }

    /** Without a line end. Such a row is never longer than the buffer. */
    void put(PlainRow row, char separator) {
        int length = row.end() - row.start(0);
        if (length > buffer.length - buffered) {
            flush();
        }
        System.arraycopy(row.bytes(), row.start(0), buffer, buffered, length);
        int shift = buffered - row.start(0);
        for (int column = 0; column < row.columns() - 1; column++) {
            buffer[row.end(column) + shift] = (byte) separator;
        }
        buffered += length;
    }

    void truncate(long size) {
        if (size < flushed) {
            try {
                file.truncate(size);
            } catch (IOException e) {
                throw wording.apply(e);
            }
            flushed = size;
        }
        buffered = (int) (size - flushed);
    }

    /** Removes one byte, by writing all that follows it one place earlier. */
    void remove(long position) {
        flush();
        long end = flushed;
        flushed = position;
        try {
            while (flushed + 1 < end) {
                buffered = file.read(ByteBuffer.wrap(buffer), flushed + 1);
                if (buffered < 0) {
                    throw new EOFException("Another process has shortened the file");
                }
                flush();
            }
            file.truncate(flushed);
        } catch (IOException e) {
            throw wording.apply(e);
        }
    }

    void flush() {
        ByteBuffer bytes = ByteBuffer.wrap(buffer, 0, buffered);
        try {
            while (bytes.hasRemaining()) {
                flushed += file.write(bytes, flushed);
            }
        } catch (IOException e) {
            throw wording.apply(e);
        }
        buffered = 0;
    }
}
