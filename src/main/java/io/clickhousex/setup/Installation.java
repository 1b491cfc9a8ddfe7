package io.clickhousex.setup;

import io.clickhousex.config.Environment;
import io.clickhousex.core.Failure;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The Java and the JAR that a host is to start, both by absolute path. */
record Installation(Path java, Path jar) {
    static Installation ofThisProcess(Environment environment) throws IOException {
        Path jar = Path.of(URI.create(Installation.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
        if (!Files.isRegularFile(jar)) {
            throw new Failure("These classes are not in a JAR. Build it, then run java -jar on it.");
        }
        return new Installation(lastingJava(environment), jar);
    }

    List<String> command(List<String> flags, List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(java.toString()));
        command.addAll(flags);
        command.addAll(List.of("-jar", jar.toString()));
        command.addAll(arguments);
        return command;
    }

    /** A JDK's own folder is often named for its version, whereas a link on the PATH outlives an upgrade. */
    private static Path lastingJava(Environment environment) throws IOException {
        String name = File.separatorChar == '\\' ? "java.exe" : "java";
        Path own = Path.of(System.getProperty("java.home"), "bin", name);
        for (String folder : environment.get("PATH").orElse("").split(File.pathSeparator, -1)) {
            File found = new File(folder, name);
            if (found.isAbsolute() && found.isFile() && Files.isSameFile(found.toPath(), own)) {
                return found.toPath();
            }
        }
        return own;
    }
}
