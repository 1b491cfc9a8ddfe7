package io.clickhousex.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.config.input.Environment;
import io.clickhousex.core.Json;
import io.clickhousex.embedded.EngineLibrary;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.JarServer;
import io.clickhousex.testing.jar.RawHost;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Aggregates a CSV file of 1 GB through the JAR. Run on request, on Linux: see docs/evidence.md. */
class BigCsv {
    private static final int SHOPS = 20;
    private static final long MOST_GROWTH_MIB = 16;

    @TempDir
    Path folder;

    @Test
    void theServersOwnMemoryStaysFlat() throws IOException {
        JarServer.Builder launch = JarServer.builder()
                .plainly()
                .env("MCP_CLICKHOUSE_DSN", "chdb://?max_memory=512M&files=" + folder)
                .env("MCP_CLICKHOUSE_QUERY_COMMAND_TIMEOUT_SECONDS", "300")
                .env(
                        EngineLibrary.PATH_VARIABLE,
                        EngineLibrary.locate(Environment.ofProcess(), System.err::println)
                                .toString());
        try (RawHost host = RawHost.start(launch)) {
            long small = aggregate(host, "small.csv", 1_000_000);
            long large = aggregate(host, "large.csv", 1_000_000_000);
            assertThat(large - small).isLessThan(MOST_GROWTH_MIB);
        }
    }

    /** Returns the server's peak so far. */
    private long aggregate(RawHost host, String name, long bytes) throws IOException {
        String expected = write(folder.resolve(name), bytes);
        String sql = "SELECT shop, sum(cents) AS cents FROM '" + name + "' GROUP BY shop ORDER BY shop";
        long start = System.nanoTime();
        String reply = RawHost.text(host.call(Generation.CLASSIC, "run_query", Map.of("sql", sql)));
        double seconds = (System.nanoTime() - start) / 1e9;
        assertThat(Json.tree(reply).path("data").asText()).isEqualTo(expected);
        long server = peakMib(host.process());
        long engine = peakMib(host.process().children().findFirst().orElseThrow());
        System.out.printf(
                "%,d bytes: %.1f s, server's peak %d MiB, engine's peak %d MiB%n", bytes, seconds, server, engine);
        return server;
    }

    /** Returns the right result. */
    private static String write(Path file, long bytes) throws IOException {
        long[] sums = new long[SHOPS];
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write("id,shop,cents,note\n");
            long written = 0;
            for (long id = 0; written < bytes; id++) {
                long cents = id * 7919 % 100_000;
                String line = id + "," + id % SHOPS + "," + cents + ",\"order " + id + ", paid by card\"\n";
                sums[(int) (id % SHOPS)] += cents;
                written += line.length();
                out.write(line);
            }
        }
        return IntStream.range(0, SHOPS)
                .mapToObj(shop -> shop + "," + sums[shop] + "\r\n")
                .collect(Collectors.joining("", "shop,cents\r\n", ""));
    }

    private static long peakMib(ProcessHandle process) throws IOException {
        String status = Files.readString(Path.of("/proc/" + process.pid() + "/status"));
        return Long.parseLong(status.replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1")) / 1024;
    }
}
