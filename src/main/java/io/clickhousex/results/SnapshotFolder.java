package io.clickhousex.results;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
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
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/** The files of snapshots: their names, privacy and lifetime. Other processes may use the folder at the same time. */
record SnapshotFolder(Path path) {
    static final Duration LIFETIME = Duration.ofDays(7);

    /** The Python server's ids have 8 digits. */
    static final Pattern ID = Pattern.compile("[0-9a-f]{32}|[0-9a-f]{8}");

    private static final long MAX_BYTES = 1L << 30;
    private static final String WHOLE = ".csv";
    private static final String PENDING = ".tmp";
    private static final Pattern OURS = Pattern.compile("(" + ID + ")\\.(csv|tmp)");

    /** Far past the longest timeout, so the writer of such a file has died. */
    private static final Duration PENDING_LIFETIME = Duration.ofHours(1);

    record Entry(Path path, long bytes, Instant modified) {
        boolean isPending() {
            return path.toString().endsWith(PENDING);
        }

        boolean isExpired() {
            return modified.plus(isPending() ? PENDING_LIFETIME : LIFETIME).isBefore(Instant.now());
        }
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

    /** Removes what has expired, then the oldest until the rest fit. Files of other names are not ours to touch. */
    void prune(Path spared) {
        try {
            List<Entry> entries = entries();
            entries.sort(
                    Comparator.comparing((Entry entry) -> !entry.isExpired()).thenComparing(Entry::modified));
            long bytes = entries.stream().mapToLong(Entry::bytes).sum();
            for (Entry entry : entries) {
                boolean inUse = entry.isPending() || entry.path().equals(spared);
                if (entry.isExpired() || (bytes > MAX_BYTES && !inUse)) {
                    delete(entry.path());
                    bytes -= entry.bytes();
                }
            }
        } catch (IOException | DirectoryIteratorException e) {
            warn("prune", path, e);
        }
    }

    /** A file that will not go fails no call. */
    static void delete(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            warn("remove", file, e);
        }
    }

    private List<Entry> entries() throws IOException {
        List<Entry> entries = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(path)) {
            for (Path file : files) {
                if (OURS.matcher(file.getFileName().toString()).matches()) {
                    entry(file).ifPresent(entries::add);
                }
            }
        }
        return entries;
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
