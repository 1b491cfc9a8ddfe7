package io.clickhousex.app;

import io.clickhousex.config.input.EnvFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** {@code --env-file}. It is read ahead of the other options, so that every command is made with its variables. */
final class EnvFileOption {
    static final String NAME = "--env-file";

    @Option(
            names = NAME,
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            description = "Read variables that are not set from this dotenv file.")
    private @Nullable String file;

    static ProcessContext apply(ProcessContext context, String[] arguments) {
        if (Arrays.stream(arguments).noneMatch(argument -> argument.startsWith(NAME))) {
            return context;
        }
        EnvFileOption option = new EnvFileOption();
        CommandLine line = new CommandLine(option).setExpandAtFiles(false).setUnmatchedArgumentsAllowed(true);
        // The full parse reports them.
        line.getCommandSpec().parser().collectErrors(true);
        line.parseArgs(arguments);
        return option.file(context)
                .map(file ->
                        new ProcessContext(EnvFile.beneath(context.environment(), file), context.in(), context.out()))
                .orElse(context);
    }

    Optional<Path> file(ProcessContext context) {
        return Optional.ofNullable(file).map(context.environment()::path);
    }
}
