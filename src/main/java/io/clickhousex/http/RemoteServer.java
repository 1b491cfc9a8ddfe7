package io.clickhousex.http;

import static io.clickhousex.config.setting.ServerSettings.HTTP_AUTH_DISABLED;
import static io.clickhousex.config.setting.ServerSettings.HTTP_CLIENT_TIMEOUT;
import static io.clickhousex.config.setting.ServerSettings.HTTP_HOST;
import static io.clickhousex.config.setting.ServerSettings.HTTP_MAX_CALLS;
import static io.clickhousex.config.setting.ServerSettings.HTTP_PUBLIC_URL;
import static io.clickhousex.config.setting.ServerSettings.HTTP_SSE;

import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.clickhouse.LoginVerifier;
import io.clickhousex.clickhouse.tls.SystemTrust;
import io.clickhousex.config.Config;
import io.clickhousex.core.UserException;
import io.clickhousex.http.auth.ApprovalSigner;
import io.clickhousex.http.auth.CallerIdentifier;
import io.clickhousex.http.auth.HostOriginCheck;
import io.clickhousex.http.auth.HttpAuthenticator;
import io.clickhousex.http.exchange.CallerQuota;
import io.clickhousex.http.exchange.HttpRoute;
import io.clickhousex.http.exchange.InFlightCalls;
import io.clickhousex.http.exchange.WebUrl;
import io.clickhousex.http.routes.ClassicEndpoint;
import io.clickhousex.http.routes.ExportRoute;
import io.clickhousex.http.routes.HealthRoute;
import io.clickhousex.http.routes.McpRoute;
import io.clickhousex.http.routes.MessageReader;
import io.clickhousex.http.routes.ModernEndpoint;
import io.clickhousex.http.routes.NotificationStream;
import io.clickhousex.http.routes.SseRoutes;
import io.clickhousex.http.signin.SignInServer;
import io.clickhousex.mcp.CallExecutor;
import io.clickhousex.mcp.classic.ClassicServer;
import io.clickhousex.results.export.ExportLink;
import io.clickhousex.tools.api.Toolbox;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A toolbox served over HTTP. This is the package's one entry point. */
public final class RemoteServer {

    private static final Duration TO_FINISH = Duration.ofSeconds(10);
    private static final Duration TO_STOP = Duration.ofSeconds(3);

    private final InFlightCalls inFlight;
    private final SseRoutes sse;
    private final JettyListener listener;

    /**
     * Starts to listen. Throws a {@link UserException} for a setting that cannot be used as it stands.
     *
     * @param probe throws unless the database answers within the time that it is given
     */
    public static RemoteServer start(Config config, Toolbox toolbox, Gateways gateways, Consumer<Duration> probe) {
        refuseFaults(config);
        RemoteServer server = new RemoteServer(config, toolbox, gateways, new HealthRoute(probe));
        if (config.get(HTTP_AUTH_DISABLED)) {
            System.err.println("Warning: authentication is off. Whoever can reach this port can use every profile.");
        }
        if (config.get(HTTP_SSE)) {
            System.err.println(
                    "Warning: the SSE transport at /sse is deprecated. Move clients to " + HttpRoute.MCP_PATH + ".");
        }
        // The official server's tools keep no files, and offer no resource to read one by.
        if (!toolbox.resources().isEmpty()) {
            ExposedFolders.warnings(config).forEach(System.err::println);
        }
        System.err.println("Listening on " + server.url());
        return server;
    }

    private RemoteServer(Config config, Toolbox toolbox, Gateways gateways, HealthRoute health) {
        LoginVerifier logins = gateways.logins();
        Optional<SignInServer> signIn = SignInServer.of(config, gateways.trust());
        HttpAuthenticator authenticator = HttpAuthenticator.of(config, gateways.trust(), signIn);
        InetAddress address = address(config.get(HTTP_HOST));
        HostOriginCheck hostCheck = HostOriginCheck.of(config, address, toolbox.vocabulary());
        String prefix = WebUrl.of(config, HTTP_PUBLIC_URL).map(WebUrl::prefix).orElse("");
        CallerIdentifier callers = new CallerIdentifier(logins, WebUrl.of(config, HTTP_PUBLIC_URL), prefix);
        int maxCalls = config.get(HTTP_MAX_CALLS);
        inFlight = new InFlightCalls(maxCalls);
        CallExecutor calls = new CallExecutor();
        MessageReader reader =
                new MessageReader(toolbox, authenticator, Duration.ofSeconds(config.get(HTTP_CLIENT_TIMEOUT)));
        ClassicEndpoint classic = new ClassicEndpoint(toolbox, new ClassicServer(toolbox, calls), inFlight);
        sse = new SseRoutes(reader, classic, maxCalls, prefix);

        Map<String, HttpRoute> routes = new HashMap<>();
        routes.put(
                HttpRoute.MCP_PATH,
                new McpRoute(
                        reader,
                        classic,
                        new ModernEndpoint(toolbox, calls, inFlight, ApprovalSigner.of(config, callers))));
        if (toolbox.changing().isPresent()) {
            routes.computeIfPresent(
                    HttpRoute.MCP_PATH, (path, posts) -> new NotificationStream(toolbox, inFlight, posts));
        }
        routes.put(ExportLink.FOLDER, new ExportRoute(config, logins, toolbox.plugins()));
        if (config.get(HTTP_SSE)) {
            routes.put("/sse", sse::stream);
            routes.put("/messages", sse::message);
        }
        // Room for a caller's calls, its streams, and a cancellation of each call.
        CallerQuota requests = new CallerQuota(3 * maxCalls, "requests open");
        BooleanSupplier isUp = () -> !inFlight.isDraining() && health.isUp();
        listener = new JettyListener(
                config, address, new FrontServlet(hostCheck, authenticator, signIn, callers, requests, isUp, routes));
    }

    /** For {@code doctor}: what the OAuth settings come to. Throws a {@link UserException} if they would not work. */
    public static Map<String, String> examineOAuth(Config config, SystemTrust trust) {
        refuseFaults(config);
        return HttpAuthenticator.of(config, trust, SignInServer.of(config, trust))
                .examine();
    }

    /** That of the MCP endpoint, at the address that it listens on. */
    public String url() {
        return listener.url() + HttpRoute.MCP_PATH;
    }

    /** Returns once {@link #stop} has run. */
    public void join() throws InterruptedException {
        listener.join();
    }

    /** Gives the calls in flight ten seconds, and then stops them. */
    public void stop() {
        listener.stopAccepting();
        inFlight.drain(TO_FINISH, TO_STOP);
        sse.endAll();
        listener.stop();
    }

    private static void refuseFaults(Config config) {
        if (!config.httpFaults().isEmpty()) {
            throw new UserException("A remote server starts only with settings that it fully understands. Mend these:\n"
                    + String.join("\n", config.httpFaults()));
        }
    }

    private static InetAddress address(String host) {
        try {
            return InetAddress.getByName(host);
        } catch (UnknownHostException e) {
            throw new UserException(words -> HTTP_HOST.variable(words)
                    + " is not an address. Give one such as 127.0.0.1 or 0.0.0.0, with no port.");
        }
    }
}
