package io.clickhousex.testing.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.clickhousex.core.DaemonThreads;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SSLSocket;

/** An HTTP proxy on loopback before one server. It records each request, and a rule decides what becomes of it. */
public final class RecordingProxy implements AutoCloseable {
    private static final Pattern LENGTH = Pattern.compile("(?i)\r\ncontent-length: (\\d+)");

    /** Gets a whole request as text, one character a byte. */
    @FunctionalInterface
    public interface Rule {
        void apply(String request, Link link) throws IOException;
    }

    public static final Rule PASS = (request, link) -> link.forward(request);

    private final ServerSocket listener;
    private final String dsn;
    private final ExecutorService threads = Executors.newCachedThreadPool(DaemonThreads.named("relay"));
    private final List<Socket> clients = new CopyOnWriteArrayList<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> stoppedAccepting = new CompletableFuture<>();
    private volatile Rule rule = PASS;

    public RecordingProxy(String dsn) throws IOException {
        this(dsn, new ServerSocket(0, 100, InetAddress.getLoopbackAddress()));
    }

    public RecordingProxy(String dsn, ServerSocket listener) {
        this.dsn = dsn;
        this.listener = listener;
        background(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    clients.add(client);
                    background(new Link(client)::serve);
                }
            } finally {
                stoppedAccepting.complete(null);
            }
        });
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** The server's DSN, with this proxy's address. */
    public String dsn() {
        URI server = URI.create(dsn);
        return dsn.replace(server.getHost() + ":" + server.getPort(), "127.0.0.1:" + port());
    }

    public void always(Rule next) {
        rule = next;
    }

    /** For the first request that holds the text. The others pass. */
    public void once(String text, Rule fault) {
        rule = (request, link) ->
                (request.contains(text) && requests(text).size() == 1 ? fault : PASS).apply(request, link);
    }

    public List<String> requests(String text) {
        return requests.stream().filter(request -> request.contains(text)).toList();
    }

    public int connections() {
        return clients.size();
    }

    public void dropConnections() throws IOException {
        for (Socket client : clients) {
            client.close();
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        // The port stays open until its thread wakes, and a connection taken meanwhile would never be answered.
        stoppedAccepting.join();
        dropConnections();
        threads.shutdownNow();
    }

    private interface Io {
        void run() throws IOException;
    }

    private void background(Io work) {
        var unused = threads.submit(() -> {
            work.run();
            return null;
        });
    }

    /** One client's connection, and its own connection to the server. */
    public final class Link {
        private final Socket client;
        private volatile Socket server = new Socket();
        private final AtomicLong allowedBytes = new AtomicLong(Long.MAX_VALUE);

        private Link(Socket client) {
            this.client = client;
        }

        public void forward(String request) throws IOException {
            forward(request, URI.create(dsn).getPort());
        }

        /** To another port of the server's host, as a balancer does. */
        public void forward(String request, int port) throws IOException {
            if (server.getPort() != port) {
                Socket previous = server;
                Socket next = new Socket(URI.create(dsn).getHost(), port);
                next.setTcpNoDelay(true);
                server = next;
                previous.close();
                background(() -> passAnswers(next));
            }
            server.getOutputStream()
                    .write(request.replaceFirst("^POST http://[^/]*", "POST ").getBytes(ISO_8859_1));
        }

        /** Drops the connection after so many bytes of the answer. */
        public void forwardAndCut(String request, long bytes) throws IOException {
            allowedBytes.set(bytes);
            forward(request);
        }

        /** Answers CONNECT, always with this proxy's one server. */
        public void tunnel() throws IOException {
            send("HTTP/1.1 200 OK\r\n\r\n");
            forward("");
            client.getInputStream().transferTo(server.getOutputStream());
        }

        public void answer(int status, String headers) throws IOException {
            send("HTTP/1.1 " + status + " Status\r\n" + headers + "Content-Length: 4\r\n\r\ntext");
        }

        public void send(String bytes) throws IOException {
            client.getOutputStream().write(bytes.getBytes(ISO_8859_1));
        }

        public void drop() throws IOException {
            client.close();
        }

        public ExtendedSSLSession tls() {
            return (ExtendedSSLSession) ((SSLSocket) client).getSession();
        }

        private void serve() throws IOException {
            try (client) {
                client.setTcpNoDelay(true);
                InputStream in = client.getInputStream();
                StringBuilder head = new StringBuilder();
                for (int next = in.read(); next >= 0; next = in.read()) {
                    if (head.append((char) next).indexOf("\r\n\r\n", head.length() - 4) >= 0) {
                        Matcher length = LENGTH.matcher(head);
                        byte[] body = in.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0);
                        String request = head + new String(body, ISO_8859_1);
                        requests.add(request);
                        rule.apply(request, this);
                        head.setLength(0);
                    }
                }
            } finally {
                server.close();
            }
        }

        private void passAnswers(Socket from) throws IOException {
            try {
                OutputStream out = client.getOutputStream();
                byte[] buffer = new byte[16 << 10];
                for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
                    long allowed = allowedBytes.getAndAdd(-count);
                    out.write(buffer, 0, (int) Math.min(count, allowed));
                    if (count > allowed) {
                        return;
                    }
                }
            } finally {
                if (from.equals(server)) {
                    client.close();
                }
            }
        }
    }
}
