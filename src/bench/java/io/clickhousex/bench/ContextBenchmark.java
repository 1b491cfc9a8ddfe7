package io.clickhousex.bench;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clickhousex.core.Json;
import io.clickhousex.testing.TestClickHouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The start and a topic, with 2,000 sections and a 50 MB manifest. Runs only when named, as docs/evidence.md shows. */
class ContextBenchmark {
    private static final int MODELS = 4_000;

    private final Random random = new Random(1);

    @Test
    void largeFolder(@TempDir Path home, @TempDir Path folder) throws IOException {
        writeFolder(folder);
        JarLauncher launcher = JarLauncher.bySetup(home, TestClickHouse.shared().dsn());
        Map<String, String> withContext = Map.of("MCP_CLICKHOUSE_CONTEXT", folder.toString());
        Map<String, String> withEmpty = Map.of(
                "MCP_CLICKHOUSE_CONTEXT",
                Files.createDirectory(home.resolve("empty")).toString());
        MarkdownReport report = new MarkdownReport();
        report.table("With a manifest of " + Files.size(folder.resolve("manifest.json")) / 1_000_000 + " MB", "Median");
        double[] starts = new AlternatingRuns(1, 7)
                .medians(
                        () -> start(launcher, Map.of()),
                        () -> start(launcher, withEmpty),
                        () -> start(launcher, withContext));
        report.row("Launch to tool list, without context", MarkdownReport.millis(starts[0]));
        report.row("The same with an empty folder", MarkdownReport.millis(starts[1]));
        report.row("The same with the large folder", MarkdownReport.millis(starts[2]));
        try (StdioClient client = new StdioClient(launcher.tuned(withContext))) {
            report.row(
                    "The first topic, which waits for the loading (one run)",
                    MarkdownReport.millis(client.time(topic("term 7")) / 1e6));
            double[] topics = new AlternatingRuns(1, 21)
                    .medians(
                            () -> client.time(topic("term " + random.nextInt(2_000))),
                            () -> client.time(topic(words(6))));
            report.row("A heading as the topic", MarkdownReport.millis(topics[0]));
            report.row("Six common words as the topic", MarkdownReport.millis(topics[1]));
            report.row("Peak memory", Math.round(client.peakMemory()) + " MB");
        }
        report.save(Path.of("target", "context.md"));
    }

    private static long start(JarLauncher launcher, Map<String, String> variables) throws IOException {
        long start = System.nanoTime();
        try (StdioClient client = new StdioClient(launcher.tuned(variables))) {
            assertThat(client.tools()).isNotEmpty();
            return System.nanoTime() - start;
        }
    }

    private static MeasuredCall topic(String topic) {
        return new MeasuredCall(
                "get_context",
                Map.of("topic", topic),
                result -> assertThat(result.path("sections")).isNotEmpty());
    }

    private void writeFolder(Path folder) throws IOException {
        for (int file = 0; file < 100; file++) {
            Files.writeString(
                    folder.resolve(file + ".md"),
                    IntStream.range(20 * file, 20 * file + 20)
                            .mapToObj(i -> "## Term " + i + "\n\n" + words(60) + "\n\n")
                            .collect(joining()));
        }
        ObjectNode manifest = Json.MAPPER.createObjectNode();
        for (int i = 0; i < MODELS; i++) {
            ObjectNode model = manifest.withObjectProperty("nodes")
                    .putObject("model.p.m" + i)
                    .put("resource_type", "model")
                    .put("name", "m" + i)
                    .put("schema", "dw")
                    .put("description", words(30))
                    .put("raw_code", words(500))
                    .put("compiled_code", words(600));
            for (int column = 0; column < 30; column++) {
                model.withObjectProperty("columns")
                        .putObject("column_" + column)
                        .put("description", words(10))
                        .put("data_type", "String")
                        .putObject("meta");
            }
        }
        Json.MAPPER.writeValue(folder.resolve("manifest.json").toFile(), manifest);
    }

    /** From 5,000 words, of which the first are the commonest. */
    private String words(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> "word" + Integer.toString(random.nextInt(1 + random.nextInt(5_000)), 36))
                .collect(joining(" "));
    }
}
