package io.clickhousex.app;

import io.clickhousex.embedded.EmbeddedEngine;
import io.clickhousex.embedded.EngineLibrary;
import io.clickhousex.embedded.EngineOptions;
import java.nio.file.Path;
import picocli.CommandLine.Command;

/** The {@code engine} command. */
@Command(name = "engine", description = "Manage the embedded engine of chdb:// profiles.")
final class EngineCommand {
    private final ProcessContext launch;

    EngineCommand(ProcessContext launch) {
        this.launch = launch;
    }

    @Command(name = "install", description = "Fetch the engine now, and check that it starts.")
    void install() {
        Path library = EngineLibrary.locate(launch.environment(), System.err::println);
        try (EmbeddedEngine engine = EmbeddedEngine.start(library, EngineOptions.defaults())) {
            launch.printer()
                    .println("ClickHouse " + engine.execute("SELECT version()").strip() + " is ready: " + library);
        }
    }
}
