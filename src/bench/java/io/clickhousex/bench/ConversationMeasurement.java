package io.clickhousex.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** What a conversation meets, from a new process's start to its 200th call, for each way to start the server. */
record ConversationMeasurement(JarLauncher launcher, DirectClient direct, MarkdownReport report) {
    private static final int ROUNDS = 11;
    private static final String ROWS = Benchmark.orders(500);

    /** Our time and the baseline's, in milliseconds. */
    private record TimePair(double ours, double baseline) {}

    private record Conversation(TimePair start, TimePair firstCalls, TimePair rows, double megabytes) {}

    void measure() throws IOException {
        // A cold baseline would flatter the server.
        new AlternatingRuns(2_000, 1).medians(() -> direct.time("SELECT 1"), () -> direct.time(ROWS));
        List<ProcessBuilder> launches = List.of(launcher.packed(), launcher.tuned(Map.of()), launcher.plain());
        List<List<Conversation>> held = launches.stream()
                .<List<Conversation>>map(launch -> new ArrayList<>())
                .toList();
        for (int round = 0; round < ROUNDS; round++) {
            for (int i = 0; i < launches.size(); i++) {
                held.get(i).add(converse(launches.get(i)));
            }
        }
        report.table("Measure", "Baseline", "Launcher", "JAR with `setup`'s flags", "Plain `java -jar`");
        row("Spawn to first result", held, Conversation::start);
        row("`SELECT 1`, the first 50 calls", held, Conversation::firstCalls);
        row("500 rows, after 100 calls", held, Conversation::rows);
        report.row(Stream.concat(
                        Stream.of("Peak memory", ""),
                        held.stream().map(runs -> MarkdownReport.megabytes(median(runs, Conversation::megabytes))))
                .toArray(String[]::new));
    }

    private Conversation converse(ProcessBuilder launch) throws IOException {
        double javaVersion = new AlternatingRuns(0, 3).medians(this::javaVersion)[0];
        long spawned = System.nanoTime();
        try (StdioClient host = new StdioClient(launch)) {
            TimePair start = new TimePair((System.nanoTime() - spawned + host.time(Benchmark.ONE)) / 1e6, javaVersion);
            double[] first =
                    new AlternatingRuns(0, 49).medians(() -> host.time(Benchmark.ONE), () -> direct.time("SELECT 1"));
            double[] rows = new AlternatingRuns(100, 51)
                    .medians(() -> host.time(MeasuredCall.query(ROWS, 500)), () -> direct.time(ROWS));
            return new Conversation(
                    start, new TimePair(first[0], first[1]), new TimePair(rows[0], rows[1]), host.peakMemory());
        }
    }

    private long javaVersion() throws IOException {
        long start = System.nanoTime();
        assertThat(launcher.javaVersion().start().onExit().join().exitValue()).isZero();
        return System.nanoTime() - start;
    }

    private void row(String measure, List<List<Conversation>> held, Function<Conversation, TimePair> figure) {
        double baseline = median(
                held.stream().flatMap(List::stream).toList(),
                run -> figure.apply(run).baseline());
        Stream<String> cells = held.stream()
                .map(runs -> String.format(
                        Locale.ROOT,
                        "%s, %.1f ×",
                        MarkdownReport.millis(
                                median(runs, run -> figure.apply(run).ours())),
                        median(
                                runs,
                                run -> figure.apply(run).ours()
                                        / figure.apply(run).baseline())));
        report.row(Stream.concat(Stream.of(measure, MarkdownReport.millis(baseline)), cells)
                .toArray(String[]::new));
    }

    private static double median(List<Conversation> runs, ToDoubleFunction<Conversation> figure) {
        return runs.stream().mapToDouble(figure).sorted().toArray()[runs.size() / 2];
    }
}
