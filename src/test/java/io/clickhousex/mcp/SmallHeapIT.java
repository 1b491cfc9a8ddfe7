package io.clickhousex.mcp;

import static io.clickhousex.testing.jar.Generation.CLASSIC;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.RawHost;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The JAR with a heap of 64 MiB. */
class SmallHeapIT {
    private static RawHost host;

    @BeforeAll
    static void start() {
        host = RawHost.start(JarLaunches.admin()
                .env("MCP_CLICKHOUSE_ALLOW_WRITE", "true")
                .jvmFlags("-Xmx64m", "-XX:+ExitOnOutOfMemoryError"));
    }

    @AfterAll
    static void stop() {
        host.close();
    }

    @AfterEach
    void theServerStillAnswers() {
        assertThat(query(Map.of("sql", "SELECT 1")).path("row_count").asInt()).isOne();
    }

    @Test
    void anEndlessResultIsCut() {
        JsonNode result = query(Map.of("sql", "SELECT number, repeat('z', 80) FROM system.numbers"));
        assertThat(result.path("truncated").asBoolean()).isTrue();
        assertThat(result.path("data").asText()).contains("\r\n0,zzz").hasSizeLessThanOrEqualTo(40_000);
    }

    @Test
    void aCellOfAHundredMegabytesIsShortened() {
        String sql = "SELECT concat('start', repeat(repeat(materialize('x'), 1000), 100000), 'end') AS cell";
        assertThat(query(Map.of("sql", sql)).path("data").asText())
                .startsWith("cell\r\nstartxxx")
                .endsWith("xxxend\r\n")
                .hasSizeLessThanOrEqualTo(40_000);
    }

    @Test
    void aSnapshotOfFiftyMegabytesIsWrittenAndReadingItNamesItsPath() {
        JsonNode result = query(Map.of("sql", "SELECT repeat('x', 4998) AS x FROM numbers(10000)", "snapshot", true));
        String path = result.path("snapshot_path").asText();
        assertThat(Path.of(path)).hasSize(50_000_003);
        for (Generation generation : Generation.values()) {
            assertThat(read(generation, result).at("/error/message").asText()).contains(path, "-Xmx");
        }
    }

    /** Quotes double in CSV and again in JSON, and one wide character doubles a Java string. */
    @ParameterizedTest
    @EnumSource
    void aSnapshotThatFitsIsRead(Generation generation) {
        JsonNode result =
                query(Map.of("sql", "SELECT repeat('表\"abcde', 30) AS x FROM numbers(10000)", "snapshot", true));
        assertThat(read(generation, result)
                        .at("/result/contents/0/text")
                        .asText()
                        .lines())
                .hasSize(10_001);
    }

    @ParameterizedTest
    @EnumSource
    void aMessageThatDoesNotFitIsRefused(Generation generation) {
        for (String value : List.of('"' + "x".repeat(8 << 20) + '"', "[" + "{},".repeat(600_000) + "{}]")) {
            ObjectNode request = host.toolCall(generation, "run_query", Map.of());
            request.withObject("/params/arguments").putRawValue("parameters", new RawValue(value));
            assertThat(host.ask(request).at("/error/message").asText()).contains("-Xmx");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aMessageThatJustFitsIsServed(Generation generation) {
        String sql = "INSERT INTO FUNCTION null('s String') VALUES ('表" + "x".repeat(1_900_000) + "')";
        assertThat(RawHost.text(host.call(generation, "run_command", Map.of("sql", sql))))
                .contains("\"written_rows\":1");
    }

    private static JsonNode read(Generation generation, JsonNode result) {
        return host.ask(host.request(generation, "resources/read", Map.of("uri", result.path("snapshot_uri"))));
    }

    private static JsonNode query(Map<String, ?> arguments) {
        JsonNode result = host.call(CLASSIC, "run_query", arguments);
        assertThat(result.path("isError").asBoolean()).as(RawHost.text(result)).isFalse();
        return result.path("structuredContent");
    }
}
