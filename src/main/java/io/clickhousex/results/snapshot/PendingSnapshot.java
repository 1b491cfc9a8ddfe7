package io.clickhousex.results.snapshot;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.clickhousex.core.UserException;
import io.clickhousex.results.CsvFile;
import io.clickhousex.results.FileFaults;
import io.clickhousex.results.RenderedResult;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A snapshot being written. Nobody can read it before {@link #finish}, and closing it sooner leaves nothing. */
public final class PendingSnapshot extends CsvFile implements AutoCloseable {
    private static final int MAX_MEBIBYTES = 64;

    private final SnapshotFolder folder;
    private final String id;
    private final String fileName;
    private final FileChannel file;

    private boolean finished;

    PendingSnapshot(SnapshotFolder folder, String id, String fileName, FileChannel file) {
        super(file, (long) MAX_MEBIBYTES << 20, fault -> unwritable(folder, fault));
        this.folder = folder;
        this.id = id;
        this.fileName = fileName;
        this.file = file;
    }

    /** Call once, after the read has succeeded. */
    public RenderedResult<Snapshot> finish() {
        // On disk first, or a power cut could keep the name and lose the rows.
        RenderedResult<Long> written = complete();
        Path path = folder.whole(fileName);
        try {
            file.close();
            Files.move(folder.pending(fileName), path, ATOMIC_MOVE);
        } catch (IOException e) {
            throw unwritable(folder, e);
        }
        finished = true;
        folder.prune(path);
        List<String> notes = new ArrayList<>(written.notes());
        if (reachedLimit()) {
            notes.add(
                    0, "A snapshot stops at " + MAX_MEBIBYTES + " MiB; select less, or split the query for the rest.");
        }
        return new RenderedResult<>(new Snapshot(id, path), written.totals(), List.copyOf(notes));
    }

    @Override
    public void close() {
        if (finished) {
            return;
        }
        try {
            file.close();
        } catch (IOException unwanted) {
            // What could not be written is about to be removed.
        }
        SnapshotFolder.delete(folder.pending(fileName));
        // If the disk was full, this may let the next try through.
        folder.prune(folder.whole(fileName));
    }

    static UserException unwritable(SnapshotFolder folder, IOException fault) {
        return new UserException(
                "The snapshot could not be written in " + folder.path() + ": " + FileFaults.cause(fault)
                        + ". Check that folder's free space and permissions, or run the query without snapshot.",
                "The snapshot could not be written: " + FileFaults.cause(fault) + ". Run the query without snapshot.");
    }
}
