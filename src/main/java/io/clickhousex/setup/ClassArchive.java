package io.clickhousex.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.clickhousex.config.input.Environment;
import io.clickhousex.core.UserException;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.file.StandardDeleteOption;

/**
 * The classes of a first conversation, parsed and verified once, for the JVM to map at each start.
 *
 * @param withOptions whether the server is started with options, and so also loads their parser
 */
record ClassArchive(InstalledJar installation, Environment environment, boolean withOptions) {
    private static final int PATIENCE_MINUTES = 3;
    private static final String CLASS_LIST = "classes.lst";
    private static final String DUMP = "classes.jsa";
    private static final String LOG = "log";

    /** Its name holds no version, so that building it anew serves every host that already names it. */
    Path path() {
        String name = DigestUtils.sha256Hex(installation.java() + "\n" + installation.jar() + "\n" + withOptions)
                .substring(0, 12);
        return environment.cacheDir().toAbsolutePath().resolve("classes").resolve(name + ".jsa");
    }

    /** Older Javas take a JAR's URL for its path, and archive none of its classes if the two differ. */
    boolean leavesOutTheJar() {
        URI jar = installation.jar().toUri();
        return Runtime.version().feature() < 25 && !jar.getRawPath().equals(jar.getPath());
    }

    /** Replaces the archive in one step: a running server keeps the old one, and none sees half of the new. */
    void build() throws IOException, InterruptedException {
        Path archive = path();
        if (archive.toString().contains(File.pathSeparator)) {
            throw new UserException("Java cannot use one whose path holds '" + File.pathSeparator + "'.");
        }
        Path work = Files.createTempDirectory(Files.createDirectories(archive.getParent()), "building-");
        try {
            listClasses(work);
            dump(work);
            replace(archive, work.resolve(DUMP));
        } finally {
            PathUtils.deleteDirectory(work, StandardDeleteOption.OVERRIDE_READ_ONLY);
        }
    }

    /** Java dumps a read-only file. Windows replaces no such file, and none that a running server has mapped. */
    private static void replace(Path archive, Path dump) throws IOException {
        var unused = archive.toFile().setWritable(true);
        try {
            Files.move(dump, archive, ATOMIC_MOVE);
        } catch (AccessDeniedException inUse) {
            throw new UserException(archive + " cannot be replaced. Close the hosts that use it, and run setup again.");
        }
    }

    private void listClasses(Path work) throws IOException, InterruptedException {
        try (CannedClickHouse database = new CannedClickHouse()) {
            Path config = work.resolve(".config/mcp-clickhousex/config.json");
            Files.createDirectories(config.getParent());
            Files.writeString(config, "{\"profiles\": {\"default\": {\"description\": \"A rehearsal\"}}}");
            ProcessBuilder launch = java(
                    work,
                    List.of("-XX:DumpLoadedClassList=" + CLASS_LIST, JvmFlags.SCHEMA_TOOLS),
                    withOptions ? List.of("--config", config.toString()) : List.of());
            launch.environment().put("MCP_CLICKHOUSE_DSN", database.dsn());
            Process server = start(launch.redirectError(work.resolve(LOG).toFile()));
            try {
                TrainingRun.playWith(server);
                awaitSuccess(server, work);
            } finally {
                server.destroyForcibly().waitFor();
            }
        }
    }

    /** Not with Java 25's AOTClassLinking, under which damage to the archive stops the JVM. */
    private void dump(Path work) throws IOException, InterruptedException {
        List<String> flags = List.of(
                // Java 17 notices that an archive was cut short only if G1 wrote it. Otherwise it crashes.
                "-XX:-UseSerialGC",
                "-XX:+UseG1GC",
                "-Xshare:dump",
                "-XX:SharedClassListFile=" + CLASS_LIST,
                "-XX:SharedArchiveFile=" + DUMP);
        ProcessBuilder launch = java(work, flags, List.of());
        awaitSuccess(
                start(launch.redirectErrorStream(true)
                        .redirectOutput(work.resolve(LOG).toFile())),
                work);
    }

    /** In a home of its own, and without the user's variables, so that it reaches no real database. */
    private ProcessBuilder java(Path work, List<String> moreFlags, List<String> arguments) {
        List<String> flags = new ArrayList<>(JvmFlags.withoutArchive());
        flags.addAll(moreFlags);
        ProcessBuilder launch =
                new ProcessBuilder(installation.direct().command(flags, arguments)).directory(work.toFile());
        launch.environment().keySet().removeIf(name -> !name.matches("(?i)LANG|LC_.*|SystemRoot"));
        launch.environment().put("HOME", work.toString());
        launch.environment().put("USERPROFILE", work.toString());
        return launch;
    }

    private static Process start(ProcessBuilder launch) throws IOException {
        Process process = launch.start();
        var unused = process.onExit()
                .completeOnTimeout(process, PATIENCE_MINUTES, TimeUnit.MINUTES)
                .thenAccept(late -> late.toHandle().destroyForcibly());
        return process;
    }

    private static void awaitSuccess(Process process, Path work) throws IOException, InterruptedException {
        if (process.waitFor() != 0) {
            String lastLine = new String(Files.readAllBytes(work.resolve(LOG)), UTF_8)
                    .strip()
                    .lines()
                    .reduce("", (earlier, later) -> later);
            throw new UserException("Java ended with status " + process.exitValue() + ". " + lastLine);
        }
    }
}
