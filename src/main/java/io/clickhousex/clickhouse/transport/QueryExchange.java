package io.clickhousex.clickhouse.transport;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.ClientConfigProperties;
import com.clickhouse.client.api.query.QueryResponse;
import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.data.ClickHouseFormat;
import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.config.dsn.TlsMode;
import io.clickhousex.core.ConnectionOverride;
import io.clickhousex.core.ProductInfo;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.hc.client5.http.impl.classic.CloseableHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.io.CloseMode;
import org.jspecify.annotations.Nullable;

/** One HTTP exchange, which another thread can break off at any moment. A watchdog does so at the deadline. */
public final class QueryExchange implements AutoCloseable {
    private static final long PROCESS_ID = UUID.randomUUID().getMostSignificantBits();

    /** Why it was broken off. */
    public enum Abort {
        DEADLINE,
        SILENCE,
        ENOUGH
    }

    /** It must be unique but need not be secret, and the secure generator is slow until it is compiled. */
    private final String id = ProductInfo.NAME + "-"
            + new UUID(PROCESS_ID, ThreadLocalRandom.current().nextLong());

    private final long started = System.nanoTime();
    private final AtomicReference<@Nullable Abort> abort = new AtomicReference<>();
    private final Client client;
    private final Dsn dsn;
    private final QueryRequest request;
    private final Deadline deadline;
    private @Nullable ScheduledFuture<?> watchdog;
    private volatile @Nullable CloseableHttpResponse response;
    private volatile @Nullable ResponseBody body;

    QueryExchange(Client client, Dsn dsn, QueryRequest request, Deadline deadline) {
        this.client = client;
        this.dsn = dsn;
        this.request = request;
        this.deadline = deadline;
    }

    /** Returns when the headers have arrived. Throws the driver's exceptions. */
    void send(ScheduledExecutorService timer) {
        watchdog = timer.scheduleWithFixedDelay(
                this::watch, Deadline.TICK_MILLIS, Deadline.TICK_MILLIS, TimeUnit.MILLISECONDS);
        QuerySettings settings = driverSettings();
        Optional<HttpEntity> form = request.statement().inputs().isEmpty()
                ? Optional.empty()
                : Optional.of(ExternalData.form(request, settings));
        QueryResponse answer = RequestAdditions.of(request.settings(), form)
                .during(() -> client.query(request.statement().text(), settings).join());
        response = DriverInternals.response(answer);
        body = new ResponseBody(answer.getInputStream(), header("X-ClickHouse-Exception-Tag"));
    }

    public String id() {
        return id;
    }

    public QueryRequest request() {
        return request;
    }

    boolean wasAnswered() {
        return response != null;
    }

    public ResponseBody body() {
        return Objects.requireNonNull(body);
    }

    /** Reads the answer to its end, and returns its size. */
    public long drain() throws IOException {
        return body().transferTo(OutputStream.nullOutputStream());
    }

    public boolean isTsv() {
        return header("X-ClickHouse-Format").orElse(QueryRequest.TSV).equals(QueryRequest.TSV);
    }

    boolean isFinished() {
        return body != null && body().isFinished();
    }

    public Optional<String> header(String name) {
        return Optional.ofNullable(response)
                .map(answer -> answer.getFirstHeader(name))
                .map(Header::getValue);
    }

    /** Whether only the closing of the connection ends the answer, so that a break looks the same. */
    public boolean hasNoEndMark() {
        return header("Transfer-Encoding").isEmpty() && header("Content-Length").isEmpty();
    }

    /** A figure such as {@code read_rows}, as it stood when the headers were sent. */
    public long summary(String key) {
        return NumberUtils.toLong(
                StringUtils.substringBetween(header("X-ClickHouse-Summary").orElse(""), '"' + key + "\":\"", "\""));
    }

    public Optional<Abort> aborted() {
        return Optional.ofNullable(abort.get());
    }

    /** Drops the connection, which fails the thread that waits on it. */
    public void abort(Abort reason) {
        abort.compareAndSet(null, reason);
        CloseableHttpResponse answer = response;
        if (answer == null) {
            client.cancelTransportRequest(id);
        } else {
            answer.close(CloseMode.IMMEDIATE);
        }
    }

    /** A connection that was read to its end has already gone back to the pool. */
    @Override
    public void close() {
        if (watchdog != null) {
            watchdog.cancel(false);
        }
        if (response != null) {
            response.close(CloseMode.IMMEDIATE);
        }
    }

    /** Aborts on every tick, since the first may come before the driver has a request to cancel. */
    private void watch() {
        long heard = body == null ? started : body().lastHeard();
        Optional<Duration> patience = dsn.options().sendReceiveTimeout();
        if (deadline.isOver()) {
            abort(Abort.DEADLINE);
        } else if (patience.isPresent()
                && System.nanoTime() - heard > patience.get().toNanos()) {
            abort(Abort.SILENCE);
        }
    }

    /** Takes a response apart. */
    @FunctionalInterface
    public interface Reader<T> {
        T read(QueryExchange exchange) throws IOException;
    }

    /** The request and the login in the driver's terms. */
    private QuerySettings driverSettings() {
        QuerySettings settings =
                new QuerySettings().setQueryId(id).setFormat(ClickHouseFormat.valueOf(request.format()));

        // As settings, because the driver would escape parameters a second time.
        request.statement().parameters().forEach((name, value) -> settings.serverSetting("param_" + name, value));
        if (!dsn.options().roles().isEmpty()) {
            settings.setDBRoles(dsn.options().roles());
        }
        // A quota may demand its key of every request, the first probe and a KILL among them.
        Optional.ofNullable(dsn.settings().get(ConnectionOverride.QUOTA_KEY))
                .ifPresent(key -> settings.serverSetting(ConnectionOverride.QUOTA_KEY, key));
        if (dsn.options().compress().orElse(false)) {
            settings.httpHeader("Accept-Encoding", "gzip");
        }
        settings.setOption(ClientConfigProperties.USER.getKey(), dsn.user());
        settings.setOption(ClientConfigProperties.PASSWORD.getKey(), dsn.password());
        // Basic authentication ends the user's name at its first colon.
        settings.setOption(
                ClientConfigProperties.HTTP_USE_BASIC_AUTH.getKey(), !dsn.user().contains(":"));
        settings.setOption(
                ClientConfigProperties.SSL_AUTH.getKey(),
                dsn.options().tlsMode().filter(TlsMode.MUTUAL::equals).isPresent());
        dsn.options().accessToken().ifPresent(token -> settings.httpHeader("Authorization", "Bearer " + token));
        return settings;
    }
}
