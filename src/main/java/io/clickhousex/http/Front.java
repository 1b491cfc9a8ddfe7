package io.clickhousex.http;

import io.clickhousex.core.Requester;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Every request enters here, and reaches a route only past all the checks. */
final class Front extends HttpServlet {
    private static final String METADATA = "/.well-known/" + OAuth.METADATA;

    private final Gate gate;
    private final Access access;
    private final Callers callers;
    private final Quota requests;
    private final BooleanSupplier isUp;
    private final Map<String, Route> routes;

    /** A route whose path ends in a slash also serves everything below it. */
    Front(Gate gate, Access access, Callers callers, Quota requests, BooleanSupplier isUp, Map<String, Route> routes) {
        this.gate = gate;
        this.access = access;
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
                Replies.text(response, up ? 200 : 503, up ? "OK" : "Unavailable");
                return;
            }
            String origin = gate.admit(request, response);
            if (isRead && (path.equals(METADATA) || path.startsWith(METADATA + "/"))) {
                Replies.json(response, 200, access.metadata(request, origin).orElseThrow(Front::notFound));
            } else if (!Gate.answersPreflight(request, response)) {
                Route route = route(path);
                Requester requester = access.admit(request, origin);
                serve(route, callers.identify(request, response, origin, requester));
            }
        } catch (Refusal refusal) {
            refusal.send(response);
        }
    }

    private void serve(Route route, Exchange exchange) throws IOException, ServletException {
        requests.take(exchange.caller());
        try {
            route.serve(exchange);
        } finally {
            requests.release(exchange.caller());
        }
    }

    private Route route(String path) {
        return Stream.of(path, WebUrl.withoutSlash(path), path.substring(0, path.indexOf('/', 1) + 1))
                .flatMap(candidate -> Stream.ofNullable(routes.get(candidate)))
                .findFirst()
                .orElseThrow(Front::notFound);
    }

    private static Refusal notFound() {
        return new Refusal(404, "Nothing is here. The endpoint is " + Route.MCP_PATH + ".");
    }
}
