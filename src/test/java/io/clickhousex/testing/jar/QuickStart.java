package io.clickhousex.testing.jar;

import java.io.File;
import java.util.List;
import java.util.Objects;

/** JVM flags that cut the cost of the tests' many launches to a third. The heap and the JVM's logging stay as they are. */
final class QuickStart {
    private static final String LESS_COMPILING = "-XX:TieredStopAtLevel=1";

    private QuickStart() {}

    /** The build has {@code setup} make the archive just before the end-to-end tests, and names its folder. */
    static List<String> flags() {
        String folder = System.getProperty("jar.archives");
        return folder == null
                ? List.of(LESS_COMPILING)
                : List.of(
                        LESS_COMPILING,
                        "-XX:SharedArchiveFile="
                                + Objects.requireNonNull(new File(folder).listFiles(), "setup made no archive")[0]);
    }
}
