package io.clickhousex.app;

import io.clickhousex.setup.Setup;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code setup} command. */
@Command(name = "setup", description = "Print a host's configuration for this server, tuned to start fast.")
final class SetupCommand implements Callable<Integer> {
    private final Launch launch;
    private final Supplier<List<String>> serverArguments;

    @Parameters(paramLabel = "HOST", description = "claude-code, claude-desktop, cursor, vscode, codex or opencode.")
    private String host = "";

    @Option(names = "--write", description = "Merge it into the host's own file, and keep a backup.")
    private boolean write;

    SetupCommand(Launch launch, Supplier<List<String>> serverArguments) {
        this.launch = launch;
        this.serverArguments = serverArguments;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Setup setup = new Setup(host, launch.environment(), serverArguments.get(), System.err);
        if (write) {
            setup.write();
        } else {
            launch.printer().print(setup.snippet());
        }
        return 0;
    }
}
