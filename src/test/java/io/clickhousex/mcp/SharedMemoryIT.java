package io.clickhousex.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.HttpHost;
import io.clickhousex.testing.jar.HttpJar;
import io.clickhousex.testing.jar.JarServer;
import io.clickhousex.testing.jar.RawHost;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Many large replies at once under {@code -Xmx128m}, where running out of memory ends the JAR and fails the test. */
class SharedMemoryIT {
    private static final int AT_ONCE = 32;
    private static final Map<String, ?> EIGHT_MEGABYTES =
            Map.of("sql", "SELECT repeat('x', 798) AS x FROM numbers(10000)", "snapshot", true);
    private static final Map<String, ?> FULL_OF_ESCAPES =
            Map.of("sql", "SELECT number, toFixedString('ab€', 400) FROM numbers(9900)", "snapshot", true);
    private static final String WIDE_CELLS = "SELECT '€' || repeat(repeat('y', 1000), 4000) AS cell FROM numbers(2)";

    @TempDir
    private Path home;

    @Test
    void everyCallOfAMixedLoadIsAnsweredInFullOverStdio() {
        try (RawHost host = RawHost.start(small(JarLaunches.admin()))) {
            List<JsonNode> uris = Stream.of(EIGHT_MEGABYTES, FULL_OF_ESCAPES)
                    .map(query ->
                            host.call(Generation.CLASSIC, "run_query", query).at("/structuredContent/snapshot_uri"))
                    .toList();
            List<JsonNode> ids = IntStream.range(0, AT_ONCE)
                    .mapToObj(i -> {
                        Generation generation = i % 8 < 4 ? Generation.CLASSIC : Generation.MODERN;
                        return host.send(
                                switch (i % 4) {
                                    case 0, 1 ->
                                        host.request(generation, "resources/read", Map.of("uri", uris.get(i % 4)));
                                    case 2 ->
                                        host.toolCall(
                                                generation,
                                                "export_query",
                                                Map.of("sql", WIDE_CELLS, "file", i + ".jsonl"));
                                    default -> host.toolCall(generation, "run_query", Map.of("sql", "SELECT 1"));
                                });
                    })
                    .toList();

            for (int i = 0; i < AT_ONCE; i++) {
                JsonNode reply = host.reply(ids.get(i));
                assertThat(reply.path("error").toString()).isEmpty();
                assertThat(reply.at("/result/isError").asBoolean())
                        .as(reply::toString)
                        .isFalse();
                long rows = i % 4 < 2
                        ? reply.at("/result/contents/0/text").asText().lines().count() - 1
                        : reply.at("/result/structuredContent/row_count").asLong();
                assertThat(rows).isEqualTo(List.of(10_000L, 9_900L, 2L, 1L).get(i % 4));
            }
        }
    }

    @Test
    void largeReadsOverHttpTakeTurnsAndOneThatCannotFitIsRefused() {
        try (HttpJar server = HttpJar.start(small(HttpJar.withToken()), home)) {
            HttpHost host = server.host(Generation.MODERN);
            JsonNode uri = host.call("run_query", EIGHT_MEGABYTES).result().at("/structuredContent/snapshot_uri");
            JsonNode escaped = host.call("run_query", FULL_OF_ESCAPES).result().at("/structuredContent/snapshot_uri");

            var reads = IntStream.range(0, 8)
                    .mapToObj(i -> server.host(i % 2 == 0 ? Generation.CLASSIC : Generation.MODERN)
                            .request(i, "resources/read", Map.of("uri", uri.asText())))
                    .toList();
            for (var read : reads) {
                assertThat(read.join().result().at("/contents/0/text").asText().length())
                        .isEqualTo(8_000_003);
            }
            assertThat(host.request(9, "resources/read", Map.of("uri", escaped.asText()))
                            .join()
                            .body())
                    .contains("too large for this server's memory");
        }
    }

    @Test
    void aServerThatCanNoLongerReplyExits() throws Exception {
        Process server = JarLaunches.admin().process(home).start();
        try {
            server.getInputStream().close();
            server.getOutputStream().write("{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}\n".getBytes(UTF_8));
            server.getOutputStream().flush();

            Eventually.holds("it exits", () -> !server.isAlive());
            assertThat(server.exitValue()).isOne();
        } finally {
            server.destroyForcibly();
        }
    }

    private JarServer.Builder small(JarServer.Builder launch) {
        return launch.env("MCP_CLICKHOUSE_TOOLSETS", "export")
                .env("MCP_CLICKHOUSE_EXPORT_DIR", home.resolve("exports").toString())
                .jvmFlags("-Xmx128m", "-XX:+ExitOnOutOfMemoryError");
    }
}
