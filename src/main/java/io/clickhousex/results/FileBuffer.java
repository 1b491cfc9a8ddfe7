package io.clickhousex.results;

import io.clickhousex.clickhouse.rows.PlainCells;
import io.clickhousex.core.UserException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.function.Function;
import org.apache.commons.io.function.IORunnable;

/** Buffered writing to a file, which can take back what it wrote. */
final class FileBuffer {
    private final FileChannel file;
    private final DiskSync sync;
    private final Function<IOException, UserException> wording;
    private final byte[] buffer = new byte[2 * PlainCells.MAX_BYTES];
    private int buffered;
    private long flushed;

    FileBuffer(FileChannel file, Function<IOException, UserException> wording) {
        this.file = file;
        sync = new DiskSync(file);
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

    /** With commas between the cells and CRLF after each row. A row that is not yet whole ends with its last cell. */
    void putAsCsv(PlainCells run) {
        if (run.length() + run.rowEnds() > buffer.length - buffered) {
            flush();
        }
        byte[] target = buffer;
        int shift = buffered - run.start(0);
        int first = 0;
        for (int rowEnd = run.firstRowEnd(); first < run.count(); rowEnd += run.columns()) {
            int last = Math.min(rowEnd, run.count() - 1);
            int from = run.start(first);
            int to = run.end(last);
            System.arraycopy(run.bytes(), from, target, from + shift, to - from);
            for (int cell = first; cell < last; cell++) {
                target[run.end(cell) + shift] = ',';
            }
            buffered = to + shift;
            if (last == rowEnd) {
                target[buffered++] = '\r';
                target[buffered++] = '\n';
                // Two bytes have taken the place of one line feed.
                shift++;
            }
            first = last + 1;
        }
    }

    void truncate(long size) {
        if (size < flushed) {
            worded(() -> file.truncate(size));
            flushed = size;
        }
        buffered = (int) (size - flushed);
    }

    /** Removes one byte, by writing all that follows it one place earlier. */
    void remove(long position) {
        flush();
        long end = flushed;
        flushed = position;
        worded(() -> {
            while (flushed + 1 < end) {
                buffered = file.read(ByteBuffer.wrap(buffer), flushed + 1);
                if (buffered < 0) {
                    throw new EOFException("Another process has shortened the file");
                }
                flush();
            }
            file.truncate(flushed);
        });
    }

    /** Returns when the whole file is on disk. */
    void finish() {
        write();
        worded(sync::finish);
    }

    private void flush() {
        int bytes = buffered;
        write();
        sync.wrote(bytes);
    }

    private void write() {
        ByteBuffer bytes = ByteBuffer.wrap(buffer, 0, buffered);
        while (bytes.hasRemaining()) {
            worded(() -> flushed += file.write(bytes, flushed));
        }
        buffered = 0;
    }

    private void worded(IORunnable work) {
        try {
            work.run();
        } catch (IOException e) {
            throw wording.apply(e);
        }
    }
}
