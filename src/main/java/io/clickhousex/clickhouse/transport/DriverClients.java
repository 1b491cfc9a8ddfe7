package io.clickhousex.clickhouse.transport;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.ClientFaultCause;
import com.clickhouse.client.api.enums.Protocol;
import io.clickhousex.clickhouse.tls.ClientTls;
import io.clickhousex.clickhouse.tls.SystemTrust;
import io.clickhousex.config.dsn.ConnectionOptions;
import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.core.ProductInfo;
import java.util.Optional;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.jspecify.annotations.Nullable;

/** A profile's two driver clients. They hold connections only: each request brings its own login and settings. */
public final class DriverClients implements AutoCloseable {
    private final Dsn dsn;
    private final Optional<ClientTls> tls;
    private final ConnectionPool kept;
    private final Client reader;
    private @Nullable Client writer;

    public DriverClients(Dsn dsn, SystemTrust trust) {
        this.dsn = dsn;
        tls = dsn.secure() ? Optional.of(ClientTls.of(dsn.options(), trust)) : Optional.empty();
        kept = new ConnectionPool(dsn.options(), tls);
        reader = driver(kept.httpClient(true), dsn.secure());
    }

    private DriverClients(Dsn dsn, String answer) {
        this.dsn = dsn;
        tls = Optional.empty();
        kept = new ConnectionPool(dsn.options(), tls);
        reader = driver(kept.answering(answer), false);
    }

    /** Clients whose reads all get this answer from memory. */
    public static DriverClients answering(Dsn dsn, String answer) {
        return new DriverClients(dsn, answer);
    }

    Client reader() {
        return reader;
    }

    /** A write cannot be tried again, so it never risks a kept connection that the server has dropped. */
    synchronized Client writer() {
        if (writer == null) {
            writer = driver(new ConnectionPool(dsn.options(), tls).httpClient(false), dsn.secure());
        }
        return writer;
    }

    /** Where one kept connection was stale, as after a restart of the server, the others are too. */
    public void dropIdle() {
        kept.dropIdle();
    }

    private Client driver(CloseableHttpClient http, boolean secure) {
        ConnectionOptions options = dsn.options();
        String host = dsn.address().substring(0, dsn.address().lastIndexOf(':'));
        String product = ProductInfo.NAME + "/" + ProductInfo.VERSION;
        Client.Builder builder = new Client.Builder()
                .addEndpoint(
                        Protocol.HTTP,
                        host,
                        dsn.port(),
                        secure,
                        options.proxyPath().orElse(""))
                .setUsername(dsn.user())
                .setPassword("")
                // The driver sends the database as a header, which loses non-ASCII names.
                .setDefaultDatabase("")
                .setClientName(
                        options.clientName().map(name -> name + " " + product).orElse(product))
                .setMaxRetries(0)
                .retryOnFailures(ClientFaultCause.None)
                // The driver's own compression loses an error that follows rows.
                .compressServerResponse(false)
                .disableNativeCompression(true);
        // Spares the driver from loading a trust store that is never used.
        if (tls.isPresent()) {
            builder.setSSLContext(tls.get().context());
        }
        Client driver = builder.build();
        DriverInternals.replaceHttpClient(driver, http);
        return driver;
    }

    @Override
    public synchronized void close() {
        reader.close();
        if (writer != null) {
            writer.close();
        }
    }
}
