package io.clickhousex.setup.connection;

import java.io.Console;
import java.util.Optional;

/** A person at a terminal. An answer is absent once the input has ended, as after Ctrl-D. */
public interface TerminalPrompt {
    Optional<String> ask(String question);

    /** What is typed does not show. */
    Optional<String> askSecret(String question);

    /** Present if both standard input and standard output are a terminal. */
    static Optional<TerminalPrompt> ofProcess() {
        return Optional.ofNullable(System.console())
                .filter(TerminalPrompt::isTerminal)
                .map(console -> new TerminalPrompt() {
                    @Override
                    public Optional<String> ask(String question) {
                        return Optional.ofNullable(console.readLine("%s", question));
                    }

                    @Override
                    public Optional<String> askSecret(String question) {
                        return Optional.ofNullable(console.readPassword("%s", question))
                                .map(String::new);
                    }
                });
    }

    /** From Java 22 on there may be a console on a pipe, and a method that Java 17 lacks tells the two apart. */
    private static boolean isTerminal(Console console) {
        try {
            return Boolean.TRUE.equals(Console.class.getMethod("isTerminal").invoke(console));
        } catch (ReflectiveOperationException absent) {
            return Runtime.version().feature() < 22;
        }
    }
}
