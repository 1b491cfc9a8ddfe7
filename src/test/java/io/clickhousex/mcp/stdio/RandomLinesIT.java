package io.clickhousex.mcp.stdio;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.clickhousex.mcp.JarLaunches;
import io.clickhousex.testing.RunSize;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.RawHost;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;

class RandomLinesIT {
    private static final List<String> METHODS = List.of(
            "initialize",
            "ping",
            "server/discover",
            "tools/list",
            "tools/call",
            "tools/call",
            "tools/call",
            "resources/list",
            "resources/read",
            "resources/templates/list",
            "resources/subscribe",
            "prompts/list",
            "logging/setLevel",
            "completion/complete",
            "subscriptions/listen",
            "notifications/initialized");
    private static final List<String> PLACES = List.of(
            "/jsonrpc",
            "/method",
            "/params",
            "/result",
            "/error",
            "/params/name",
            "/params/uri",
            "/params/cursor",
            "/params/level",
            "/params/arguments",
            "/params/arguments/sql",
            "/params/arguments/parameters",
            "/params/arguments/profile",
            "/params/arguments/snapshot",
            "/params/_meta",
            "/params/_meta/progressToken",
            "/params/capabilities",
            "/params/clientInfo",
            "/params/requestState",
            "/params/inputResponses");
    private static final List<String> VALUES = List.of(
            "null",
            "true",
            "-1",
            "1.5",
            "1e400",
            "10e2147483647",
            "9".repeat(998) + "e9",
            "\"\"",
            "\"x\"",
            "\"\\u0000\\ud800\"",
            "\"chx://snapshots/../x\"",
            "[]",
            "[null]",
            "{}",
            "{\"\":{\"a\":null}}",
            "[".repeat(190) + "]".repeat(190),
            "[".repeat(996) + "]".repeat(996));

    private static final Pattern NUMERIC_ID = Pattern.compile("\"id\":\\d");

    private final Random random = new Random(RunSize.seed(20_260_728));

    @Test
    void everyRequestIsAnsweredOnceAmongRandomLines() {
        try (RawHost host = RawHost.start(JarLaunches.admin())) {
            List<JsonNode> requests = new ArrayList<>();
            for (int line = 0; line < RunSize.count(500, 10_000); line++) {
                if (random.nextInt(3) == 0) {
                    byte[] damaged = damaged(request(host).put("id", "damaged"));
                    // Only the requests that are counted may have a number as their id, and damage can make one.
                    if (!NUMERIC_ID.matcher(new String(damaged, UTF_8)).find()) {
                        host.sendBytes(ArrayUtils.add(damaged, (byte) '\n'));
                    }
                } else {
                    ObjectNode request = misshapen(request(host));
                    requests.add(request);
                    host.send(request);
                }
            }
            for (JsonNode request : requests) {
                JsonNode reply = assertDoesNotThrow(() -> host.reply(request.path("id")), request::toString);
                assertThat(reply.has("result")).as("%s", reply).isNotEqualTo(reply.has("error"));
                assertThat(reply.at("/error/code").asInt())
                        .as("%s to %s", reply, request)
                        .isNotEqualTo(-32603);
            }
            assertThat(host.endInput()).isZero();
            assertThat(host.drain()).noneMatch(message -> message.path("id").isNumber());
            assertThat(host.stderr()).doesNotContain("\tat ");
        }
    }

    private ObjectNode request(RawHost host) {
        return host.request(
                pick(List.of(Generation.values())),
                pick(METHODS),
                Map.of(
                        "name",
                        "run_query",
                        "arguments",
                        Map.of("sql", "SELECT 1"),
                        "uri",
                        "chx://profiles",
                        "protocolVersion",
                        RawHost.CLASSIC_REVISION));
    }

    /** Still JSON and still with its id, but with a value of any type in some place. */
    private ObjectNode misshapen(ObjectNode request) {
        String place = pick(PLACES);
        int last = place.lastIndexOf('/');
        ObjectNode parent = last == 0 ? request : request.withObject(place.substring(0, last));
        parent.putRawValue(place.substring(last + 1), new RawValue(pick(VALUES)));
        return request;
    }

    private byte[] damaged(ObjectNode request) {
        byte[] bytes = request.toString().getBytes(UTF_8);
        switch (random.nextInt(3)) {
            case 0 -> random.nextBytes(bytes);
            case 1 -> bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            default -> bytes = Arrays.copyOf(bytes, random.nextInt(bytes.length));
        }
        return bytes;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
