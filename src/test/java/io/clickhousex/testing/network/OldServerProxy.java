package io.clickhousex.testing.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.clickhousex.core.DaemonThreads;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.io.CloseMode;

/** Stands before the real engine on loopback, and reports a late error as an older server does. Rows are untouched. */
public final class OldServerProxy implements AutoCloseable {
    public enum Release {
        /** The message follows the rows, and the body ends normally. */
        V24_8,
        /** From 24.11 to 25.10, a marker precedes the message, and the body is left unfinished. */
        V25_8
    }

    private static final String MARKER = "\r\n__exception__\r\n";
    private static final Set<String> NOT_PASSED = Set.of(
            "host", "content-length", "transfer-encoding", "connection", "keep-alive", "x-clickhouse-exception-tag");

    private final ExecutorService threads = Executors.newCachedThreadPool(DaemonThreads.named("old-server"));
    private final CloseableHttpClient client = HttpClients.custom()
            .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                    .setMaxConnPerRoute(25)
                    .build())
            .disableContentCompression()
            .disableAutomaticRetries()
            .build();
    private final List<String> statements = new CopyOnWriteArrayList<>();
    private final URI engine;
    private final Release release;
    private final HttpServer listener;

    public OldServerProxy(String dsn, Release release) {
        engine = URI.create(dsn);
        this.release = release;
        try {
            listener = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        listener.createContext("/", this::relay);
        listener.setExecutor(threads);
        listener.start();
    }

    public String dsn() {
        return engine.toString()
                .replace(
                        engine.getHost() + ":" + engine.getPort(),
                        "127.0.0.1:" + listener.getAddress().getPort());
    }

    public long timesSent(String sql) {
        return statements.stream().filter(sql::equals).count();
    }

    @Override
    public void close() {
        listener.stop(0);
        client.close(CloseMode.IMMEDIATE);
        threads.shutdownNow();
    }

    private void relay(HttpExchange exchange) throws IOException {
        HttpPost request =
                new HttpPost("http://" + engine.getHost() + ":" + engine.getPort() + exchange.getRequestURI());
        exchange.getRequestHeaders().forEach((name, values) -> {
            if (isPassed(name)) {
                values.forEach(value -> request.addHeader(name, value));
            }
        });
        byte[] sql = exchange.getRequestBody().readAllBytes();
        statements.add(new String(sql, UTF_8));
        request.setEntity(new ByteArrayEntity(sql, null));
        try {
            ClassicHttpResponse answer = client.executeOpen(null, request, null);
            Stream.of(answer.getHeaders())
                    .filter(header -> isPassed(header.getName()))
                    .forEach(header -> exchange.getResponseHeaders().add(header.getName(), header.getValue()));
            // A new connection is acknowledged at once, where a kept one would wait 40 ms.
            exchange.getResponseHeaders().set("Connection", "close");
            exchange.sendResponseHeaders(answer.getCode(), 0);
            rewrite(answer.getEntity().getContent(), exchange.getResponseBody());
            exchange.close();
        } finally {
            request.cancel();
        }
    }

    /** Throwing makes the listener drop the connection with the body unfinished. */
    private void rewrite(InputStream in, OutputStream out) throws IOException {
        StringBuilder held = new StringBuilder();
        byte[] buffer = new byte[64 << 10];
        try {
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                held.append(new String(buffer, 0, count, ISO_8859_1));
                int marker = held.indexOf(MARKER);
                int safe = marker >= 0 ? marker : Math.max(0, held.length() - MARKER.length());
                send(out, held.substring(0, safe));
                held.delete(0, safe);
            }
        } catch (IOException cutOff) {
            if (held.indexOf(MARKER) != 0) {
                throw cutOff;
            }
        }
        if (held.indexOf(MARKER) != 0) {
            send(out, held.toString());
            return;
        }
        String tagged = held.substring(MARKER.length(), held.lastIndexOf(MARKER));
        String message = tagged.substring(tagged.indexOf('\n') + 1, tagged.lastIndexOf('\n') + 1);
        send(out, release == Release.V24_8 ? message : "__exception__\r\n" + message);
        if (release == Release.V25_8) {
            throw new IOException("The query failed");
        }
    }

    private static void send(OutputStream out, String bytes) throws IOException {
        out.write(bytes.getBytes(ISO_8859_1));
        out.flush();
    }

    private static boolean isPassed(String header) {
        return !NOT_PASSED.contains(header.toLowerCase(Locale.ROOT));
    }
}
