package io.clickhousex.clickhouse;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.ClientFaultCause;
import com.clickhouse.client.api.ConnectionReuseStrategy;
import com.clickhouse.client.api.enums.Protocol;
import io.clickhousex.config.ConnectionOptions;
import io.clickhousex.config.Dsn;
import io.clickhousex.core.Product;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A profile's two driver clients. They hold connections only: each request brings its own login and settings. */
final class Clients implements AutoCloseable {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

    private final Dsn dsn;
    private final Client reader;
    private final AtomicInteger inUse = new AtomicInteger();
    private final AtomicInteger mostInUse = new AtomicInteger();
    private @Nullable Client writer;

    Clients(Dsn dsn) {
        this.dsn = dsn;
        reader = builder().build();
    }

    Client reader() {
        return reader;
    }

    /** A write cannot be tried again, so it never risks a kept connection that the server has dropped. */
    synchronized Client writer() {
        if (writer == null) {
            writer = builder().httpHeader("Connection", "close").build();
        }
        return writer;
    }

    void taken() {
        mostInUse.accumulateAndGet(inUse.incrementAndGet(), Math::max);
    }

    void returned() {
        inUse.decrementAndGet();
    }

    /** After a restart of the server, this many connections may be stale. */
    int mostConnections() {
        return mostInUse.get();
    }

    /**
     * No socket timeout is set: with one, the HTTP library sends a request again after a 503, writes included.
     * {@link Transfer} watches the time instead.
     */
    private Client.Builder builder() {
        ConnectionOptions options = dsn.options();
        String host = dsn.address().substring(0, dsn.address().lastIndexOf(':'));
        String product = Product.NAME + "/" + Product.VERSION;
        return new Client.Builder()
                .addEndpoint(
                        Protocol.HTTP,
                        host,
                        dsn.port(),
                        dsn.secure(),
                        options.proxyPath().orElse(""))
                .setUsername(dsn.user())
                .setPassword("")
                // The driver sends the database as a header, which loses non-ASCII names.
                .setDefaultDatabase("")
                .setClientName(
                        options.clientName().map(name -> name + " " + product).orElse(product))
                .setConnectTimeout(
                        options.connectTimeout().orElse(CONNECT_TIMEOUT).toMillis())
                .setMaxRetries(0)
                .retryOnFailures(ClientFaultCause.None)
                // The driver's own compression loses an error that follows rows.
                .compressServerResponse(false)
                .disableNativeCompression(true)
                .setMaxConnections(Integer.MAX_VALUE)
                .setConnectionReuseStrategy(ConnectionReuseStrategy.LIFO)
                .setSocketTcpNodelay(true)
                .setClientNetworkBufferSize(16 << 10);
    }

    @Override
    public synchronized void close() {
        reader.close();
        if (writer != null) {
            writer.close();
        }
    }
}
