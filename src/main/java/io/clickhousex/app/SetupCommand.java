package io.clickhousex.app;

import io.clickhousex.setup.HostSetup;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code setup} command. */
@Command(name = "setup", description = "Print a host's configuration for this server, tuned to start fast.")
final class SetupCommand implements Callable<Integer> {
    private final ProcessContext context;
    private final UnaryOperator<List<String>> serverArguments;

    @Parameters(paramLabel = "HOST", description = "claude-code, claude-desktop, cursor, vscode, codex or opencode.")
    private String host = "";

    @Option(names = "--write", description = "Merge it into the host's own file, and keep a backup.")
    private boolean write;

    @Option(names = "--plugin", paramLabel = "JAR", description = "Start the server with this plugin. Repeatable.")
    private List<String> plugins = new ArrayList<>();

    /** The server's arguments follow from the plugins that are named after the command. */
    SetupCommand(ProcessContext context, UnaryOperator<List<String>> serverArguments) {
        this.context = context;
        this.serverArguments = serverArguments;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        HostSetup setup = new HostSetup(host, context.environment(), serverArguments.apply(plugins), System.err);
        if (write) {
            setup.write();
        } else {
            context.printer().print(setup.snippet());
        }
        return 0;
    }
}
