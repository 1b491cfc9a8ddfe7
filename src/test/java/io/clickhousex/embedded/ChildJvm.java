package io.clickhousex.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A test's main class in a process of its own, for what one JVM cannot show: dying, and racing for a file lock. */
record ChildJvm(Process process, BufferedReader output) implements AutoCloseable {
    static ChildJvm start(Class<?> main, List<String> flags, Map<String, String> variables, String... arguments)
            throws IOException {
        ProcessBuilder builder = new ProcessBuilder(JavaCommand.of(
                        Stream.concat(Stream.of("-XX:TieredStopAtLevel=1"), flags.stream())
                                .toList(),
                        main.getName(),
                        arguments))
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().putAll(variables);
        Process process = builder.start();
        return new ChildJvm(process, process.inputReader(UTF_8));
    }

    String nextLine() throws IOException {
        return output.readLine();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
