package io.clickhousex.http.signin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import com.nimbusds.oauth2.sdk.util.URLUtils;
import io.clickhousex.http.exchange.HttpRefusal;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;

/** Turns the servlet's messages into Nimbus's and back. Nimbus's own adapter sets no limit of time. */
final class ServletMessages {
    private static final int MAX_BODY = 32 << 10;
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    interface Parser<S, T> {
        T parse(S source) throws ParseException;
    }

    private ServletMessages() {}

    /** Nimbus meets some input, such as a broken escape or a JSON null, with an unchecked exception. */
    static <S, T> T parse(S source, Parser<S, T> parser) throws ParseException {
        try {
            return parser.parse(source);
        } catch (RuntimeException malformed) {
            throw new ParseException("A value is malformed.");
        }
    }

    static HTTPRequest read(HttpServletRequest request, URI endpoint) throws IOException {
        try {
            HTTPRequest message = new HTTPRequest(HTTPRequest.Method.valueOf(request.getMethod()), endpoint);
            // Browsers leave some characters bare that a URI must not hold.
            message.appendQueryParameters(URLUtils.parseParameters(request.getQueryString()));
            for (String name : Collections.list(request.getHeaderNames())) {
                message.setHeader(
                        name, Collections.list(request.getHeaders(name)).toArray(String[]::new));
            }
            message.setBody(body(request));
            return message;
        } catch (IllegalArgumentException e) {
            throw new HttpRefusal(400, "The query is not URL-encoded.");
        }
    }

    static void write(HTTPResponse message, HttpServletResponse response) throws IOException {
        response.setStatus(message.getStatusCode());
        message.getHeaderMap().forEach((name, values) -> response.setHeader(name, values.get(0)));
        if (message.getBody() != null) {
            response.getOutputStream().write(message.getBody().getBytes(UTF_8));
        }
    }

    private static String body(HttpServletRequest request) throws IOException {
        long end = System.nanoTime() + PATIENCE.toNanos();
        InputStream in = request.getInputStream();
        byte[] body = new byte[MAX_BODY + 1];
        int size = 0;
        for (int count = 0; count >= 0; count = in.read(body, size, body.length - size)) {
            size += count;
            if (size > MAX_BODY) {
                throw new HttpRefusal(413, "The body is over " + (MAX_BODY >> 10) + " KiB.");
            }
            if (System.nanoTime() - end > 0) {
                throw new HttpRefusal(408, "The body did not arrive in time. Send it again.");
            }
        }
        return new String(body, 0, size, UTF_8);
    }
}
