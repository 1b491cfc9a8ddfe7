package io.clickhousex.http.exchange;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;

/** A request that is turned away with an HTTP status. The text gives the cause, then the mend. */
public final class HttpRefusal extends RuntimeException {
    private final int status;
    private final Map<String, String> headers;

    public HttpRefusal(int status, String text) {
        this(status, text, Map.of());
    }

    public HttpRefusal(int status, String text, Map<String, String> headers) {
        super(text, null, false, false);
        this.status = status;
        this.headers = headers;
    }

    public static HttpRefusal forNow(int status, String text) {
        return new HttpRefusal(status, text, Map.of("Retry-After", "1"));
    }

    public static HttpRefusal onlyMethod(String allowed) {
        return new HttpRefusal(405, "Use " + allowed + " here.", Map.of("Allow", allowed));
    }

    public boolean isForNow() {
        return headers.containsKey("Retry-After");
    }

    public void send(HttpServletResponse response) throws IOException {
        headers.forEach(response::setHeader);
        HttpReplies.text(response, status, getMessage() + "\n");
    }
}
