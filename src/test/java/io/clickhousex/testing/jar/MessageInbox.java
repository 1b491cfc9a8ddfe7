package io.clickhousex.testing.jar;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.clickhousex.core.DaemonThreads;
import io.clickhousex.core.Json;
import io.clickhousex.testing.Eventually;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;

/** The messages that a server has written and no test has taken. A line that is not UTF-8 JSON fails every wait. */
final class MessageInbox {
    private final ObjectMapper mapper = withLongStrings();
    private final List<JsonNode> messages = new ArrayList<>();
    private boolean ended;
    private IOException corruption;

    MessageInbox(InputStream stdout) {
        DaemonThreads.named("inbox").newThread(() -> read(stdout)).start();
    }

    synchronized JsonNode take(Predicate<JsonNode> wanted) {
        await(() -> messages.stream().anyMatch(wanted));
        JsonNode found = messages.stream().filter(wanted).findFirst().orElseThrow();
        messages.remove(found);
        return found;
    }

    synchronized List<JsonNode> drain() {
        List<JsonNode> all = List.copyOf(messages);
        messages.clear();
        return all;
    }

    synchronized void awaitEnd() {
        await(() -> ended);
    }

    private synchronized void await(BooleanSupplier condition) {
        long end = System.nanoTime() + Eventually.PATIENCE.toNanos();
        try {
            while (!condition.getAsBoolean() && !ended && end - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        if (corruption != null) {
            throw new AssertionError("Standard output held more than protocol messages", corruption);
        }
        if (!condition.getAsBoolean()) {
            throw new AssertionError((ended ? "The output ended" : "Nothing came") + ". Not taken: "
                    + StringUtils.abbreviate(messages.toString(), 1_000));
        }
    }

    private void read(InputStream stdout) {
        IOException fault = null;
        try (var lines = new BufferedReader(new InputStreamReader(stdout, UTF_8.newDecoder()))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                add(mapper.readValue(line, JsonNode.class));
            }
        } catch (IOException e) {
            fault = e;
        }
        synchronized (this) {
            corruption = fault;
            ended = true;
            notifyAll();
        }
    }

    /** A largest snapshot is one string, beyond Jackson's usual limit. */
    private static ObjectMapper withLongStrings() {
        ObjectMapper copy = Json.MAPPER.copy();
        copy.getFactory()
                .setStreamReadConstraints(StreamReadConstraints.builder()
                        .maxStringLength(Integer.MAX_VALUE)
                        .build());
        return copy;
    }

    private synchronized void add(JsonNode message) {
        messages.add(message);
        notifyAll();
    }
}
