package io.clickhousex.http.routes;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.http.auth.HttpAuthenticator;
import io.clickhousex.http.exchange.AuthenticatedRequest;
import io.clickhousex.http.exchange.HttpRefusal;
import io.clickhousex.http.exchange.HttpReplies;
import io.clickhousex.mcp.MessageParser;
import io.clickhousex.mcp.ProtocolRejection;
import io.clickhousex.mcp.RpcMessages;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.Toolbox;
import io.modelcontextprotocol.spec.McpSchema;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/** Reads a POST's messages, within limits of size, time and memory, and denies what their sender may not ask. */
public final class MessageReader {
    /** A body may grow to this without asking, so that large ones never hold up ordinary calls. */
    private static final int FREE_BYTES = 64 << 10;

    private static final Pattern JSON = Pattern.compile("(?i)application/json\\s*(;.*)?");

    private final MessageParser parser = new MessageParser();
    private final Semaphore largeBytes = new Semaphore(parser.maxBytes() * 2);
    private final Toolbox toolbox;
    private final HttpAuthenticator authenticator;
    private final Duration patience;

    interface Handler {
        /** The memory of the body stays booked until this returns. */
        void handle(JsonNode body) throws IOException, ServletException;
    }

    public MessageReader(Toolbox toolbox, HttpAuthenticator authenticator, Duration patience) {
        this.toolbox = toolbox;
        this.authenticator = authenticator;
        this.patience = patience;
    }

    void read(AuthenticatedRequest exchange, Handler handler) throws IOException, ServletException {
        exchange.require("POST");
        HttpServletRequest request = exchange.request();
        if (!JSON.matcher(String.valueOf(request.getContentType())).matches()) {
            throw new HttpRefusal(415, "Send Content-Type: application/json.");
        }
        checkSize(request.getContentLengthLong());
        AtomicInteger booked = new AtomicInteger();
        try {
            JsonNode body = parser.parse(bytes(request, booked));
            if (!exchange.requester().mayWrite()
                    && RpcMessages.in(body).stream().anyMatch(this::writes)) {
                throw authenticator.writeDenied(request, exchange.origin());
            }
            Optional<String> objection = RpcMessages.in(body).stream()
                    .filter(RpcMessages::isRequest)
                    .flatMap(message -> toolbox.objection(RpcMessages.method(message), exchange.requester()).stream())
                    .findFirst();
            if (objection.isPresent()) {
                HttpReplies.json(
                        exchange.response(),
                        403,
                        RpcMessages.error(body.get("id"), McpSchema.ErrorCodes.INTERNAL_ERROR, objection.get()));
            } else {
                handler.handle(body);
            }
        } catch (ProtocolRejection rejection) {
            HttpReplies.json(exchange.response(), 400, RpcMessages.error(null, rejection.code(), rejection.reason()));
        } finally {
            largeBytes.release(booked.get());
        }
    }

    private byte[] bytes(HttpServletRequest request, AtomicInteger booked) {
        long end = System.nanoTime() + patience.toNanos();
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        byte[] piece = new byte[8_192];
        try {
            InputStream in = request.getInputStream();
            for (int count = in.read(piece); count >= 0; count = in.read(piece)) {
                checkSize((long) body.size() + count);
                if (System.nanoTime() - end > 0) {
                    throw tooSlow();
                }
                if (body.size() > FREE_BYTES) {
                    if (!largeBytes.tryAcquire(count)) {
                        throw HttpRefusal.forNow(429, "The server holds too many large requests. Retry.");
                    }
                    booked.addAndGet(count);
                }
                body.write(piece, 0, count);
            }
        } catch (IOException silentOrGone) {
            throw tooSlow();
        }
        return body.toByteArray();
    }

    private void checkSize(long bytes) {
        if (bytes > parser.maxBytes()) {
            throw new HttpRefusal(
                    413,
                    "The body is over this server's limit of " + (parser.maxBytes() >> 10)
                            + " KiB. Send less at a time.");
        }
    }

    private boolean writes(JsonNode message) {
        return RpcMessages.method(message).equals(McpSchema.METHOD_TOOLS_CALL)
                && toolbox.find(message.path("params").path("name").asText())
                        .filter(tool -> tool.effect() == Tool.Effect.WRITES)
                        .isPresent();
    }

    private static HttpRefusal tooSlow() {
        return new HttpRefusal(408, "The body did not arrive in time. Send it again.", Map.of("Connection", "close"));
    }
}
