package io.clickhousex.http.exchange;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.core.Json;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;

/** A response of server-sent events, written by one thread. */
public final class EventStream {
    private final OutputStream out;

    public EventStream(HttpServletResponse response) throws IOException {
        response.setContentType("text/event-stream");
        response.setHeader("X-Accel-Buffering", "no");
        out = response.getOutputStream();
        out.flush();
    }

    public void message(Object message) throws IOException {
        begin("message");
        Json.streaming().writeValue(out, message);
        end();
    }

    public void event(String name, byte[] line) throws IOException {
        begin(name);
        out.write(line);
        end();
    }

    private void begin(String name) throws IOException {
        out.write(("event: " + name + "\ndata: ").getBytes(UTF_8));
    }

    private void end() throws IOException {
        out.write("\n\n".getBytes(UTF_8));
        out.flush();
    }

    /** A comment, which keeps proxies waiting and fails once the client has gone. */
    public void keepAlive() throws IOException {
        out.write(":\n\n".getBytes(UTF_8));
        out.flush();
    }
}
