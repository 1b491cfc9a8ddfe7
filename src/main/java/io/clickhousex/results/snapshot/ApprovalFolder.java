package io.clickhousex.results.snapshot;

import io.clickhousex.config.setting.ServerSettings;
import io.clickhousex.core.UserException;
import io.clickhousex.results.FileFaults;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;

/** What replicas share of approvals, in the snapshot folder: the key that signs them, and a mark for each spent one. */
public final class ApprovalFolder {
    /** Far past an approval's own life, even by another machine's clock. */
    static final Duration MARK_LIFETIME = Duration.ofDays(1);

    private static final String SPENT = ".spent";

    private final SharedKeyFolder folder;

    public ApprovalFolder(Path snapshots) {
        folder = new SharedKeyFolder(snapshots, "approvals");
    }

    /** Whoever asks first makes it. */
    public byte[] key() {
        try {
            return folder.key();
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
