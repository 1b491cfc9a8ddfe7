package io.clickhousex.results;

import io.clickhousex.core.DaemonThreads;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Syncs a file to disk while it is being written, so that little is left to wait for at its end. */
final class DiskSync {
    private static final int STEP_BYTES = 1 << 20;

    private final FileChannel file;

    /** Starts with the first sync, and ends by itself. */
    private final Executor thread =
            new ThreadPoolExecutor(0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), DaemonThreads.named("sync"));

    private CompletableFuture<Void> latest = CompletableFuture.completedFuture(null);
    private long unsynced;

    DiskSync(FileChannel file) {
        this.file = file;
    }

    void wrote(int bytes) {
        unsynced += bytes;
        // A system reports a failed write only once, so that fault is kept for the end.
        if (unsynced >= STEP_BYTES && latest.isDone() && !latest.isCompletedExceptionally()) {
            unsynced = 0;
            latest = CompletableFuture.runAsync(this::force, thread);
        }
    }

    /** Returns when all that was written is on disk. */
    void finish() throws IOException {
        file.force(false);
        try {
            latest.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof IOException fault ? fault : new IOException(e);
        }
    }

    private void force() {
        try {
            file.force(false);
        } catch (IOException e) {
            throw new CompletionException(e);
        }
    }
}
