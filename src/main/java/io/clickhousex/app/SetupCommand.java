package io.clickhousex.app;

import io.clickhousex.config.Config;
import io.clickhousex.config.input.Environment;
import io.clickhousex.setup.HostConnection;
import io.clickhousex.setup.HostSetup;
import io.clickhousex.setup.connection.TerminalPrompt;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code setup} command. */
@Command(name = "setup", description = "Print a host's configuration for this server, and ask for a connection.")
final class SetupCommand implements Callable<Integer> {
    private final ProcessContext context;
    private final UnaryOperator<List<String>> serverArguments;
    private final Function<Environment, Config> loader;
    private final Supplier<Optional<Path>> configFile;

    @Parameters(
            paramLabel = "HOST",
            description = "claude-code, claude-desktop, cursor, vscode, codex, opencode or gemini-cli.")
    private String host = "";

    @Option(names = "--write", description = "Merge it into the host's own file, and keep a backup.")
    private boolean write;

    @Option(names = "--no-connect", description = "Neither ask for a connection nor try one.")
    private boolean noConnect;

    @Option(names = "--plugin", paramLabel = "JAR", description = "Start the server with this plugin. Repeatable.")
    private List<String> plugins = new ArrayList<>();

    /** The server's arguments follow from the plugins that are named after the command. */
    SetupCommand(
            ProcessContext context,
            UnaryOperator<List<String>> serverArguments,
            Function<Environment, Config> loader,
            Supplier<Optional<Path>> configFile) {
        this.loader = loader;
        this.configFile = configFile;
        this.context = context;
        this.serverArguments = serverArguments;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        HostConnection connection =
                new HostConnection(loader, configFile.get(), TerminalPrompt.ofProcess(), !noConnect);
        HostSetup setup =
                new HostSetup(host, context.environment(), serverArguments.apply(plugins), connection, System.err);
        if (write) {
            setup.write();
        } else {
            context.printer().print(setup.snippet());
        }
        return 0;
    }
}
