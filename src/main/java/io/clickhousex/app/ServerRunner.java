package io.clickhousex.app;

import io.clickhousex.catalog.ShardRoleCheck;
import io.clickhousex.clickhouse.Gateway;
import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.clickhouse.tls.SystemTrust;
import io.clickhousex.compat.OfficialMode;
import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.config.setting.ServerSettings;
import io.clickhousex.config.setting.Toolset;
import io.clickhousex.context.TeamContext;
import io.clickhousex.core.UserException;
import io.clickhousex.http.ExposedFolders;
import io.clickhousex.http.RemoteServer;
import io.clickhousex.mcp.stdio.StdioServer;
import io.clickhousex.results.export.ExportExpiry;
import io.clickhousex.results.snapshot.SnapshotStore;
import io.clickhousex.tools.StandardTools;
import io.clickhousex.tools.api.Toolbox;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Wires a server, and runs it to its end. */
record ServerRunner(ProcessContext context) {

    int stdio(Config config) throws IOException {
        Gateways gateways = new Gateways(config, SystemTrust.of(context.environment()), ShardRoleCheck::new);
        warmUp(gateways);
        return stdio(gateways, toolbox(config, gateways));
    }

    int http(Config given) throws InterruptedException {
        Config config = ExposedFolders.close(given);
        Gateways gateways = new Gateways(config, SystemTrust.of(context.environment()), ShardRoleCheck::new);
        return http(config, gateways, toolbox(config, gateways), gateways.of(Optional.empty())::ping);
    }

    int official(OfficialMode official, boolean http, boolean sse) throws IOException, InterruptedException {
        Config config = sse ? official.config().with(ServerSettings.HTTP_SSE, "true") : official.config();
        Gateways gateways = new Gateways(config, official.trust(), ShardRoleCheck::new);
        if (!http && !sse && !official.isRemote()) {
            warmUp(gateways);
            return stdio(gateways, official.toolbox(gateways));
        }
        ProcessContext.log(official.remoteWarnings());
        return http(config, gateways, official.toolbox(gateways), patience -> official.ping(gateways, patience));
    }

    private int stdio(Gateways gateways, Toolbox toolbox) throws IOException {
        StdioServer server = new StdioServer(toolbox.with(context.plugins()), context.out());
        // Both the end of input and SIGTERM lead here.
        atExit(server::stop, gateways);
        server.serve(context.in());
        return 0;
    }

    private int http(Config config, Gateways gateways, Toolbox toolbox, Consumer<Duration> probe)
            throws InterruptedException {
        RemoteServer server;
        try {
            server = RemoteServer.start(config, toolbox.with(context.plugins()), gateways, probe);
        } catch (UserException unusable) {
            throw new UserException(unusable.messageIn(toolbox.vocabulary()));
        }
        atExit(server::stop, gateways);
        warmUp(gateways);
        server.join();
        return 0;
    }

    private static void warmUp(Gateways gateways) {
        Gateway usual = gateways.of(Optional.empty());
        if (usual.profile().isConfigured()) {
            usual.warmUp();
        }
    }

    private static Toolbox toolbox(Config config, Gateways gateways) {
        ExportExpiry.start(config);
        SnapshotStore snapshots = new SnapshotStore(config.snapshotDir());
        Set<Toolset> toolsets = config.toolsets();
        Toolbox standard = StandardTools.toolbox(gateways, snapshots, config.usualExportDir(), toolsets);
        return toolsets.contains(Toolset.CONTEXT) || config.profiles().stream().anyMatch(Profile::hasTeamContext)
                ? TeamContext.start(standard, gateways, toolsets, warning -> ProcessContext.log(List.of(warning)))
                        .toolbox()
                : standard;
    }

    private static void atExit(Runnable stop, Gateways gateways) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            stop.run();
            gateways.close();
        }));
    }
}
