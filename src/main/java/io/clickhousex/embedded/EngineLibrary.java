package io.clickhousex.embedded;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.clickhousex.config.input.Environment;
import io.clickhousex.config.input.PackedInstallation;
import io.clickhousex.core.UserException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds libchdb: the file that the user names, else the packed one, else the cached copy, which is fetched on first use. */
public final class EngineLibrary {
    public static final String PATH_VARIABLE = "CHDB_LIBRARY_PATH";

    private EngineLibrary() {}

    public static Path locate(Environment env, Consumer<String> progress) {
        Optional<Path> named = env.get(PATH_VARIABLE).map(env::path);
        if (named.isEmpty()) {
            return PackedInstallation.ofThisProcess()
                    .flatMap(PackedInstallation::engine)
                    .orElseGet(() -> cached(
                            ChdbPackage.forPlatform(System.getProperty("os.name"), System.getProperty("os.arch")),
                            env,
                            progress));
        }
        if (!Files.isRegularFile(named.get())) {
            throw new UserException(PATH_VARIABLE + " names " + named.get() + ", which is not a file."
                    + " Name the libchdb file itself, or unset the variable to have it fetched.");
        }
        return named.get().toAbsolutePath();
    }

    static Path cached(ChdbPackage chdb, Environment env, Consumer<String> progress) {
        Path folder = env.cacheDir().resolve("engine").resolve(chdb.folderName());
        Path library = folder.resolve("libchdb.so").toAbsolutePath();
        try {
            if (!Files.exists(library)) {
                fetchOnce(chdb, library, env, progress);
            }
            return library;
        } catch (IOException e) {
            throw new UserException("The embedded engine could not be stored in " + folder + ": " + e
                    + ". Check that the folder is writable and has 800 MB free.");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UserException("The download of the embedded engine was interrupted. Try again.");
        }
    }

    /** Synchronized because a file lock holds between processes only. */
    private static synchronized void fetchOnce(
            ChdbPackage chdb, Path library, Environment env, Consumer<String> progress)
            throws IOException, InterruptedException {
        Files.createDirectories(library.getParent());
        try (FileChannel lock = FileChannel.open(library.resolveSibling("lock"), CREATE, WRITE)) {
            if (lock.tryLock() == null) {
                progress.accept("Waiting for another process to fetch the embedded engine");
                lock.lock();
            }
            if (Files.exists(library)) {
                return;
            }
            // A fixed name, so that what a killed download left is cleared by the next.
            Path staging = library.resolveSibling("download");
            PrivateFolders.delete(staging);
            try {
                Files.move(fetch(chdb, Files.createDirectory(staging), env, progress), library, ATOMIC_MOVE);
            } finally {
                PrivateFolders.delete(staging);
            }
            progress.accept("Stored the embedded engine for later runs");
        }
    }

    private static Path fetch(ChdbPackage chdb, Path staging, Environment env, Consumer<String> progress)
            throws IOException, InterruptedException {
        NpmClient npm = new NpmClient(env, staging, progress);
        progress.accept("Downloading the embedded engine, once: " + chdb.spec() + " (about 180 MB)");
        Path tarball = npm.pack(chdb.spec());
        String expected =
                chdb.pinnedDigest().isPresent() ? chdb.pinnedDigest().get() : npm.publishedDigest(chdb.spec());
        if (!ChdbPackage.digest(tarball).equals(expected)) {
            throw new UserException("The download of " + chdb.spec() + " has the wrong digest and was discarded."
                    + " Check npm's registry and proxy, then try again.");
        }
        progress.accept("Digest checked; unpacking");
        Path unpacked = staging.resolve("libchdb.so");
        ChdbPackage.extractLibrary(tarball, unpacked);
        return unpacked;
    }
}
