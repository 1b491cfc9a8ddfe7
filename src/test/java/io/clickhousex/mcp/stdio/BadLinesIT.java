package io.clickhousex.mcp.stdio;

import static io.clickhousex.testing.jar.Generation.CLASSIC;
import static io.clickhousex.testing.jar.Generation.MODERN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.clickhousex.core.Json;
import io.clickhousex.mcp.JarLaunches;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.RawHost;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class BadLinesIT {
    private static final int PARSE_ERROR = -32700;
    private static final int INVALID_REQUEST = -32600;
    private static final int METHOD_NOT_FOUND = -32601;
    private static final int INVALID_PARAMS = -32602;
    private static final JsonNode NO_ID = Json.tree("null");

    private static RawHost host;

    @BeforeAll
    static void start() {
        host = RawHost.start(JarLaunches.admin());
    }

    @AfterAll
    static void stop() {
        host.close();
    }

    @AfterEach
    void bothGenerationsStillAnswerAndNothingElseWasSent() {
        for (Generation generation : Generation.values()) {
            assertThat(host.ask(list(generation)).at("/result/tools")).isNotEmpty();
        }
        assertThat(host.drain()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " \t\r",
                "\uFEFF",
                "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/unheard-of\"}",
                "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\"}",
                "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":404}}",
                "{\"jsonrpc\":\"2.0\",\"id\":404,\"result\":{}}",
                "{\"jsonrpc\":\"2.0\",\"id\":null,\"error\":7}",
                "[{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}]"
            })
    void aLineThatNeedsNoReplyGetsNone(String line) {
        host.sendLine(line);
        assertThat(host.ask(host.request(CLASSIC, "ping", Map.of())).has("result"))
                .isTrue();
        assertThat(host.drain()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"hello", "{", "{} {}", "Content-Length: 52", "\0\0\0{", "{\"id\":1,\"result\":{"})
    void malformedJsonIsAParseError(String line) {
        host.sendLine(line);
        assertThat(code(NO_ID)).isEqualTo(PARSE_ERROR);
    }

    @ParameterizedTest
    @ValueSource(strings = {"7", "null", "\"text\"", "{}", "[]", "{\"jsonrpc\":\"2.0\",\"method\":7}"})
    void otherJsonIsAnInvalidRequest(String line) {
        host.sendLine(line);
        assertThat(code(NO_ID)).isEqualTo(INVALID_REQUEST);
    }

    @Test
    void aCutLineIsAnsweredUnderItsId() {
        host.sendLine("{\"jsonrpc\":\"2.0\",\"id\":41,\"method\":\"tools/ca");
        assertThat(code(Json.tree("41"))).isEqualTo(PARSE_ERROR);
    }

    /** Latin-1, an overlong quote, and an encoded surrogate. */
    @ParameterizedTest
    @ValueSource(strings = {"\u00E9", "\u00C0\u00A7", "\u00ED\u00A0\u0080"})
    void bytesThatAreNotUtf8AreRefusedUnderTheRequestsId(String bytes) {
        ObjectNode request = host.toolCall(CLASSIC, "run_query", Map.of("sql", "SELECT '" + bytes + "'"));
        host.sendBytes((request + "\n").getBytes(ISO_8859_1));
        assertThat(host.reply(request.path("id")).at("/error/message").asText()).contains("UTF-8");
    }

    @ParameterizedTest
    @EnumSource
    void byteOrderMarksAndCarriageReturnsAreIgnored(Generation generation) {
        ObjectNode request = list(generation);
        host.sendLine("\uFEFF" + request.toString().replace(",", ",\r") + "\r");
        assertThat(host.reply(request.path("id")).at("/result/tools")).isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "-1", "9223372036854775807", "\"\"", "\" \"", "\"7\"", "\"é\\n😀\""})
    void anyStringOrIntegerIsAnId(String id) {
        for (Generation generation : Generation.values()) {
            assertThat(host.ask(list(generation).set("id", Json.tree(id))).at("/result/tools"))
                    .isNotEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "1.5", "true", "{}", "[1]", "9223372036854775808", "\"\\ud800\""})
    void anIdOfAnotherTypeIsRefused(String id) {
        for (Generation generation : Generation.values()) {
            host.send(list(generation).putRawValue("id", new RawValue(id)));
            assertThat(code(NO_ID)).isEqualTo(INVALID_REQUEST);
        }
    }

    @Test
    void anIdInUseIsRefusedAndItsFirstCallGoesOn() {
        ObjectNode slow = host.toolCall(CLASSIC, "run_query", Map.of("sql", "SELECT sleep(0.5)"));
        host.sendLine(slow + "\n" + list(MODERN).set("id", slow.path("id")));
        assertThat(code(slow.path("id"))).isEqualTo(INVALID_REQUEST);
        assertThat(host.reply(slow.path("id"))
                        .at("/result/structuredContent/row_count")
                        .asInt())
                .isOne();
    }

    @ParameterizedTest
    @EnumSource
    void wrongMethodsAndParametersGetTheirCodes(Generation generation) {
        assertThat(code(host.send(host.request(generation, "no/such", Map.of()))))
                .isEqualTo(METHOD_NOT_FOUND);
        assertThat(code(host.send(host.toolCall(generation, "no_such", Map.of()))))
                .isEqualTo(INVALID_PARAMS);
        assertThat(code(host.send(host.request(generation, "tools/call", Map.of()))))
                .isEqualTo(INVALID_PARAMS);
        assertThat(code(host.send(list(generation).put("jsonrpc", "1.0")))).isEqualTo(INVALID_REQUEST);

        ObjectNode call = host.toolCall(generation, "list_profiles", Map.of());
        call.withObject("/params/_meta").putArray("progressToken");
        assertThat(code(host.send(call))).isEqualTo(INVALID_PARAMS);
        call.withObject("/params").put("_meta", "text");
        assertThat(code(host.send(call))).isEqualTo(INVALID_PARAMS);
    }

    @Test
    void aBatchIsAnsweredAsOneArray() {
        ObjectNode classic = list(CLASSIC);
        ObjectNode modern = list(MODERN);
        host.sendLine(
                "[" + classic + ",7,{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}," + modern + "]");
        assertThat(host.take(JsonNode::isArray))
                .extracting(reply -> reply.path("id") + " " + reply.has("result"))
                .containsExactlyInAnyOrder(classic.path("id") + " true", modern.path("id") + " true", "null false");
    }

    @Test
    void aHugeBatchIsRefusedWhole() {
        host.sendLine("[" + "1,".repeat(5_000) + "1]");
        assertThat(host.reply(NO_ID).at("/error/message").asText()).contains("1000 messages");
    }

    @ParameterizedTest
    @EnumSource
    void tooDeepOrTooLongAValueIsRefusedUnderTheRequestsId(Generation generation) {
        for (String value : new String[] {"[".repeat(5_000) + "]".repeat(5_000), "9".repeat(5_000)}) {
            assertThat(code(host.send(withArgument(generation, value)))).isEqualTo(INVALID_REQUEST);
        }
    }

    /** Java writes this number with an exponent that Java 17 cannot read back. */
    @ParameterizedTest
    @EnumSource
    void aNumberAtTheEdgeOfItsRangeIsAnswered(Generation generation) {
        assertThat(host.ask(withArgument(generation, "10e2147483647")).toString())
                .containsAnyOf("\"error\"", "\"isError\":true");
    }

    @ParameterizedTest
    @EnumSource
    void aLineOverSixteenMebibytesIsRefusedUnderItsId(Generation generation) {
        JsonNode reply = host.ask(withArgument(generation, '"' + "x".repeat(16 << 20) + '"'));
        assertThat(reply.at("/error/code").asInt()).isEqualTo(INVALID_REQUEST);
        assertThat(reply.at("/error/message").asText()).contains("16 MiB");
    }

    private static ObjectNode withArgument(Generation generation, String json) {
        ObjectNode request = host.toolCall(generation, "run_query", Map.of());
        request.withObject("/params/arguments").putRawValue("parameters", new RawValue(json));
        return request;
    }

    private static ObjectNode list(Generation generation) {
        return host.request(generation, "tools/list", Map.of());
    }

    private static int code(JsonNode id) {
        return host.reply(id).at("/error/code").asInt();
    }
}
