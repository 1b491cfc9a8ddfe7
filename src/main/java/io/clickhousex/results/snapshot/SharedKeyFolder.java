package io.clickhousex.results.snapshot;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;

/** A private folder inside that of snapshots, with a random key that all replicas agree on. */
public final class SharedKeyFolder {
    private static final int KEY_BYTES = 32;

    private final SnapshotFolder folder;

    public SharedKeyFolder(Path snapshots, String name) {
        folder = new SnapshotFolder(snapshots.toAbsolutePath().resolve(name));
    }

    public Path path() {
        return folder.path();
    }

    /** Whoever asks first makes it. */
    public byte[] key() throws IOException {
        Path file = path().resolve("key");
        if (!Files.exists(file)) {
            publishKey(file);
        }
        byte[] key = Files.readAllBytes(file);
        if (key.length != KEY_BYTES) {
            throw new IOException(path().getFileName() + "/key is damaged, and must be removed");
        }
        return key;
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
}
