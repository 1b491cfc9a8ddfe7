package io.clickhousex.testing;

import io.clickhousex.core.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** JVM flags that cut the cost of the tests' many launches to a third. The heap and the JVM's logging stay as they are. */
final class QuickStart {
    static final List<String> FLAGS = List.of("-XX:TieredStopAtLevel=1", archiveFlag());

    private QuickStart() {}

    private static String archiveFlag() {
        try {
            Path home = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "archive-");
            JarRun setup = JarRun.of(JarServer.builder().plainly().arguments("setup", "cursor"), home);
            return Json.tree(setup.out())
                    .findPath("args")
                    .valueStream()
                    .map(argument -> argument.asText())
                    .filter(flag -> flag.startsWith("-XX:SharedArchiveFile="))
                    .findFirst()
                    .orElseThrow(() -> new IllegalStateException("setup made no archive: " + setup));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
