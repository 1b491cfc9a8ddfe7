package io.clickhousex.mcp.stdio;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clickhousex.core.Json;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;

/** The one writer of protocol messages. */
final class Outbox implements Destination {
    private final OutputStream out;

    Outbox(OutputStream out) {
        this.out = new BufferedOutputStream(out, 64 * 1024);
    }

    static byte[] error(Optional<Object> id, int code, String message) {
        ObjectNode response = response(id);
        response.putObject("error").put("code", code).put("message", message);
        return Json.write(response).getBytes(UTF_8);
    }

    static byte[] emptyResult(Object id) {
        ObjectNode response = response(Optional.of(id));
        response.putObject("result");
        return Json.write(response).getBytes(UTF_8);
    }

    @Override
    public synchronized void reply(byte[] message) {
        try {
            out.write(message);
            out.write('\n');
            out.flush();
        } catch (IOException hostGone) {
            // The end of input follows, and stops the calls in flight.
        }
    }

    @Override
    public void noReply() {}

    private static ObjectNode response(Optional<Object> id) {
        return Json.MAPPER.createObjectNode().put("jsonrpc", "2.0").putPOJO("id", id.orElse(null));
    }
}
