package io.clickhousex.embedded;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The command line of another JVM like this one: the same java and the same class path. */
public final class JavaCommand {
    private JavaCommand() {}

    public static List<String> of(List<String> flags, String mainClass, String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(java());
        command.addAll(flags);
        command.addAll(List.of("-cp", absoluteClassPath(), mainClass));
        command.addAll(List.of(arguments));
        return command;
    }

    /** As a host launches the product, however this JVM was launched. */
    public static List<String> ofThisJar() {
        URL jar = JavaCommand.class.getProtectionDomain().getCodeSource().getLocation();
        return List.of(java(), "-jar", Path.of(URI.create(jar.toString())).toString());
    }

    private static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    private static String absoluteClassPath() {
        return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(entry -> new File(entry).getAbsolutePath())
                .collect(joining(File.pathSeparator));
    }
}
