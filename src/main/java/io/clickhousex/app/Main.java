package io.clickhousex.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.config.Config;
import io.clickhousex.config.input.BundleAnswers;
import io.clickhousex.config.input.Environment;
import io.clickhousex.core.UserException;
import io.clickhousex.mcp.TypePreloader;
import io.clickhousex.setup.startup.JvmFlags;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** The entry point. */
public final class Main {
    private Main() {}

    public static void main(String[] given) {
        boolean addsSchema = given.length > 0 && given[0].equals(JvmFlags.SCHEMA_TOOLS);
        if (addsSchema) {
            System.setProperty(Config.SCHEMA_PROPERTY, "true");
        }
        String[] arguments = Arrays.copyOfRange(given, addsSchema ? 1 : 0, given.length);
        // Whatever a library prints must not reach the protocol's stream.
        PrintStream log = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
        System.setErr(log);
        System.setOut(log);
        if (arguments.length == 0) {
            // Jackson's date format would load the data of all locales, and without plugins nothing is localised.
            System.getProperties().putIfAbsent("java.locale.providers", "SPI");
        }
        // The driver formats error codes, which we read, in this locale's digits.
        Locale.setDefault(Locale.Category.FORMAT, Locale.ROOT);
        TypePreloader.start();
        // Before any second thread that logs: two that set it up at once make it print a warning.
        LoggerFactory.getILoggerFactory();
        Environment environment = BundleAnswers.apply(
                Environment.ofProcess(),
                own -> Config.load(own, Optional.empty()).profile(null).isConfigured());
        ProcessContext context = new ProcessContext(environment, System.in, new FileOutputStream(FileDescriptor.out));
        System.exit(run(context, arguments));
    }

    static int run(ProcessContext context, String[] arguments) {
        try {
            // Hosts mostly pass no arguments, and then need not wait for the parser to load.
            return arguments.length == 0
                    ? new ServerRunner(context).stdio(context.config(Optional.empty()))
                    : RootCommand.execute(context, arguments);
        } catch (UserException | IOException e) {
            System.err.println(e.getMessage());
            return 1;
        }
    }
}
