package io.clickhousex.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.clickhousex.config.dsn.EmbeddedDsn;
import io.clickhousex.core.UserException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;

/** The parent's hold on a child that is listening. */
record EngineProcess(Process process, Path folder, int port) {
    private static final int START_SECONDS = 120;
    private static final int STOP_SECONDS = 10;

    // The child inherits no more than this: neither our DSNs, nor JAVA_TOOL_OPTIONS, nor ClickHouse's own variables.
    private static final String INHERITED = "PATH|HOME|TZ|LANG|LC_.*|XDG_CACHE_HOME|(DY)?LD_LIBRARY_PATH";

    private static final List<String> JVM_FLAGS = List.of(
            "-Xmx32m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-XX:+SuppressFatalErrorMessage",
            "-XX:-CreateCoredumpOnCrash",
            "--enable-native-access=ALL-UNNAMED");

    static EngineProcess start(Path library, EngineOptions options) throws IOException, InterruptedException {
        Path folder = PrivateFolders.createTemporary();
        Process process = null;
        try {
            EngineFiles.write(folder, library, options);
            Path logFile = Files.createFile(folder.resolve(EngineFiles.LOG));
            // Opened first, because a child that fails removes its folder.
            try (InputStream log = Files.newInputStream(logFile)) {
                process = launch(folder, logFile, options);
                OptionalInt port = awaitPort(process, folder);
                if (port.isEmpty()) {
                    // The child knows the library only by its link.
                    String output = new String(log.readAllBytes(), UTF_8)
                            .replace(folder.resolve(EngineFiles.LIBRARY).toString(), library.toString());
                    throw new UserException(explain(output, library, options));
                }
                // It holds the secret, and a profile's files may include this folder.
                Files.delete(folder.resolve(EngineFiles.CONFIG));
                return new EngineProcess(process, folder, port.getAsInt());
            }
        } catch (IOException | InterruptedException | RuntimeException e) {
            if (process != null) {
                process.destroyForcibly().onExit().join();
            }
            PrivateFolders.delete(folder);
            throw e;
        }
    }

    void stop() throws IOException {
        process.getOutputStream().close();
        process.onExit().completeOnTimeout(process, STOP_SECONDS, SECONDS).join();
        process.destroyForcibly().onExit().join();
        // A child that was killed could not do this itself.
        PrivateFolders.delete(folder);
    }

    private static Process launch(Path folder, Path logFile, EngineOptions options) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        JavaCommand.of(JVM_FLAGS, EngineMain.class.getName(), folder.toString()))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(logFile.toFile());
        builder.environment().keySet().removeIf(name -> !name.matches(INHERITED));
        // The S3 client would otherwise ask a cloud's metadata service for a region and a role.
        builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        EmbeddedDsn profile = options.profile();
        if (profile != null
                && profile.files().isPresent()
                && profile.dataFolder().isEmpty()) {
            // Every time in a file exists in UTC. A lasting database keeps the zone that its times were stored in.
            builder.environment().put("TZ", "UTC");
        }
        return builder.start();
    }

    /** Empty when the child ends first. */
    private static OptionalInt awaitPort(Process process, Path folder) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + SECONDS.toNanos(START_SECONDS);
        while (!process.waitFor(10, MILLISECONDS)) {
            String port = readIfPresent(folder.resolve(EngineFiles.PORT));
            if (port.endsWith("\n")) {
                return OptionalInt.of(Integer.parseInt(port.strip()));
            }
            if (System.nanoTime() - deadline > 0) {
                throw new UserException("The embedded engine did not start within " + START_SECONDS + " s. Try again.");
            }
        }
        return OptionalInt.empty();
    }

    private static String readIfPresent(Path file) throws IOException {
        try {
            return Files.readString(file);
        } catch (NoSuchFileException notYet) {
            return "";
        }
    }

    private static String explain(String log, Path library, EngineOptions options) {
        if (log.contains("Cannot lock file")) {
            return "Another engine is using " + options.dataFolder() + ". Stop it, or choose another folder.";
        }
        if (log.contains("Address already in use")) {
            return "Port " + options.port() + " is taken. Choose another for the embedded engine.";
        }
        String cause = String.join(" ", log.lines().limit(2).toList()).replace(options.secret(), "***");
        if (log.contains("Unable to load library") || log.contains("Error looking up function")) {
            return "The embedded engine's library did not load: " + cause + ". Set " + EngineLibrary.PATH_VARIABLE
                    + " to libchdb " + ChdbPackage.VERSION + " for this machine; on Linux it needs glibc.";
        }
        if (cause.isBlank()) {
            return "The embedded engine crashed or was killed while starting. Check that 400 MB of memory is free and that "
                    + library + " is whole.";
        }
        return "The embedded engine stopped while starting: " + cause;
    }
}
