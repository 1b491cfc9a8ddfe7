package io.clickhousex.mcp;

import static io.clickhousex.testing.jar.Generation.CLASSIC;
import static io.clickhousex.testing.jar.Generation.MODERN;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.JarServer;
import io.clickhousex.testing.jar.RawHost;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** No query outlives its caller. Timeouts are longer than a test waits, so none can pass for a cancellation. */
class QueryLifetimeIT {
    private static RawHost shared;

    private final String mark = "mark" + UUID.randomUUID().toString().replace("-", "");
    private final String endless =
            "SELECT sum(sleepEachRow(0.00001)) AS " + mark + " FROM system.numbers WHERE NOT ignore(number)";

    @BeforeAll
    static void start() {
        shared = RawHost.start(patient());
    }

    @AfterAll
    static void stop() {
        shared.close();
    }

    @ParameterizedTest
    @EnumSource
    void aCancelledQueryStopsAndGetsNoReply(Generation generation) {
        try (RawHost host = RawHost.start(patient())) {
            JsonNode id = host.send(query(host, generation, "SELECT count() AS " + mark + " FROM system.numbers"));
            awaitRunning(1);
            host.cancel(id);
            awaitRunning(0);
            assertThat(host.endInput()).isZero();
            assertThat(host.drain()).isEmpty();
            assertThat(host.stderr()).isEmpty();
        }
    }

    @Test
    void theEndOfInputStopsLongQueriesAndTheProcess() {
        try (RawHost host = RawHost.start(patient())) {
            List<JsonNode> ids = startEndless(host, 2);
            assertThat(host.endInput()).isZero();
            awaitRunning(0);
            assertThat(ids).allSatisfy(id -> assertThat(text(host.reply(id))).contains("cancelled"));
        }
    }

    /** This login cannot have the server watch the connection, so the process must send KILL before it goes. */
    @Test
    @OwnLogins
    void sigtermStopsQueriesAndTheProcess() {
        String dsn = TestClickHouse.shared().dsn(Login.READONLY_1);
        try (RawHost host = RawHost.start(patient().env("MCP_CLICKHOUSE_DSN", dsn))) {
            startEndless(host, 4);
            host.process().destroy();
            assertThat(host.awaitExit()).isEqualTo(128 + 15);
            awaitRunning(0);
        }
    }

    @Test
    void aWriteThatIsCutOffAtTheExitIsReportedAsUnknown() {
        try (RawHost host = RawHost.start(patient().env("MCP_CLICKHOUSE_ALLOW_WRITE", "true"))) {
            String write = "INSERT INTO FUNCTION null('n UInt64') " + endless;
            JsonNode id = host.send(host.toolCall(CLASSIC, "run_command", Map.of("sql", write)));
            // The reads that weigh the write come first, and bear the mark too.
            Eventually.holds("the write runs", () -> running("query_kind = 'Insert'") == 1);
            host.process().destroy();
            assertThat(text(host.reply(id))).contains("outcome is unknown", "query id");
            awaitRunning(0);
        }
    }

    @Test
    void pipedRequestsAreAnsweredBeforeTheExit() {
        try (RawHost host = RawHost.launch(patient(), Map.of())) {
            ObjectNode hello = host.request(CLASSIC, "initialize", Map.of("protocolVersion", "2025-06-18"));
            ObjectNode classic = query(host, CLASSIC, "SELECT 6 * 7");
            ObjectNode modern = query(host, MODERN, "SELECT 6 * 7");
            // The last line has no line feed, as from printf.
            host.sendBytes((hello + "\n" + classic + "\n" + modern).getBytes(StandardCharsets.UTF_8));
            assertThat(host.endInput()).isZero();
            assertThat(host.reply(hello.path("id")).has("result")).isTrue();
            assertThat(text(host.reply(classic.path("id")))).contains("42");
            assertThat(text(host.reply(modern.path("id")))).contains("42");
        }
    }

    @Test
    void twentyCallsOverlapAndAPingDoesNotWaitForThem() {
        List<JsonNode> ids = startEndless(shared, 20);
        assertThat(shared.ask(shared.request(CLASSIC, "ping", Map.of())).has("result"))
                .isTrue();
        assertThat(running()).isEqualTo(20);

        shared.cancel(ids.get(0));
        awaitRunning(19);
        ids.forEach(shared::cancel);
        awaitRunning(0);
    }

    @Test
    void callsPastTheLimitQueueAndThenRun() {
        try (RawHost host = RawHost.start(patient().env("MCP_CLICKHOUSE_MAX_CONCURRENT_QUERIES", "2"))) {
            List<JsonNode> ids = startEndless(host, 2);
            ObjectNode queued = query(host, CLASSIC, "SELECT 6 * 7");
            queued.withObject("/params/_meta").put("progressToken", "queued");
            host.send(queued);
            host.take(message -> message.at("/params/progressToken").asText().equals("queued"));

            host.cancel(ids.get(0));
            assertThat(text(host.reply(queued.path("id")))).contains("42");
        }
    }

    @ParameterizedTest
    @EnumSource
    void onlyACallWithAProgressTokenGetsGrowingProgress(Generation generation) {
        JsonNode silent = shared.send(query(shared, generation, endless));
        ObjectNode watched = query(shared, generation, endless);
        watched.withObject("/params/_meta").put("progressToken", mark);
        shared.send(watched);

        JsonNode first = shared.take(message -> message.has("method"));
        JsonNode second = shared.take(message -> message.has("method"));
        shared.cancel(silent);
        shared.cancel(watched.path("id"));
        awaitRunning(0);

        assertThat(List.of(first, second)).allSatisfy(note -> {
            assertThat(note.path("method").asText()).isEqualTo("notifications/progress");
            assertThat(note.at("/params/progressToken").asText()).isEqualTo(mark);
        });
        assertThat(second.at("/params/progress").asDouble())
                .isGreaterThan(first.at("/params/progress").asDouble());
        assertThat(shared.drain()).noneMatch(message -> message.has("id"));
    }

    private static JarServer.Builder patient() {
        return JarLaunches.admin()
                .env("MCP_CLICKHOUSE_QUERY_COMMAND_TIMEOUT_SECONDS", "300")
                .env("MCP_CLICKHOUSE_WRITE_COMMAND_TIMEOUT_SECONDS", "300");
    }

    private List<JsonNode> startEndless(RawHost host, int count) {
        List<JsonNode> ids = IntStream.range(0, count)
                .mapToObj(n -> host.send(query(host, n % 2 == 0 ? CLASSIC : MODERN, endless)))
                .toList();
        awaitRunning(count);
        return ids;
    }

    private static ObjectNode query(RawHost host, Generation generation, String sql) {
        return host.toolCall(generation, "run_query", Map.of("sql", sql));
    }

    private static String text(JsonNode reply) {
        return RawHost.text(reply.path("result"));
    }

    private void awaitRunning(int count) {
        Eventually.holds(count + " queries run", () -> running() == count);
    }

    private int running() {
        return running("query_id != queryID()");
    }

    private int running(String condition) {
        String sql = "SELECT count() FROM system.processes WHERE " + condition + " AND query LIKE '%" + mark + "%'";
        return Integer.parseInt(TestClickHouse.shared().query(sql).strip());
    }
}
