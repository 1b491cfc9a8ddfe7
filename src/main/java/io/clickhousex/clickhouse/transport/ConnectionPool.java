package io.clickhousex.clickhouse.transport;

import io.clickhousex.clickhouse.tls.ClientTls;
import io.clickhousex.config.dsn.ConnectionOptions;
import io.clickhousex.config.dsn.HttpProxy;
import java.time.Duration;
import java.util.Optional;
import org.apache.hc.client5.http.auth.AuthScope;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.TlsConfig;
import org.apache.hc.client5.http.impl.ChainElement;
import org.apache.hc.client5.http.impl.auth.BasicCredentialsProvider;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.impl.io.ManagedHttpClientConnectionFactory;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManager;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.io.SocketConfig;
import org.apache.hc.core5.http.io.support.ClassicResponseBuilder;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

/** A pool of connections, and an HTTP client on it that sends each request once and to one place. */
final class ConnectionPool {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final Timeout LONGEST_HANDSHAKE = Timeout.ofMinutes(10);

    /** With {@code send_progress_in_http_headers}, a query sends ten headers a second until its first row. */
    private static final int MAX_HEADERS = 100_000;

    private final ConnectionOptions options;
    private final PoolingHttpClientConnectionManager pool;

    /** No socket timeout is set, as {@link QueryExchange} watches the time. The gateway's queue bounds the pool. */
    ConnectionPool(ConnectionOptions options, Optional<ClientTls> tls) {
        this.options = options;
        Timeout connect = Timeout.of(options.connectTimeout().orElse(CONNECT_TIMEOUT));
        // A service that is waking may hold the handshake, so only the call's deadline ends it, unless the DSN says
        // otherwise.
        Timeout handshake = options.connectTimeout().map(Timeout::of).orElse(LONGEST_HANDSHAKE);
        pool = PoolingHttpClientConnectionManagerBuilder.create()
                // Without a strategy, the builder would set up TLS even for a plain connection.
                .setTlsSocketStrategy((socket, host, port, attachment, call) ->
                        tls.orElseThrow().strategy().upgrade(socket, host, port, attachment, call))
                .setConnectionFactory(ManagedHttpClientConnectionFactory.builder()
                        .http1Config(Http1Config.custom()
                                .setMaxHeaderCount(MAX_HEADERS)
                                .build())
                        .build())
                .setMaxConnTotal(Integer.MAX_VALUE)
                .setMaxConnPerRoute(Integer.MAX_VALUE)
                .setDefaultSocketConfig(SocketConfig.custom()
                        .setSoTimeout(Timeout.DISABLED)
                        .setSoKeepAlive(true)
                        .build())
                .setDefaultConnectionConfig(
                        ConnectionConfig.custom().setConnectTimeout(connect).build())
                .setDefaultTlsConfig(
                        TlsConfig.custom().setHandshakeTimeout(handshake).build())
                .build();
    }

    CloseableHttpClient httpClient(boolean keepAlive) {
        HttpClientBuilder builder = HttpClientBuilder.create()
                .setConnectionManager(pool)
                .addExecInterceptorAfter(ChainElement.PROTOCOL.name(), "additions", RequestAdditions::apply)
                .addResponseInterceptorLast(new ErrorPrefixFixer())
                .disableAutomaticRetries()
                .disableRedirectHandling()
                .disableCookieManagement()
                .disableContentCompression()
                // Otherwise a connection with a client certificate is never used again.
                .disableConnectionState();
        if (!keepAlive) {
            builder.setConnectionReuseStrategy((request, response, context) -> false);
        }
        options.proxy().ifPresent(proxy -> route(builder, proxy));
        return builder.build();
    }

    /** The answer comes from the last step before a connection would be opened. */
    CloseableHttpClient answering(String body) {
        return HttpClientBuilder.create()
                .setConnectionManager(pool)
                .addResponseInterceptorLast(new ErrorPrefixFixer())
                .disableCookieManagement()
                .disableContentCompression()
                .addExecInterceptorBefore(
                        ChainElement.CONNECT.name(),
                        "answer",
                        (request, scope, chain) -> ClassicResponseBuilder.create(200)
                                .addHeader("X-ClickHouse-Summary", "{}")
                                .setEntity(body)
                                .build())
                .build();
    }

    void dropIdle() {
        pool.closeIdle(TimeValue.ZERO_MILLISECONDS);
    }

    private static void route(HttpClientBuilder builder, HttpProxy proxy) {
        HttpHost host = new HttpHost(proxy.host(), proxy.port());
        BasicCredentialsProvider credentials = new BasicCredentialsProvider();
        char[] password = proxy.password().orElse("").toCharArray();
        proxy.user()
                .ifPresent(user -> credentials.setCredentials(
                        new AuthScope(host), new UsernamePasswordCredentials(user, password)));
        builder.setProxy(host).setDefaultCredentialsProvider(credentials);
    }
}
