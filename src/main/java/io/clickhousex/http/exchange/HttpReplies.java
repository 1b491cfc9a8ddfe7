package io.clickhousex.http.exchange;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.core.Json;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;

/** Whole responses. None is flushed, so a caller's place is free by the time that it has its answer. */
public final class HttpReplies {
    private HttpReplies() {}

    public static void text(HttpServletResponse response, int status, String text) throws IOException {
        body(response, status, "text/plain;charset=utf-8").write(text.getBytes(UTF_8));
    }

    public static void json(HttpServletResponse response, int status, Object value) throws IOException {
        Json.streaming().writeValue(body(response, status, "application/json"), value);
    }

    private static OutputStream body(HttpServletResponse response, int status, String type) throws IOException {
        response.setStatus(status);
        response.setContentType(type);
        return response.getOutputStream();
    }
}
