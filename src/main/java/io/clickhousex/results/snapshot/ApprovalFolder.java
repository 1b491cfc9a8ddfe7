package io.clickhousex.results.snapshot;

import io.clickhousex.config.setting.ServerSettings;
import io.clickhousex.core.UserException;
import io.clickhousex.results.FileFaults;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;

/** What replicas share of approvals, in the snapshot folder: the key that signs them, and a mark for each spent one. */
public final class ApprovalFolder {
    /** Far past an approval's own life, even by another machine's clock. */
    static final Duration MARK_LIFETIME = Duration.ofDays(1);

    private static final int KEY_BYTES = 32;
    private static final String SPENT = ".spent";

    private final SnapshotFolder folder;

    public ApprovalFolder(Path snapshots) {
        folder = new SnapshotFolder(snapshots.toAbsolutePath().resolve("approvals"));
    }

    /** Whoever asks first makes it. */
    public byte[] key() {
        Path file = folder.path().resolve("key");
        try {
            if (!Files.exists(file)) {
                publishKey(file);
            }
            byte[] key = Files.readAllBytes(file);
            if (key.length != KEY_BYTES) {
                throw new IOException("approvals/key is damaged, and must be removed");
            }
            return key;
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    /** True for exactly one of all the calls with this id, which is a UUID, on any replica. */
    public boolean spend(String id) {
        try {
            removeOldMarks();
            Files.createFile(folder.path().resolve(UUID.fromString(id) + SPENT));
            return true;
        } catch (FileAlreadyExistsException spent) {
            return false;
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    /** A link appears whole, and never replaces the key of a replica that was quicker. */
    private void publishKey(Path file) throws IOException {
        byte[] key = new byte[KEY_BYTES];
        new SecureRandom().nextBytes(key);
        folder.create();
        Path pending = Files.createTempFile(folder.path(), "key", null);
        try {
            Files.write(pending, key, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            Files.createLink(file, pending);
        } catch (FileAlreadyExistsException theirs) {
            // Theirs is as good.
        } finally {
            SnapshotFolder.delete(pending);
        }
    }

    private void removeOldMarks() throws IOException {
        Instant oldest = Instant.now().minus(MARK_LIFETIME);
        try (DirectoryStream<Path> marks = Files.newDirectoryStream(folder.path(), "*" + SPENT)) {
            for (Path mark : marks) {
                SnapshotFolder.entry(mark)
                        .filter(entry -> entry.modified().isBefore(oldest))
                        .ifPresent(entry -> SnapshotFolder.delete(mark));
            }
        }
    }

    private UserException unusable(IOException fault) {
        String cause = FileFaults.cause(fault);
        return new UserException(
                "Approvals cannot be kept in " + folder.path() + ": " + cause + ". Set "
                        + ServerSettings.SNAPSHOT_DIR.variable() + " to a writable folder that allows hard links.",
                "Nothing was run, as the server cannot keep approvals: " + cause + ". Tell its operator.");
    }
}
