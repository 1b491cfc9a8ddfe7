package io.clickhousex.testing;

import io.clickhousex.embedded.EngineOptions;
import java.nio.file.Path;

/** Options with which an engine can take the place of an earlier one. The product sets neither by itself. */
public final class EngineRestarts {
    private EngineRestarts() {}

    public static EngineOptions withDataFolder(EngineOptions options, Path folder) {
        return new EngineOptions(
                options.usersXml(),
                options.serverXml(),
                folder,
                options.port(),
                options.secret(),
                options.queryLog(),
                options.profile());
    }

    public static EngineOptions withPort(EngineOptions options, int port) {
        return new EngineOptions(
                options.usersXml(),
                options.serverXml(),
                options.dataFolder(),
                port,
                options.secret(),
                options.queryLog(),
                options.profile());
    }
}
