package io.clickhousex.bench;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.embedded.EmbeddedEngine;
import java.io.IOException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Time and memory at a usual size and at ten times that, each in a process of its own. */
record GrowthMeasurement(EmbeddedEngine engine, JarLauncher launcher, MarkdownReport report) {
    private static final Map<String, String> ROOMY = Map.of(
            "MCP_CLICKHOUSE_TOOLSETS",
            "all",
            "MCP_CLICKHOUSE_QUERY_MAX_ROWS",
            "1000",
            "MCP_CLICKHOUSE_QUERY_MAX_CHARS",
            "1000000");

    private record Cost(double millis, double megabytes) {}

    @FunctionalInterface
    private interface Work {
        Cost at(int size) throws IOException;
    }

    void measure() throws IOException {
        report.table("Work", "Sizes", "Time", "Peak memory");
        row("Rows in a result", 100, calling(rows -> MeasuredCall.query(Benchmark.orders(rows), rows)));
        row("Rows in an export", 100_000, calling(rows -> MeasuredCall.export(Benchmark.orders(rows), rows)));
        row("Columns of 500 rows", 5, calling(GrowthMeasurement::columns));
        row("Characters of SQL", 10_000, calling(GrowthMeasurement::longSql));
        row("Profiles, from spawn to first result", 10, this::profiles);
        row("Tables in `describe_schema`", 200, calling(this::tables));
    }

    private void row(String name, int usual, Work work) throws IOException {
        Cost small = work.at(usual);
        Cost large = work.at(10 * usual);
        report.row(
                name,
                String.format(Locale.ROOT, "%,d → %,d", usual, 10 * usual),
                MarkdownReport.millis(small.millis()) + " → " + MarkdownReport.millis(large.millis()),
                MarkdownReport.megabytes(small.megabytes()) + " → " + MarkdownReport.megabytes(large.megabytes()));
    }

    private Work calling(IntFunction<MeasuredCall> sized) {
        return size -> {
            MeasuredCall call = sized.apply(size);
            try (StdioClient host = new StdioClient(launcher.tuned(ROOMY))) {
                return new Cost(new AlternatingRuns(20, 21).medians(() -> host.time(call))[0], host.peakMemory());
            }
        };
    }

    private static MeasuredCall columns(int count) {
        String list = IntStream.range(0, count)
                .mapToObj(i -> "id + " + i + " AS c" + i)
                .collect(joining(", "));
        return MeasuredCall.query("SELECT " + list + " FROM bench.orders WHERE id < 500", 500);
    }

    private static MeasuredCall longSql(int characters) {
        String ids = IntStream.range(0, characters / 8)
                .mapToObj(i -> Integer.toString(100_000 + i))
                .collect(joining(", "));
        return MeasuredCall.query("SELECT count() FROM bench.orders WHERE id IN (" + ids + ")", 1);
    }

    private Cost profiles(int count) throws IOException {
        Map<String, String> variables = new HashMap<>();
        IntStream.range(1, count).forEach(i -> variables.put("MCP_CLICKHOUSE_PROFILES_P" + i + "_DSN", launcher.dsn()));
        double millis = new AlternatingRuns(1, 11).medians(() -> Benchmark.firstResult(launcher.tuned(variables)))[0];
        try (StdioClient host = new StdioClient(launcher.tuned(variables))) {
            assertThat(host.call("list_profiles", Map.of()).required("result")).hasSize(count);
            host.time(MeasuredCall.query("SELECT 1", 1));
            return new Cost(millis, host.peakMemory());
        }
    }

    /** Their names differ too much to be folded into a family. */
    private MeasuredCall tables(int count) {
        String database = "tables_" + count;
        engine.execute("CREATE DATABASE " + database + " ENGINE = Memory");
        for (int i = 0; i < count; i++) {
            engine.execute("CREATE TABLE %s.t%dx0 (id UInt8, amount UInt8) ENGINE = Null".formatted(database, i));
        }
        return new MeasuredCall(
                "describe_schema",
                Map.of("database", database),
                result -> assertThat(result.toString()).contains(count + " tables"));
    }
}
