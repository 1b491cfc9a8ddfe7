package io.clickhousex.clickhouse.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.clickhouse.client.api.query.QueryResponse;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hc.client5.http.classic.ExecChain;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.jspecify.annotations.Nullable;

/**
 * What we add to a request after the driver has made it.
 *
 * @param settings the end of the URL. The driver would encode and parse it three times, in a tenth of a small call's time
 * @param body for external data, which the driver cannot send
 */
record RequestAdditions(String settings, Optional<HttpEntity> body) {
    /** The driver sends a request on the thread that asks for it. */
    private static final ThreadLocal<@Nullable RequestAdditions> CURRENT = new ThreadLocal<>();

    static RequestAdditions of(Map<String, String> settings, Optional<HttpEntity> body) {
        StringBuilder url = new StringBuilder();
        settings.forEach((name, value) -> url.append('&')
                .append(URLEncoder.encode(name, UTF_8))
                .append('=')
                .append(URLEncoder.encode(value, UTF_8)));
        return new RequestAdditions(url.toString(), body);
    }

    QueryResponse during(Supplier<QueryResponse> send) {
        CURRENT.set(this);
        try {
            return send.get();
        } finally {
            CURRENT.remove();
        }
    }

    /** A step of every HTTP client that the driver is given. The URL already has a query, which holds the query's id. */
    static ClassicHttpResponse apply(ClassicHttpRequest request, ExecChain.Scope scope, ExecChain chain)
            throws IOException, HttpException {
        RequestAdditions additions = Objects.requireNonNull(CURRENT.get());
        // A request comes by again after a proxy has asked for its password.
        if (!request.getPath().endsWith(additions.settings)) {
            request.setPath(request.getPath() + additions.settings);
        }
        additions.body.ifPresent(body -> {
            request.removeHeaders("Content-Type");
            request.setEntity(body);
        });
        return chain.proceed(request, scope);
    }
}
