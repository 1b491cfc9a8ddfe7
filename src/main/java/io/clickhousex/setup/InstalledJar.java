package io.clickhousex.setup;

import io.clickhousex.config.input.Environment;
import io.clickhousex.core.UserException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The Java and the JAR that a host is to start, both by absolute path. */
record InstalledJar(Path java, Path jar) implements ServerProgram {
    static InstalledJar ofThisProcess(Environment environment) throws IOException {
        Path jar = Path.of(URI.create(InstalledJar.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
        if (!Files.isRegularFile(jar)) {
            throw new UserException("These classes are not in a JAR. Build it, then run java -jar on it.");
        }
        return new InstalledJar(new LastingJava(ownHome(), environment).find(), jar);
    }

    /** The same without a shim, which might not work in another home folder. */
    InstalledJar direct() {
        return new InstalledJar(LastingJava.launcherIn(ownHome()), jar);
    }

    @Override
    public List<String> command(List<String> flags, List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(java.toString()));
        command.addAll(flags);
        command.addAll(List.of("-jar", jar.toString()));
        command.addAll(arguments);
        return command;
    }

    private static Path ownHome() {
        return Path.of(System.getProperty("java.home"));
    }
}
