package io.clickhousex.results.snapshot;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.clickhousex.core.DaemonThreads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The files of snapshots: their names, privacy and lifetime. Other processes may use the folder at the same time. */
final class SnapshotFolder {
    static final Duration LIFETIME = Duration.ofDays(7);

    /** The Python server's ids have 8 digits. */
    static final Pattern ID = Pattern.compile("[0-9a-f]{32}|[0-9a-f]{8}");

    private static final long MAX_BYTES = 1L << 30;
    private static final String WHOLE = ".csv";
    private static final String PENDING = ".tmp";
    private static final Pattern OURS = Pattern.compile("(" + ID + ")\\.(csv|tmp)");

    /** Far past the longest timeout, so the writer of such a file has died. */
    private static final Duration PENDING_LIFETIME = Duration.ofHours(1);

    /** A folder of more names is not listed for each new snapshot. */
    private static final int CROWDED = 100;

    private static final Duration SWEEP_INTERVAL = Duration.ofHours(1);

    private final Path path;
    private final SnapshotTally tally;
    private final Executor background;
    private final AtomicBoolean sweeping = new AtomicBoolean();

    SnapshotFolder(Path path) {
        this(
                path,
                sweep -> DaemonThreads.named("snapshot-sweep").newThread(sweep).start());
    }

    SnapshotFolder(Path path, Executor background) {
        this.path = path;
        this.background = background;
        tally = new SnapshotTally(path.resolve(".tally"));
    }

    record Entry(Path path, long bytes, Instant modified) {
        boolean isPending() {
            return path.toString().endsWith(PENDING);
        }

        boolean isExpired() {
            return modified.plus(isPending() ? PENDING_LIFETIME : LIFETIME).isBefore(Instant.now());
        }
    }

    Path path() {
        return path;
    }

    Path whole(String id) {
        return path.resolve(id + WHOLE);
    }

    Path pending(String id) {
        return path.resolve(id + PENDING);
    }

    void create() throws IOException {
        if (!Files.isDirectory(path)) {
            Files.createDirectories(path, permissions("rwx------"));
        }
    }

    FileChannel createPending(String id) throws IOException {
        create();
        return FileChannel.open(pending(id), Set.of(CREATE_NEW, READ, WRITE), permissions("rw-------"));
    }

    /** Empty unless it is a regular file. A link is not followed. */
    static Optional<Entry> entry(Path file) throws IOException {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
            return Optional.of(new Entry(
                            file,
                            attributes.size(),
                            attributes.lastModifiedTime().toInstant()))
                    .filter(entry -> attributes.isRegularFile());
        } catch (NoSuchFileException gone) {
            return Optional.empty();
        }
    }

    /** Makes room after a snapshot was added or given up, at a cost that does not grow with the folder. */
    void prune(Path added) {
        try {
            if (!tally.exists() && !isCrowded()) {
                sweep(added, MAX_BYTES);
            } else if (isSweepDueAfter(added) && sweeping.compareAndSet(false, true)) {
                background.execute(() -> sweepCrowded(added));
            }
        } catch (IOException | UncheckedIOException | DirectoryIteratorException e) {
            warn("prune", path, e);
        }
    }

    private boolean isCrowded() throws IOException {
        try (Stream<Path> files = Files.list(path)) {
            return files.limit(CROWDED + 1).count() > CROWDED;
        }
    }

    private boolean isSweepDueAfter(Path added) {
        try {
            tally.add(entry(added).map(Entry::bytes).orElse(0L));
            return tally.bytes() > MAX_BYTES
                    || Duration.between(tally.swept(), Instant.now()).abs().compareTo(SWEEP_INTERVAL) > 0;
        } catch (IOException e) {
            // As on a full disk, which is when a sweep helps most.
            warn("update", tally.file(), e);
            return true;
        }
    }

    /** It frees a tenth, or a full folder would be swept for each snapshot. One that is cut short stays due. */
    private void sweepCrowded(Path spared) {
        try {
            long tallyAtStart = tally.exists() ? tally.bytes() : 0;
            tally.correct(tallyAtStart, sweep(spared, MAX_BYTES - MAX_BYTES / 10));
        } catch (IOException | DirectoryIteratorException e) {
            warn("prune", path, e);
        } finally {
            sweeping.set(false);
        }
    }

    /**
     * Removes what has expired and, if the rest do not fit, the oldest down to the goal. Files of other names are not
     * ours to touch. Returns the bytes that are left.
     */
    private long sweep(Path spared, long goal) throws IOException {
        List<Found> kept = removeExpired();
        long bytes = kept.stream().mapToLong(Found::bytes).sum();
        if (bytes > MAX_BYTES) {
            kept.sort(Comparator.comparing(Found::modified));
            for (Found oldest : kept) {
                Path file = path.resolve(oldest.name());
                if (bytes > goal && oldest.name().endsWith(WHOLE) && !file.equals(spared)) {
                    delete(file);
                    bytes -= oldest.bytes();
                }
            }
        }
        return bytes;
    }

    /** A file that will not go fails no call. */
    static void delete(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            warn("remove", file, e);
        }
    }

    /** Lighter than an entry, whose path a sweep would hold for every file. */
    private record Found(String name, long bytes, Instant modified) {}

    private List<Found> removeExpired() throws IOException {
        List<Found> kept = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(path)) {
            for (Path file : files) {
                String name = file.getFileName().toString();
                Optional<Entry> ours = OURS.matcher(name).matches() ? entry(file) : Optional.empty();
                if (ours.filter(Entry::isExpired).isPresent()) {
                    delete(file);
                } else {
                    ours.ifPresent(
                            entry -> kept.add(new Found(name, SnapshotTally.onDisk(entry.bytes()), entry.modified())));
                }
            }
        }
        return kept;
    }

    /** On Windows, a folder in the user's profile is private already. */
    private FileAttribute<?>[] permissions(String mode) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix")
                ? new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))}
                : new FileAttribute<?>[0];
    }

    private static void warn(String verb, Path file, Exception cause) {
        LoggerFactory.getLogger(SnapshotFolder.class).warn("Could not {} {}: {}", verb, file, cause.toString());
    }
}
