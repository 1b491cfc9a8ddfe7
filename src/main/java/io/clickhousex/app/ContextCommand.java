package io.clickhousex.app;

import io.clickhousex.config.Config;
import io.clickhousex.context.TeamContext;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code context} command. */
@Command(name = "context", description = "Work on a folder of the team's definitions, rules and saved queries.")
final class ContextCommand {
    private final ProcessContext context;
    private final Supplier<Config> config;

    ContextCommand(ProcessContext context, Supplier<Config> config) {
        this.context = context;
        this.config = config;
    }

    @Command(name = "draft", description = "Write a first version from the schema and the query log.")
    void draft(
            @Parameters(paramLabel = "FOLDER", description = "Files that exist there are kept.") String folder,
            @Option(
                            names = "--profile",
                            paramLabel = "NAME",
                            description = "The profile to read, if not the default one.")
                    @Nullable
                    String profile,
            @Option(names = "--database", paramLabel = "NAME", defaultValue = "", description = "Only this database.")
                    String database)
            throws IOException {
        TeamContext.draft(
                config.get(),
                Optional.ofNullable(profile),
                database,
                context.environment().path(folder),
                context.printer()::println);
    }
}
