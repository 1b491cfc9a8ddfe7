package io.clickhousex.app;

import io.clickhousex.clickhouse.Gateway;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.config.Config;
import io.clickhousex.config.ServerSettings;
import io.clickhousex.mcp.stdio.StdioServer;
import io.clickhousex.results.Snapshots;
import io.clickhousex.tools.StandardTools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Wires a server, and runs it to its end. */
final class Serve {
    private Serve() {}

    static int stdio(Launch launch, Config config) throws IOException {
        Gateways gateways = new Gateways(config);
        Gateway usual = gateways.of(Optional.empty());
        if (usual.profile().isConfigured()) {
            usual.warmUp();
        }
        Path cache = launch.environment().cacheDir();
        Snapshots snapshots = new Snapshots(cache.resolve("snapshots"));
        StdioServer server = new StdioServer(
                StandardTools.toolbox(
                        gateways, snapshots, cache.resolve("exports"), config.get(ServerSettings.TOOLSETS)),
                launch.out());
        // Both the end of input and SIGTERM lead here.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            server.stop();
            gateways.close();
        }));
        server.serve(launch.in());
        return 0;
    }
}
