package io.clickhousex.setup;

import java.util.List;

/** What a host's entry starts. */
sealed interface ServerProgram permits InstalledJar, InstalledLauncher {
    /** The flags are the JVM's, and the arguments the server's. */
    List<String> command(List<String> flags, List<String> arguments);
}
