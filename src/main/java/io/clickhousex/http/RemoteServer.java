package io.clickhousex.http;

import static io.clickhousex.config.ServerSettings.HTTP_AUTH_DISABLED;
import static io.clickhousex.config.ServerSettings.HTTP_CLIENT_TIMEOUT;
import static io.clickhousex.config.ServerSettings.HTTP_HOST;
import static io.clickhousex.config.ServerSettings.HTTP_MAX_CALLS;
import static io.clickhousex.config.ServerSettings.HTTP_PUBLIC_URL;
import static io.clickhousex.config.ServerSettings.HTTP_SSE;

import io.clickhousex.clickhouse.Accounts;
import io.clickhousex.config.Config;
import io.clickhousex.core.Failure;
import io.clickhousex.mcp.Calls;
import io.clickhousex.results.export.ExportLink;
import io.clickhousex.tools.Toolbox;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** A toolbox served over HTTP. This is the package's one entry point. */
public final class RemoteServer {

    private static final Duration TO_FINISH = Duration.ofSeconds(10);
    private static final Duration TO_STOP = Duration.ofSeconds(3);

    private final Running running;
    private final SseRoutes sse;
    private final Listener listener;

    /**
     * Starts to listen. Throws a {@link Failure} for a setting that cannot be used as it stands.
     *
     * @param probe throws unless the database answers within the time that it is given
     * @param wording gives the name by which the user knows one of our variables
     */
    public static RemoteServer start(
            Config config,
            Toolbox toolbox,
            Accounts accounts,
            Consumer<Duration> probe,
            UnaryOperator<String> wording) {
        if (!config.httpFaults().isEmpty()) {
            throw new Failure("A remote server starts only with settings that it fully understands. Mend these:\n"
                    + String.join("\n", config.httpFaults()));
        }
        RemoteServer server = new RemoteServer(config, toolbox, accounts, new Health(probe), wording);
        if (config.get(HTTP_AUTH_DISABLED)) {
            System.err.println("Warning: authentication is off. Whoever can reach this port can use every profile.");
        }
        if (config.get(HTTP_SSE)) {
            System.err.println(
                    "Warning: the SSE transport at /sse is deprecated. Move clients to " + Route.MCP_PATH + ".");
        }
        // The official server's tools keep no files, and offer no resource to read one by.
        if (!toolbox.resources().isEmpty()) {
            ExposedFolders.warnings(config).forEach(System.err::println);
        }
        System.err.println("Listening on " + server.listener.url() + Route.MCP_PATH);
        return server;
    }

    private RemoteServer(
            Config config, Toolbox toolbox, Accounts accounts, Health health, UnaryOperator<String> wording) {
        Access access = Access.of(config);
        InetAddress address = address(config.get(HTTP_HOST));
        Gate gate = Gate.of(config, address, wording);
        String prefix = WebUrl.of(config, HTTP_PUBLIC_URL)
                .map(url -> url.getRawPath().replaceFirst("(" + Route.MCP_PATH + ")?/?$", ""))
                .orElse("");
        Callers callers = new Callers(accounts, WebUrl.of(config, HTTP_PUBLIC_URL), prefix);
        int maxCalls = config.get(HTTP_MAX_CALLS);
        running = new Running(maxCalls);
        Calls calls = new Calls();
        Intake intake = new Intake(toolbox, access, Duration.ofSeconds(config.get(HTTP_CLIENT_TIMEOUT)));
        ClassicEndpoint classic = new ClassicEndpoint(ClassicSessions.start(toolbox, calls), running);
        sse = new SseRoutes(intake, classic, maxCalls, prefix);

        Map<String, Route> routes = new HashMap<>();
        routes.put(
                Route.MCP_PATH,
                new McpRoute(
                        intake, classic, new ModernEndpoint(toolbox, calls, running, Approvals.of(config, callers))));
        routes.put(ExportLink.FOLDER, new ExportRoute(config, accounts, toolbox.plugins()));
        if (config.get(HTTP_SSE)) {
            routes.put("/sse", sse::stream);
            routes.put("/messages", sse::message);
        }
        // Room for a caller's calls, its streams, and a cancellation of each call.
        Quota requests = new Quota(3 * maxCalls, "requests open");
        BooleanSupplier isUp = () -> !running.isDraining() && health.isUp();
        listener = new Listener(config, address, new Front(gate, access, callers, requests, isUp, routes));
    }

    /** Returns once {@link #stop} has run. */
    public void join() throws InterruptedException {
        listener.join();
    }

    /** Gives the calls in flight ten seconds, and then stops them. */
    public void stop() {
        listener.stopAccepting();
        running.drain(TO_FINISH, TO_STOP);
        sse.endAll();
        listener.stop();
    }

    private static InetAddress address(String host) {
        try {
            return InetAddress.getByName(host);
        } catch (UnknownHostException e) {
            throw new Failure(
                    HTTP_HOST.variable() + " is not an address. Give one such as 127.0.0.1 or 0.0.0.0, with no port.");
        }
    }
}
