package io.clickhousex.results.export;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.clickhousex.core.UserException;
import io.clickhousex.results.FileFaults;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.function.IORunnable;

/** An export being written. It gets its name only when it is whole, and closing it sooner leaves nothing. */
final class PendingFile implements Closeable {
    private static final String PREFIX = ".export-";
    private static final String SUFFIX = ".part";

    /** Far past the longest timeout, so the writer of such a file has died. */
    private static final Duration LIFETIME = Duration.ofHours(1);

    private static final Map<Path, Instant> LISTED = new ConcurrentHashMap<>();

    private final ExportFolder folder;
    private final String name;
    private final Optional<ExportExpiry> expiry;
    private final Path target;
    private final long maxBytes;
    private final Path pending;
    private final FileChannel channel;

    PendingFile(ExportFolder folder, String name, long maxBytes, Optional<ExportExpiry> expiry) throws IOException {
        this.name = name;
        this.expiry = expiry;
        this.folder = folder;
        this.maxBytes = maxBytes;
        target = folder.target(name);
        Files.createDirectories(folder.root());
        removeAbandoned(folder.root());
        // Only its owner can read a temporary file.
        pending = Files.createTempFile(folder.root(), PREFIX, SUFFIX);
        channel = FileChannel.open(pending, READ, WRITE);
    }

    static UserException unwritable(IOException fault) {
        return new UserException("The export could not be written: " + FileFaults.cause(fault)
                + ". Check the name, and export_dir's free space and permissions.");
    }

    FileChannel channel() {
        return channel;
    }

    /** Empties the file. The stream's faults are unchecked, so that none passes for the connection's. */
    OutputStream restart() {
        writing(() -> channel.truncate(0));
        return new OutputStream() {
            @Override
            public void write(int single) {
                write(new byte[] {(byte) single}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                writing(() -> {
                    Channels.newOutputStream(channel).write(bytes, offset, length);
                    requireRoom();
                });
            }
        };
    }

    private static void writing(IORunnable work) {
        try {
            work.run();
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    private void requireRoom() throws IOException {
        if (channel.size() > maxBytes) {
            throw tooLarge();
        }
    }

    UserException tooLarge() {
        return new UserException("The file would pass export_max_bytes (" + maxBytes
                + "), so none was written. Select less, or split the query.");
    }

    /** Returns the size. */
    long publish() throws IOException {
        requireRoom();
        long size = channel.size();
        channel.force(false);
        channel.close();
        // Taken while the file has no name, so that it can describe nobody else's.
        Optional<ExportReceipt> receipt =
                expiry.isPresent() ? Optional.of(expiry.get().receipt(name, pending)) : Optional.empty();
        folder.requireInside(target);
        Files.createDirectories(Objects.requireNonNull(target.getParent()));
        try {
            link();
        } catch (FileAlreadyExistsException meanwhile) {
            throw ExportFolder.taken();
        }
        receipt.ifPresent(proof -> expiry.orElseThrow().save(proof));
        return size;
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            Files.deleteIfExists(pending);
        }
    }

    /** A link fails on a name that is taken, where a move could replace a file made a moment ago. */
    private void link() throws IOException {
        try {
            Files.createLink(target, pending);
        } catch (IOException | UnsupportedOperationException takenOrNoLinks) {
            Files.move(pending, target);
        }
    }

    /** Not for every export, whose cost would grow with the folder. */
    private static void removeAbandoned(Path root) throws IOException {
        Instant now = Instant.now();
        Instant last = LISTED.get(root);
        if (last != null && now.isBefore(last.plus(LIFETIME))) {
            return;
        }
        LISTED.put(root, now);
        try (DirectoryStream<Path> files = Files.newDirectoryStream(root, PREFIX + "*" + SUFFIX)) {
            for (Path file : files) {
                if (file.toFile().lastModified() < System.currentTimeMillis() - LIFETIME.toMillis()) {
                    var unused = file.toFile().delete();
                }
            }
        }
    }
}
