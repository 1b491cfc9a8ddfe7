package io.clickhousex.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.core.Json;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Whole responses. None is flushed, so a caller's place is free by the time that it has its answer. */
final class Replies {
    private Replies() {}

    static void text(HttpServletResponse response, int status, String text) throws IOException {
        send(response, status, "text/plain;charset=utf-8", text.getBytes(UTF_8));
    }

    static void json(HttpServletResponse response, int status, Object value) throws IOException {
        send(response, status, "application/json", Json.MAPPER.writeValueAsBytes(value));
    }

    private static void send(HttpServletResponse response, int status, String type, byte[] body) throws IOException {
        response.setStatus(status);
        response.setContentType(type);
        response.getOutputStream().write(body);
    }
}
