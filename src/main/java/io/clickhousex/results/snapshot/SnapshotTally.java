package io.clickhousex.results.snapshot;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;

/**
 * How full a crowded snapshot folder is, and when it was last swept, without a look at its files. The tally is a file
 * with one byte for each block of the snapshots, so that any process adds to it by appending, with no lock. Its first
 * bytes hold the time of the last sweep.
 */
record SnapshotTally(Path file) {
    private static final int BLOCK_BYTES = 4096;

    /** What a file of this size takes of a disk. */
    static long onDisk(long bytes) {
        return (bytes + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
    }

    boolean exists() {
        return Files.exists(file, NOFOLLOW_LINKS);
    }

    void add(long bytes) throws IOException {
        Files.write(file, new byte[(int) (onDisk(bytes) / BLOCK_BYTES)], CREATE, APPEND, NOFOLLOW_LINKS);
    }

    long bytes() throws IOException {
        return Files.size(file) * BLOCK_BYTES;
    }

    /** 1970, if there has been no sweep. */
    Instant swept() throws IOException {
        try (FileChannel channel = FileChannel.open(file, READ, NOFOLLOW_LINKS)) {
            ByteBuffer time = ByteBuffer.allocate(Long.BYTES);
            channel.read(time);
            return Instant.ofEpochMilli(time.getLong(0));
        }
    }

    /** Records a sweep that found this much. What others have added since it began still counts. */
    void correct(long tallyAtStart, long found) throws IOException {
        try (FileChannel channel = FileChannel.open(file, CREATE, WRITE, NOFOLLOW_LINKS)) {
            long blocks = (found + Math.max(0, bytes() - tallyAtStart)) / BLOCK_BYTES;
            channel.truncate(blocks);
            channel.write(ByteBuffer.allocate(1), Math.max(0, blocks - 1));
            channel.write(ByteBuffer.allocate(Long.BYTES).putLong(0, System.currentTimeMillis()), 0);
        }
    }
}
