package io.clickhousex.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.io.file.PathUtils;

/** A folder in memory for the shared engine, whose thousands of small files take most of its time on a disk. */
final class MemoryFolder {
    private static final Path SHARED_MEMORY = Path.of("/dev/shm");
    private static final long ROOM_NEEDED = 4L << 30;

    private MemoryFolder() {}

    /** Empty on a system that has no such place, or too small a one, as a container often has. */
    static Optional<Path> create() {
        if (!Files.isWritable(SHARED_MEMORY) || SHARED_MEMORY.toFile().getUsableSpace() < ROOM_NEEDED) {
            return Optional.empty();
        }
        try {
            return Optional.of(Files.createTempDirectory(SHARED_MEMORY, "mcp-clickhousex-tests-"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void delete(Path folder) {
        try {
            PathUtils.deleteDirectory(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
