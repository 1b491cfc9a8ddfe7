package io.clickhousex.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.config.ConfigLoader;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;

/** One run of the command line in this JVM, for a command that ends without serving. */
public record CommandRun(int exitCode, String out, String err) {
    public static CommandRun of(Path home, Map<String, String> variables, String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        ProcessContext context =
                new ProcessContext(ConfigLoader.environment(home, variables), InputStream.nullInputStream(), out);
        PrintStream original = System.err;
        System.setErr(new PrintStream(err, true, UTF_8));
        try {
            return new CommandRun(Main.run(context, arguments), out.toString(UTF_8), err.toString(UTF_8));
        } finally {
            System.setErr(original);
        }
    }
}
