package io.clickhousex.http;

import io.clickhousex.core.Requester;
import io.clickhousex.http.auth.CallerIdentifier;
import io.clickhousex.http.auth.HostOriginCheck;
import io.clickhousex.http.auth.HttpAuthenticator;
import io.clickhousex.http.auth.OAuthResourceServer;
import io.clickhousex.http.exchange.AuthenticatedRequest;
import io.clickhousex.http.exchange.CallerQuota;
import io.clickhousex.http.exchange.HttpRefusal;
import io.clickhousex.http.exchange.HttpReplies;
import io.clickhousex.http.exchange.HttpRoute;
import io.clickhousex.http.exchange.WebUrl;
import io.clickhousex.http.signin.SignInServer;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Every request enters here, and reaches a route only past all the checks. */
final class FrontServlet extends HttpServlet {
    private static final String METADATA = "/.well-known/" + OAuthResourceServer.METADATA;

    private final HostOriginCheck hostCheck;
    private final HttpAuthenticator authenticator;
    private final Optional<SignInServer> signIn;
    private final CallerIdentifier callers;
    private final CallerQuota requests;
    private final BooleanSupplier isUp;
    private final Map<String, HttpRoute> routes;

    /** A route whose path ends in a slash also serves everything below it. */
    FrontServlet(
            HostOriginCheck hostCheck,
            HttpAuthenticator authenticator,
            Optional<SignInServer> signIn,
            CallerIdentifier callers,
            CallerQuota requests,
            BooleanSupplier isUp,
            Map<String, HttpRoute> routes) {
        this.hostCheck = hostCheck;
        this.authenticator = authenticator;
        this.signIn = signIn;
        this.callers = callers;
        this.requests = requests;
        this.isUp = isUp;
        this.routes = Map.copyOf(routes);
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        String path = Objects.requireNonNullElse(request.getPathInfo(), "/");
        boolean isRead =
                request.getMethod().equals("GET") || request.getMethod().equals("HEAD");
        response.setHeader("Cache-Control", "no-store");
        response.setHeader("X-Content-Type-Options", "nosniff");
        try {
            if (isRead && path.equals("/health")) {
                boolean up = isUp.getAsBoolean();
                HttpReplies.text(response, up ? 200 : 503, up ? "OK" : "Unavailable");
                return;
            }
            if (isRead && path.equals("/health/live")) {
                HttpReplies.text(response, 200, "OK");
                return;
            }
            String origin = hostCheck.admit(request, response);
            if (isRead && (path.equals(METADATA) || path.startsWith(METADATA + "/"))) {
                HttpReplies.json(
                        response, 200, authenticator.metadata(request, origin).orElseThrow(FrontServlet::notFound));
            } else if (!HostOriginCheck.answersPreflight(request, response)
                    && !(signIn.isPresent() && signIn.get().answers(path, request, response))) {
                HttpRoute route = route(path);
                Requester requester = authenticator.admit(request, origin);
                serve(route, callers.identify(request, response, origin, requester));
            }
        } catch (HttpRefusal refusal) {
            refusal.send(response);
        }
    }

    private void serve(HttpRoute route, AuthenticatedRequest exchange) throws IOException, ServletException {
        requests.take(exchange.caller());
        try {
            route.serve(exchange);
        } finally {
            requests.release(exchange.caller());
        }
    }

    private HttpRoute route(String path) {
        return Stream.of(path, WebUrl.withoutSlash(path), path.substring(0, path.indexOf('/', 1) + 1))
                .flatMap(candidate -> Stream.ofNullable(routes.get(candidate)))
                .findFirst()
                .orElseThrow(FrontServlet::notFound);
    }

    private static HttpRefusal notFound() {
        return new HttpRefusal(404, "Nothing is here. The endpoint is " + HttpRoute.MCP_PATH + ".");
    }
}
