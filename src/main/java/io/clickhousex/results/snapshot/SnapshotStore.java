package io.clickhousex.results.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.io.CountingOutputStream;
import io.clickhousex.core.Json;
import io.clickhousex.core.MemoryBudget;
import io.clickhousex.core.RemoteCaller;
import io.clickhousex.core.UserException;
import io.clickhousex.results.FileFaults;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;

/** Results that are kept as CSV files, by unguessable ids. The folder is made when the first one is written. */
public final class SnapshotStore {
    private static final int ID_BYTES = 16;

    /** A reply holds the text as bytes, as a string and several times as JSON, at up to two bytes a character. */
    private static final int HEAP_PER_CHAR = 9;

    private final SnapshotFolder folder;
    private final Optional<RemoteCaller> owner;

    /** Those of the local user. */
    public SnapshotStore(Path folder) {
        this(new SnapshotFolder(folder.toAbsolutePath()), Optional.empty());
    }

    private SnapshotStore(SnapshotFolder folder, Optional<RemoteCaller> owner) {
        this.folder = folder;
        this.owner = owner;
    }

    /** Those of a remote caller, in the same folder. */
    public SnapshotStore of(RemoteCaller caller) {
        return new SnapshotStore(folder, Optional.of(caller));
    }

    public boolean has(String id) {
        return SnapshotFolder.ID.matcher(id).matches() && Files.exists(folder.whole(fileName(id)), NOFOLLOW_LINKS);
    }

    public PendingSnapshot create() {
        byte[] random = new byte[ID_BYTES];
        new SecureRandom().nextBytes(random);
        String id = HexFormat.of().formatHex(random);
        try {
            return new PendingSnapshot(folder, id, fileName(id), folder.createPending(fileName(id)));
        } catch (IOException e) {
            throw PendingSnapshot.unwritable(folder, e);
        }
    }

    /** The whole CSV, once its memory is free. Throws {@link UnknownSnapshot} for an id that is malformed, missing or expired. */
    public String read(String id, MemoryBudget.Lease memory) {
        if (!SnapshotFolder.ID.matcher(id).matches()) {
            throw new UnknownSnapshot();
        }
        Path path = folder.whole(fileName(id));
        try {
            SnapshotFolder.Entry entry = SnapshotFolder.entry(path).orElseThrow(UnknownSnapshot::new);
            if (entry.isExpired()) {
                SnapshotFolder.delete(path);
                throw new UnknownSnapshot();
            }
            memory.holdAtLeast(heapFor(entry, memory));
            try (InputStream in = Files.newInputStream(path, NOFOLLOW_LINKS)) {
                return new String(in.readAllBytes(), UTF_8);
            }
        } catch (NoSuchFileException pruned) {
            throw new UnknownSnapshot();
        } catch (IOException e) {
            throw new UserException(
                    "The snapshot " + path + " could not be read: " + FileFaults.cause(e)
                            + ". Check its permissions, or run the query again.",
                    "The snapshot could not be read: " + FileFaults.cause(e) + ". Run the query again.");
        }
    }

    private String fileName(String id) {
        return owner.map(caller -> caller.fileName(id)).orElse(id);
    }

    /** Only a reply over HTTP may be held as JSON, where one byte can become six. */
    private long heapFor(SnapshotFolder.Entry entry, MemoryBudget.Lease memory) throws IOException {
        long heap =
                HEAP_PER_CHAR * (owner.isPresent() ? Math.max(entry.bytes(), jsonChars(entry.path())) : entry.bytes());
        if (heap > Math.min(memory.capacity(), Integer.MAX_VALUE)) {
            throw new UserException(
                    "The snapshot (" + entry.bytes() + " bytes) is too large for this server's memory. Read "
                            + entry.path() + " directly, or raise Java's -Xmx.",
                    "The snapshot (" + entry.bytes() + " bytes) is too large for this server's memory. Select less.");
        }
        return heap;
    }

    private static long jsonChars(Path file) throws IOException {
        try (Reader text = new InputStreamReader(Files.newInputStream(file, NOFOLLOW_LINKS), UTF_8);
                CountingOutputStream size = new CountingOutputStream(OutputStream.nullOutputStream());
                JsonGenerator json = Json.MAPPER.createGenerator(size)) {
            json.writeString(text, -1);
            json.flush();
            return size.getCount();
        }
    }
}
