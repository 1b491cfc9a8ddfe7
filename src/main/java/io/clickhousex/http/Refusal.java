package io.clickhousex.http;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;

/** A request that is turned away with an HTTP status. The text gives the cause, then the mend. */
final class Refusal extends RuntimeException {
    private final int status;
    private final Map<String, String> headers;

    Refusal(int status, String text) {
        this(status, text, Map.of());
    }

    Refusal(int status, String text, Map<String, String> headers) {
        super(text, null, false, false);
        this.status = status;
        this.headers = headers;
    }

    static Refusal forNow(int status, String text) {
        return new Refusal(status, text, Map.of("Retry-After", "1"));
    }

    static Refusal onlyMethod(String allowed) {
        return new Refusal(405, "Use " + allowed + " here.", Map.of("Allow", allowed));
    }

    void send(HttpServletResponse response) throws IOException {
        headers.forEach(response::setHeader);
        Replies.text(response, status, getMessage() + "\n");
    }
}
