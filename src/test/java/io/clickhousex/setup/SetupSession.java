package io.clickhousex.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.config.Config;
import io.clickhousex.config.ConfigLoader;
import io.clickhousex.config.input.Environment;
import io.clickhousex.setup.connection.TerminalPrompt;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs setup in this JVM, with a script in place of the person. */
final class SetupSession implements TerminalPrompt {
    private final Path home;
    private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
    private final PrintStream shown = new PrintStream(screen, true, UTF_8);
    private final Deque<String> answers = new ArrayDeque<>();

    KnownHost host = KnownHost.CURSOR;
    Map<String, String> variables = Map.of();
    Optional<Path> namedFile = Optional.empty();
    boolean hasTerminal = true;
    boolean mayConnect = true;

    SetupSession(Path home) throws IOException {
        this.home = home;
        // A file in the cache's place spares the making of a class archive.
        Files.createFile(home.resolve(".cache"));
    }

    /** The input ends after these answers. */
    HostSetup answering(String... typed) {
        answers.addAll(List.of(typed));
        return new HostSetup(
                host,
                new InstalledJar(Path.of("/java"), home.resolve("mcp-clickhousex.jar")),
                environment(),
                List.of(),
                new HostConnection(
                        given -> Config.load(given, namedFile),
                        namedFile,
                        hasTerminal ? Optional.of(this) : Optional.empty(),
                        mayConnect),
                shown);
    }

    /** All that the person saw, with the answers that a terminal echoes. */
    String screen() {
        return screen.toString(UTF_8);
    }

    Path configFile() {
        return namedFile.orElse(Config.usualFile(environment()));
    }

    Path hostFile() {
        return host.file(environment(), System.getProperty("os.name"));
    }

    /** As a server without variables reads it. */
    Config saved() {
        return Config.load(ConfigLoader.environment(home, Map.of()), Optional.of(configFile()));
    }

    static Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    @Override
    public Optional<String> ask(String question) {
        Optional<String> answer = Optional.ofNullable(answers.poll());
        shown.println(question + answer.orElse(""));
        return answer;
    }

    @Override
    public Optional<String> askSecret(String question) {
        shown.println(question);
        return Optional.ofNullable(answers.poll());
    }

    private Environment environment() {
        return ConfigLoader.environment(home, variables);
    }
}
