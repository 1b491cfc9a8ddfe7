package io.clickhousex.setup;

import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.config.dsn.EmbeddedDsn;
import io.clickhousex.config.input.Environment;
import io.clickhousex.core.UserException;
import io.clickhousex.embedded.EngineLibrary;
import io.clickhousex.setup.connection.ConnectionQuestions;
import io.clickhousex.setup.connection.ConnectionTrial;
import io.clickhousex.setup.connection.TerminalPrompt;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Sees to it that the server which a host starts has a connection, or says why it has none.
 *
 * @param loader reads the configuration as that server would with these variables
 * @param namedFile that of {@code --config}
 * @param mayConnect whether a connection may be asked for and tried
 */
public record HostConnection(
        Function<Environment, Config> loader,
        Optional<Path> namedFile,
        Optional<TerminalPrompt> terminal,
        boolean mayConnect) {
    /** Returns whether it has asked, and so has saved a connection that works. */
    boolean askIfMissing(Environment environment, PrintStream advice) {
        Config config = loader.apply(environment);
        if (!mayConnect || terminal.isEmpty() || !configured(config).isEmpty()) {
            return false;
        }
        ConnectionFile file = new ConnectionFile(file(environment), environment);
        file.requireEditable();
        advice.println("No connection is configured for this host.");
        file.save(new ConnectionQuestions(terminal.get(), config.profile(null), advice).workingDsn(), advice);
        return true;
    }

    void warnIfMissing(Environment environment, PrintStream advice) {
        if (configured(loader.apply(environment)).isEmpty()) {
            advice.println("Warning: no connection is configured for this host, so the server will try localhost:8123. "
                    + (mayConnect ? "With no terminal, setup cannot ask for one. Run it in a terminal, or put" : "Put")
                    + " this in " + file(environment) + ":");
            advice.println("  {\"profiles\": {\"default\": {\"dsn\": \"https://user:password@host/database\"}}}");
        }
    }

    /** This also fetches the embedded engine, for which a host's PATH often has no npm. */
    void tryConfigured(Environment environment, PrintStream advice) {
        if (!mayConnect) {
            return;
        }
        for (Profile profile : configured(loader.apply(environment))) {
            try {
                if (profile.isEmbedded()
                        && profile.dsn()
                                .embedded()
                                .flatMap(EmbeddedDsn::dataFolder)
                                .isPresent()) {
                    // A running host may hold that folder.
                    EngineLibrary.locate(environment, advice::println);
                } else {
                    ConnectionTrial.run(profile, advice);
                }
            } catch (UserException fault) {
                advice.println("Warning: a connection does not work yet. " + fault.getMessage());
            }
        }
    }

    private Path file(Environment environment) {
        return namedFile.orElseGet(() -> Config.usualFile(environment)).toAbsolutePath();
    }

    private static List<Profile> configured(Config config) {
        return config.profiles().stream().filter(Profile::isConfigured).toList();
    }
}
