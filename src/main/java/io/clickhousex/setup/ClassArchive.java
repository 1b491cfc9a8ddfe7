package io.clickhousex.setup;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.clickhousex.config.input.Environment;
import io.clickhousex.core.UserException;
import io.clickhousex.setup.startup.JvmFlags;
import io.clickhousex.setup.startup.RehearsalRunner;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.file.StandardDeleteOption;

/**
 * The classes of a first conversation, parsed and verified once, for the JVM to map at each start.
 *
 * @param withOptions whether the server is started with options, and so also loads their parser
 */
record ClassArchive(InstalledJar installation, Environment environment, boolean withOptions) {

    private static final String CLASS_LIST = "classes.lst";
    private static final String DUMP = "classes.jsa";

    /** Not with Java 25's AOTClassLinking, under which damage to the archive stops the JVM. */
    private static final List<String> DUMPING = JvmFlags.plus(
            // Java 17 notices that an archive was cut short only if G1 wrote it. Otherwise it crashes.
            "-XX:-UseSerialGC",
            "-XX:+UseG1GC",
            "-Xshare:dump",
            "-XX:SharedClassListFile=" + CLASS_LIST,
            "-XX:SharedArchiveFile=" + DUMP);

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
            RehearsalRunner runner = new RehearsalRunner(installation.jar(), work);
            runner.rehearse(JvmFlags.plus("-XX:DumpLoadedClassList=" + CLASS_LIST, JvmFlags.SCHEMA_TOOLS), withOptions);
            runner.dump(DUMPING);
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
}
