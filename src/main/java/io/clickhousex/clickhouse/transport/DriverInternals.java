package io.clickhousex.clickhouse.transport;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.internal.HttpAPIClientHelper;
import com.clickhouse.client.api.internal.WorkloadIdentitySupport;
import com.clickhouse.client.api.observability.SpanRecorder;
import com.clickhouse.client.api.query.QueryResponse;
import com.clickhouse.client.api.transport.internal.TransportResponse;
import java.lang.reflect.Field;
import java.util.Map;
import net.jpountz.lz4.LZ4Factory;
import org.apache.commons.lang3.function.Failable;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.CloseableHttpResponse;

/** The things that the driver offers no way to do. Every query passes through them, so any test shows a change. */
final class DriverInternals {
    private static final Field TRANSPORT_RESPONSE = Failable.get(() -> field(QueryResponse.class, "transportResponse"));

    private DriverInternals() {}

    /**
     * The driver's own HTTP client follows redirects and may repeat a request. It cannot verify an SNI name, and it
     * sends a proxy's password through the tunnel to the server. The field that holds it is final, and
     * Java 26 objects to a write to such a field, so the helper around it is replaced.
     */
    static void replaceHttpClient(Client driver, CloseableHttpClient http) {
        try {
            Field slot = field(Client.class, "httpClientHelper");
            ((HttpAPIClientHelper) slot.get(driver)).close();
            slot.set(driver, helper(driver, http));
        } catch (ReflectiveOperationException e) {
            throw unsupported(e);
        }
    }

    @SuppressWarnings("unchecked")
    private static HttpAPIClientHelper helper(Client driver, CloseableHttpClient http)
            throws ReflectiveOperationException {
        return new HttpAPIClientHelper(
                (Map<String, Object>) field(Client.class, "configuration").get(driver),
                field(Client.class, "metricsRegistry").get(driver),
                false,
                (LZ4Factory) field(Client.class, "lz4Factory").get(driver),
                (SpanRecorder) field(Client.class, "spanRecorder").get(driver),
                (WorkloadIdentitySupport)
                        field(Client.class, "workloadIdentitySupport").get(driver)) {
            @Override
            public CloseableHttpClient createHttpClient(boolean initSslContext, Map<String, Object> configuration) {
                return http;
            }
        };
    }

    /** The driver hides the exception tag, and its own {@code close} reads a response to the end. */
    static CloseableHttpResponse response(QueryResponse answer) {
        try {
            return ((TransportResponse) TRANSPORT_RESPONSE.get(answer)).getDelegate();
        } catch (ReflectiveOperationException e) {
            throw unsupported(e);
        }
    }

    private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    private static LinkageError unsupported(ReflectiveOperationException cause) {
        return new LinkageError("This version of the ClickHouse driver is not supported", cause);
    }
}
