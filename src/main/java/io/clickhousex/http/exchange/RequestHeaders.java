package io.clickhousex.http.exchange;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What is read from a request's headers. */
public final class RequestHeaders {
    private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+)");

    private RequestHeaders() {}

    /** Nothing for a header that is repeated. */
    public static Optional<String> single(String name, HttpServletRequest request) {
        List<String> values = Collections.list(request.getHeaders(name));
        return values.size() == 1 ? Optional.of(values.get(0)) : Optional.empty();
    }

    public static Optional<String> bearer(String name, HttpServletRequest request) {
        return single(name, request)
                .map(BEARER::matcher)
                .filter(Matcher::matches)
                .map(match -> match.group(1));
    }

    /** By lower-case name. The one that carries the token stays behind, so nothing can pass it on. */
    public static Map<String, List<String>> without(String credential, HttpServletRequest request) {
        Map<String, List<String>> headers = new HashMap<>();
        for (String name : Collections.list(request.getHeaderNames())) {
            if (!name.equalsIgnoreCase(credential)) {
                headers.put(name.toLowerCase(Locale.ROOT), List.copyOf(Collections.list(request.getHeaders(name))));
            }
        }
        return headers;
    }
}
