package io.clickhousex.app;

import io.clickhousex.embedded.EmbeddedEngine;
import io.clickhousex.embedded.EngineLibrary;
import io.clickhousex.embedded.EngineOptions;
import java.nio.file.Path;
import picocli.CommandLine.Command;

/** The {@code engine} command. */
@Command(name = "engine", description = "Manage the embedded engine of chdb:// profiles.")
final class EngineCommand {
    private final ProcessContext context;

    EngineCommand(ProcessContext context) {
        this.context = context;
    }

    @Command(name = "install", description = "Fetch the engine now, and check that it starts.")
    void install() {
        Path library = EngineLibrary.locate(context.environment(), System.err::println);
        try (EmbeddedEngine engine = EmbeddedEngine.start(library, EngineOptions.defaults())) {
            context.printer()
                    .println("ClickHouse " + engine.execute("SELECT version()").strip() + " is ready: " + library);
        }
    }
}
