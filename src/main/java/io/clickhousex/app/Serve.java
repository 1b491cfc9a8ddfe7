package io.clickhousex.app;

import io.clickhousex.clickhouse.Gateway;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.config.Config;
import io.clickhousex.config.ServerSettings;
import io.clickhousex.mcp.stdio.StdioServer;
import io.clickhousex.results.Snapshots;
import io.clickhousex.tools.StandardTools;
import java.io.IOException;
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
        Snapshots snapshots = new Snapshots(launch.environment().cacheDir().resolve("snapshots"));
        StdioServer server = new StdioServer(
                StandardTools.toolbox(gateways, snapshots, config.get(ServerSettings.TOOLSETS)), launch.out());
        // Both the end of input and SIGTERM lead here.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            server.stop();
            gateways.close();
        }));
        server.serve(launch.in());
        return 0;
    }
}
