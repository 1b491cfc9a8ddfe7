package io.clickhousex.testing.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.clickhousex.core.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLContext;

/** An issuer's introspection endpoint on loopback, as RFC 7662 describes it. It also publishes documents, such as keys. */
public final class IntrospectionEndpoint implements AutoCloseable {
    public static final String CLIENT = "mcp";
    public static final String SECRET = "introspection-secret-91c2";

    private final HttpServer server;
    private final Map<String, Map<String, ?>> tokens = new ConcurrentHashMap<>();
    private final AtomicInteger asked = new AtomicInteger();

    public IntrospectionEndpoint() throws IOException {
        this(HttpServer.create());
    }

    public IntrospectionEndpoint(SSLContext tls) throws IOException {
        this(HttpsServer.create());
        ((HttpsServer) server).setHttpsConfigurator(new HttpsConfigurator(tls));
    }

    private IntrospectionEndpoint(HttpServer server) throws IOException {
        this.server = server;
        server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        String login = "Basic " + Base64.getEncoder().encodeToString((CLIENT + ":" + SECRET).getBytes(UTF_8));
        server.createContext("/introspect", exchange -> {
            asked.incrementAndGet();
            String form = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            String token = URLDecoder.decode(form.replaceFirst("^(?:.*&)?token=([^&]*).*", "$1"), UTF_8);
            boolean known = login.equals(exchange.getRequestHeaders().getFirst("Authorization"));
            answer(
                    exchange,
                    known ? 200 : 401,
                    Json.write(
                            known
                                    ? tokens.getOrDefault(token, Map.of("active", false))
                                    : Map.of("error", "invalid_client")));
        });
    }

    public IntrospectionEndpoint start() {
        server.start();
        return this;
    }

    public String url(String path) {
        return (server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:"
                + server.getAddress().getPort() + path;
    }

    public void publish(String path, String json) {
        server.createContext(path, exchange -> answer(exchange, 200, json));
    }

    /** A new active token, with these members in the answer. */
    public String issue(Map<String, ?> members) {
        String token = UUID.randomUUID() + "+/=";
        Map<String, Object> answer = new HashMap<>(members);
        answer.put("active", true);
        tokens.put(token, answer);
        return token;
    }

    public void revoke(String token) {
        tokens.remove(token);
    }

    public int timesAsked() {
        return asked.get();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private static void answer(HttpExchange exchange, int status, String json) throws IOException {
        try (exchange) {
            byte[] body = json.getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "application/json; charset=utf-8");
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
