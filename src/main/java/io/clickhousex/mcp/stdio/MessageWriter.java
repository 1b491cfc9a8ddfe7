package io.clickhousex.mcp.stdio;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Uninterruptibles;
import io.clickhousex.core.DaemonThreads;
import io.clickhousex.core.Json;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The one writer of protocol messages. It streams each on a thread of its own, so no message is copied whole. */
final class MessageWriter implements ReplyTarget {
    private final ExecutorService thread = Executors.newSingleThreadExecutor(DaemonThreads.named("stdout"));
    private final Writer out;
    private final Runnable whenUnableToReply;

    MessageWriter(OutputStream out, Runnable whenUnableToReply) {
        this.out = new OutputStreamWriter(new BufferedOutputStream(out, 64 * 1024), UTF_8);
        this.whenUnableToReply = whenUnableToReply;
    }

    static ObjectNode error(Optional<Object> id, int code, String message) {
        ObjectNode response = response(id);
        response.putObject("error").put("code", code).put("message", message);
        return response;
    }

    static ObjectNode emptyResult(Object id) {
        ObjectNode response = response(Optional.of(id));
        response.putObject("result");
        return response;
    }

    @Override
    public void reply(Object message, Runnable afterWriting) {
        thread.execute(() -> {
            try {
                write(message);
            } catch (IOException | RuntimeException | Error e) {
                whenUnableToReply.run();
            } finally {
                afterWriting.run();
            }
        });
    }

    @Override
    public void noReply() {}

    /** Returns once all that was given so far has been written, or the time is up. */
    void awaitWritten(Duration patience) {
        CountDownLatch written = new CountDownLatch(1);
        thread.execute(written::countDown);
        var unused = Uninterruptibles.awaitUninterruptibly(written, patience);
    }

    private void write(Object message) throws IOException {
        try {
            Json.streaming().writeValue(out, message);
        } catch (OutOfMemoryError anotherThreadFilledTheHeap) {
            out.write('\n');
            Json.streaming().writeValue(out, message);
        }
        out.write('\n');
        out.flush();
    }

    private static ObjectNode response(Optional<Object> id) {
        return Json.MAPPER.createObjectNode().put("jsonrpc", "2.0").putPOJO("id", id.orElse(null));
    }
}
