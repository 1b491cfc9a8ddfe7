package io.clickhousex.clickhouse;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.internal.HttpAPIClientHelper;
import com.clickhouse.client.api.query.QueryResponse;
import com.clickhouse.client.api.transport.internal.TransportResponse;
import java.lang.reflect.Field;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.CloseableHttpResponse;
import org.apache.hc.core5.io.CloseMode;

/** The two things that the driver offers no way to do. Every query passes through both, so any test shows a change. */
final class DriverInternals {
    private DriverInternals() {}

    /**
     * The driver's own HTTP client follows redirects and may repeat a request. It cannot verify an SNI name, and it
     * sends a proxy's password through the tunnel to the server.
     */
    static void replaceHttpClient(Client driver, CloseableHttpClient http) {
        try {
            Object helper = field(Client.class, "httpClientHelper").get(driver);
            Field slot = field(HttpAPIClientHelper.class, "httpClient");
            ((CloseableHttpClient) slot.get(helper)).close(CloseMode.IMMEDIATE);
            slot.set(helper, http);
        } catch (ReflectiveOperationException e) {
            throw unsupported(e);
        }
    }

    /** The driver hides the exception tag, and its own {@code close} reads a response to the end. */
    static CloseableHttpResponse response(QueryResponse answer) {
        try {
            return ((TransportResponse)
                            field(QueryResponse.class, "transportResponse").get(answer))
                    .getDelegate();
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
