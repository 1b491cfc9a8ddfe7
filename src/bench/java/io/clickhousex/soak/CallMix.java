package io.clickhousex.soak;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.RawHost;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The calls of the soak. Each has an answer of its own, so a reply that reaches the wrong caller is seen. */
final class CallMix {
    private static final String ENDLESS =
            "SELECT sum(sleepEachRow(0.00001)) FROM system.numbers WHERE NOT ignore(number)";

    final Map<String, Integer> counts = new ConcurrentSkipListMap<>();
    final Set<Integer> written = ConcurrentHashMap.newKeySet();
    final Set<Integer> perhapsWritten = ConcurrentHashMap.newKeySet();

    /** The checks for replies that may have left before their cancellation arrived. */
    private final Map<Long, Consumer<JsonNode>> cancelled = new ConcurrentHashMap<>();

    private final RawHost host;
    private final RestartableEngine database;

    CallMix(RawHost host, RestartableEngine database) {
        this.host = host;
        this.database = database;
    }

    void call(int n) {
        new Call(n).run();
    }

    /** Whatever nobody waited for must be the first and right reply to a cancelled call. */
    void checkStrays() {
        for (JsonNode stray : host.drain()) {
            if (!stray.path("method").asText().equals("notifications/progress")) {
                Objects.requireNonNull(cancelled.remove(stray.path("id").asLong()), () -> "Unasked: " + stray)
                        .accept(stray);
            }
        }
    }

    private void count(String kind) {
        counts.merge(kind, 1, Integer::sum);
    }

    private final class Call {
        private final int n;
        private final SplittableRandom random;
        private final Generation generation;
        private final String profile;
        private final int epoch = database.epoch();

        Call(int n) {
            this.n = n;
            random = new SplittableRandom(n);
            generation = random.nextBoolean() ? Generation.CLASSIC : Generation.MODERN;
            profile = random.nextBoolean() ? "default" : "readonly";
        }

        void run() {
            int dice = random.nextInt(1_000);
            if (dice < 600) {
                count("small read");
                checkEcho(host.ask(echo()));
            } else if (dice < 700) {
                capped();
            } else if (dice < 760) {
                count("engine error");
                expectError(host.ask(query("SELECT no_such_" + n)), "no_such_" + n);
            } else if (dice < 820) {
                count("refused read");
                expectError(host.ask(query("DROP TABLE soak.writes")), "is refused");
            } else if (dice < 860) {
                count("plan");
                Map<String, ?> arguments = Map.of("sql", "SELECT " + n + " AS n", "types", "syntax");
                expect(
                        host.ask(host.toolCall(generation, "analyze_query", arguments)),
                        fields -> assertThat(fields.path("syntax").asText()).contains(n + " AS n"));
            } else if (dice < 900) {
                malformed();
            } else if (dice < 930) {
                write();
            } else if (dice < 940) {
                snapshot();
            } else if (dice < 970) {
                cancel(echo(), this::checkEcho);
            } else if (dice < 998) {
                cancel(
                        query(ENDLESS),
                        reply -> assertThat(isOutage(reply)).as("%s", reply).isTrue());
            } else {
                count("timeout");
                Map<String, ?> arguments = Map.of("sql", ENDLESS, "profile", "hasty");
                expectError(host.ask(host.toolCall(generation, "run_query", arguments)), "Timed out");
            }
        }

        private ObjectNode echo() {
            ObjectNode request = query("SELECT {n:UInt32} AS n, %(text)s AS text");
            request.withObject("/params/arguments/parameters").put("n", n).put("text", "é'" + n);
            return request;
        }

        private void checkEcho(JsonNode reply) {
            expect(
                    reply,
                    fields ->
                            assertThat(fields.path("data").asText()).isEqualTo("n,text\r\n" + n + ",é'" + n + "\r\n"));
        }

        private void capped() {
            count("capped read");
            expect(host.ask(query("SELECT number + " + n + " AS n FROM system.numbers")), fields -> {
                assertThat(fields.path("data").asText()).isEqualTo(series(500));
                assertThat(fields.path("truncated").asBoolean()).isTrue();
            });
        }

        private void snapshot() {
            count("snapshot");
            ObjectNode request = query("SELECT number + " + n + " AS n FROM numbers(2000)");
            request.withObject("/params/arguments").put("snapshot", true);
            expect(host.ask(request), fields -> {
                JsonNode read = host.ask(
                        host.request(generation, "resources/read", Map.of("uri", fields.path("snapshot_uri"))));
                assertThat(read.at("/result/contents/0/text").asText()).isEqualTo(series(2_000));
            });
        }

        private void write() {
            count("write");
            JsonNode reply = host.ask(
                    host.toolCall(generation, "run_command", Map.of("sql", "INSERT INTO soak.writes SELECT " + n)));
            if (RawHost.text(reply.path("result")).contains("outcome is unknown")) {
                perhapsWritten.add(n);
            }
            expect(reply, fields -> {
                assertThat(fields.path("written_rows").asInt()).isOne();
                written.add(n);
            });
        }

        private void malformed() {
            count("malformed line");
            ObjectNode request = echo();
            host.sendLine(request + "}");
            assertThat(host.reply(request.path("id")).at("/error/code").asInt()).isEqualTo(-32700);
        }

        /** From at once to well into the query, so that every stage of a call is hit. */
        private void cancel(ObjectNode request, Consumer<JsonNode> check) {
            count("cancelled");
            cancelled.put(request.path("id").asLong(), check);
            JsonNode id = host.send(request);
            LockSupport.parkNanos(
                    Duration.ofMillis((1L << random.nextInt(8)) - 1).toNanos());
            host.cancel(id);
        }

        private ObjectNode query(String sql) {
            ObjectNode request = host.toolCall(generation, "run_query", Map.of("sql", sql, "profile", profile));
            if (random.nextBoolean()) {
                request.withObject("/params/_meta").put("progressToken", n);
            }
            return request;
        }

        private String series(int rows) {
            return IntStream.range(n, n + rows).mapToObj(Integer::toString).collect(joining("\r\n", "n\r\n", "\r\n"));
        }

        private void expect(JsonNode reply, Consumer<JsonNode> check) {
            if (isOutage(reply)) {
                count("failed during a restart");
                return;
            }
            assertThat(reply.at("/result/structuredContent").isObject())
                    .as("%s", reply)
                    .isTrue();
            check.accept(reply.at("/result/structuredContent"));
        }

        private void expectError(JsonNode reply, String words) {
            if (!isOutage(reply)) {
                assertThat(reply.at("/result/isError").asBoolean())
                        .as("%s", reply)
                        .isTrue();
                assertThat(RawHost.text(reply.path("result"))).contains(words);
            }
        }

        /** A call that meets a restart may fail, but not lie. */
        private boolean isOutage(JsonNode reply) {
            return reply.at("/result/isError").asBoolean() && database.wasDownSince(epoch);
        }
    }
}
