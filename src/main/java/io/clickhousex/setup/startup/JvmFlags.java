package io.clickhousex.setup.startup;

import io.clickhousex.config.Config;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The JVM's flags for a server that a host starts with each conversation. All of them work on Java 17 and later. */
public final class JvmFlags {
    /** The JVM's own messages, such as that of a stale archive, would otherwise go to the protocol's stream. */
    private static final List<String> QUIET =
            List.of("-Xlog:disable", "-Xlog:all=warning:stderr", "-XX:+DisplayVMOutputToStderr");

    private static final List<String> SPEED = List.of(
            // At the start, compiling costs more than it saves, so do less of it, and later.
            "-XX:TieredStopAtLevel=1",
            "-XX:CompileThresholdScaling=2",
            "-XX:-UsePerfData",
            // Reflection would otherwise generate classes, which no archive holds. The first is for Java 17.
            "-Dsun.reflect.inflationThreshold=" + Integer.MAX_VALUE,
            "-Djdk.reflect.useNativeAccessorOnly=true",
            // Jackson's date format would load the data of all locales. Nothing here is localised.
            "-Djava.locale.providers=SPI");

    /** The heap starts small. Its ceiling is what reading a largest snapshot takes. */
    private static final List<String> MEMORY = List.of("-XX:+UseSerialGC", "-Xms16m", "-Xmx1g");

    /** For the packed Java alone. Its cache has no {@link #VERIFY}: like that Java, it was checked when it was unpacked. */
    private static final List<String> PACKED = List.of(
            "-XX:+UnlockDiagnosticVMOptions",
            // Mapped where it was built, the cache needs no rewriting, and all servers on a machine share its pages.
            "-XX:ArchiveRelocationMode=0",
            // The rehearsal is too short to record profiles that are worth replaying.
            "-XX:-AOTReplayTraining",
            // A conversation has tens of calls, so their path is compiled after 20 of them instead of 400.
            "-XX:CompileThresholdScaling=0.1",
            // Compiling this one method takes 6 MB, and it runs only at the start.
            "-XX:CompileCommand=quiet",
            "-XX:CompileCommand=exclude,jdk.internal.classfile.impl.StackMapGenerator::processBlock");

    /** Unless it verifies the checksums, a JVM crashes on a damaged archive, and reports that on standard output. */
    private static final String VERIFY = "-XX:+VerifySharedSpaces";

    /** A launcher takes it as its first argument, so that a start without it offers only the default tools. */
    public static final String SCHEMA_TOOLS = "-D" + Config.SCHEMA_PROPERTY + "=true";

    private JvmFlags() {}

    public static List<String> withoutArchive() {
        return Stream.of(QUIET, SPEED, MEMORY).flatMap(List::stream).toList();
    }

    public static List<String> with(Path archive) {
        return plus(VERIFY, "-XX:SharedArchiveFile=" + archive);
    }

    /** What every packed form starts with. Its launcher adds only the paths of the cache and the JAR. */
    public static List<String> forLaunchers() {
        return Stream.concat(withoutArchive().stream(), PACKED.stream()).toList();
    }

    /** What a launcher takes instead for HTTP, where the server runs for long enough to repay the optimising compiler. */
    public static List<String> forServices() {
        return Stream.concat(
                        forLaunchers().stream(),
                        Stream.of("-XX:TieredStopAtLevel=4", "-XX:CompileThresholdScaling=1", "-Xms96m"))
                .toList();
    }

    public static List<String> plus(String... more) {
        return Stream.concat(withoutArchive().stream(), Stream.of(more)).toList();
    }
}
