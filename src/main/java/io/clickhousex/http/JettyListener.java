package io.clickhousex.http;

import static io.clickhousex.config.setting.ServerSettings.HTTP_CLIENT_TIMEOUT;
import static io.clickhousex.config.setting.ServerSettings.HTTP_HOST;
import static io.clickhousex.config.setting.ServerSettings.HTTP_PORT;
import static io.clickhousex.config.setting.ServerSettings.HTTP_TLS_CERT;
import static io.clickhousex.config.setting.ServerSettings.HTTP_TLS_KEY;

import com.google.common.net.InetAddresses;
import io.clickhousex.clickhouse.tls.PemFile;
import io.clickhousex.config.Config;
import io.clickhousex.core.UserException;
import jakarta.servlet.http.HttpServlet;
import java.io.IOException;
import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.apache.hc.core5.ssl.SSLContextBuilder;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.ee11.servlet.ServletHolder;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** Jetty, on one address, with one servlet. */
final class JettyListener {
    /** A request holds a thread while it waits. These are enough for dozens of callers at their limit. */
    private static final int MAX_THREADS = 4_096;

    /** Some providers' tokens list every group of their user. */
    private static final int MAX_HEADER_BYTES = 32 << 10;

    private static final int BACKLOG = 1_024;
    private static final Duration LAST_WRITES = Duration.ofSeconds(1);

    private final Server jetty = new Server(new QueuedThreadPool(MAX_THREADS));
    private final ServerConnector connector;
    private final String url;

    JettyListener(Config config, InetAddress address, HttpServlet servlet) {
        Duration patience = Duration.ofSeconds(config.get(HTTP_CLIENT_TIMEOUT));
        ServletContextHandler context = new ServletContextHandler();
        context.addServlet(new ServletHolder(servlet), "/*");
        // Twice, since a connection may rest for that long before its next request begins.
        HeaderDeadline deadline = new HeaderDeadline(new GracefulHandler(context), patience.multipliedBy(2));
        jetty.setHandler(deadline);
        jetty.setErrorHandler(JettyListener::reportError);
        jetty.setStopTimeout(LAST_WRITES.toMillis());

        HttpConfiguration http = new HttpConfiguration();
        http.setSendServerVersion(false);
        http.setRequestHeaderSize(MAX_HEADER_BYTES);
        // Otherwise a token could be taken for an earlier one that differs in case.
        http.setHeaderCacheCaseSensitive(true);
        // HostOriginCheck checks the host, and health checks come by address.
        http.addCustomizer(new SecureRequestCustomizer(false));
        HttpConnectionFactory connections = new HttpConnectionFactory(http);
        connections.addEventListener(deadline);
        Optional<SslContextFactory.Server> tls = tls(config);
        connector = new ServerConnector(jetty, tls.orElse(null), connections);
        connector.setHost(address.getHostAddress());
        connector.setPort(config.get(HTTP_PORT));
        connector.setAcceptQueueSize(BACKLOG);
        connector.setIdleTimeout(patience.toMillis());
        connector.setShutdownIdleTimeout(100);
        jetty.addConnector(connector);
        start();
        url = (tls.isPresent() ? "https://" : "http://") + InetAddresses.toUriString(address) + ":"
                + connector.getLocalPort();
    }

    String url() {
        return url;
    }

    /** A refused connection is what a proxy can safely retry on another replica. */
    void stopAccepting() {
        connector.close();
    }

    void stop() {
        try {
            jetty.stop();
        } catch (Exception e) {
            System.err.println("Warning: some responses were cut short by the shutdown.");
        }
    }

    void join() throws InterruptedException {
        jetty.join();
    }

    private void start() {
        try {
            connector.open();
        } catch (IOException e) {
            throw new UserException(words -> "Cannot listen on port " + connector.getPort() + ": "
                    + Objects.requireNonNullElse(e.getCause(), e).getMessage() + ". Change " + HTTP_PORT.variable(words)
                    + " or " + HTTP_HOST.variable(words) + ".");
        }
        try {
            jetty.start();
        } catch (Exception e) {
            throw new IllegalStateException("Jetty did not start", e);
        }
    }

    private static Optional<SslContextFactory.Server> tls(Config config) {
        Optional<PemFile> key = config.get(HTTP_TLS_KEY).map(file -> PemFile.read(HTTP_TLS_KEY.variable(), file));
        Optional<PemFile> chain = config.get(HTTP_TLS_CERT).map(file -> PemFile.read(HTTP_TLS_CERT.variable(), file));
        if (chain.isEmpty() && key.isPresent()) {
            throw new UserException(
                    HTTP_TLS_KEY.variable() + " does nothing without " + HTTP_TLS_CERT.variable() + ". Set both.");
        }
        return chain.map(certificate -> {
            try {

                SslContextFactory.Server factory = new SslContextFactory.Server();
                factory.setSslContext(
                        certificate.presentIn(SSLContextBuilder.create(), key).build());
                return factory;
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException("This Java has no TLS", e);
            }
        });
    }

    /** Jetty's own page would quote the request and the exception. */
    private static boolean reportError(Request request, Response response, Callback callback) {
        if ("No Host".equals(request.getAttribute(ErrorHandler.ERROR_MESSAGE))) {
            response.setStatus(HttpStatus.MISDIRECTED_REQUEST_421);
        }
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, "text/plain");
        Content.Sink.write(response, true, HttpStatus.getMessage(response.getStatus()) + "\n", callback);
        return true;
    }
}
