package io.clickhousex.tools.analysis;

import static java.util.stream.Collectors.joining;

import io.clickhousex.catalog.CompactText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** How the rows spread over a time column, with the gaps and spikes that chance would not make. */
final class TimeSpread {
    /** Chance leaves a period empty less than once in a million, if this many rows were due in it. */
    private static final int ROWS_DUE = 14;

    private static final int NEIGHBOURS = 120;

    private record BucketRun(int first, int last, long size) {}

    private final TimeScale scale;
    private final Map<Integer, Long> byBucket = new TreeMap<>();
    private final long strays;
    private final int start;
    private final long[] counts;
    private final List<BucketRun> gaps;
    private final List<BucketRun> spikes;

    TimeSpread(TimeScale scale, GroupTally tally) {
        this.scale = scale;
        tally.commonest().forEach(bucket -> byBucket.put(Integer.valueOf(bucket.value()), bucket.rows()));
        byBucket.keySet().removeAll(List.of(TimeScale.EARLIER, TimeScale.LATER));
        start = byBucket.keySet().stream().findFirst().orElse(0);
        counts = IntStream.rangeClosed(start, byBucket.keySet().stream().reduce(0, Math::max))
                .mapToLong(bucket -> byBucket.getOrDefault(bucket, 0L))
                .toArray();
        strays = tally.counted().rows() - LongStream.of(counts).sum();
        gaps = runs(at -> counts[at] == 0).stream().filter(this::isGap).toList();
        spikes = runs(this::isSpike);
    }

    List<String> lines(int periods, int events) {
        List<String> lines = new ArrayList<>();
        if (counts.length > 1 && periods > 0) {
            long size = scale.bucketsPerPeriod(counts.length, periods);
            Map<Long, Long> sums = new TreeMap<>();
            IntStream.range(0, counts.length).forEach(at -> sums.merge((start + at) / size, counts[at], Long::sum));
            lines.add("  rows per " + scale.lengthOf(size) + " from " + scale.startOf(start / size * size) + ": "
                    + sums.values().stream().map(String::valueOf).collect(joining(" "))
                    + (strays > 0 ? "; " + strays + " more lie far outside" : ""));
        }
        list("gap", gaps, events, gap -> "").ifPresent(lines::add);
        list(
                        "spike",
                        spikes,
                        events,
                        spike -> " has " + spike.size() + " rows, usually ~"
                                + usual(spike.first()) * (spike.last() - spike.first() + 1))
                .ifPresent(lines::add);
        return lines;
    }

    private Optional<String> list(String noun, List<BucketRun> runs, int most, Function<BucketRun, String> detail) {
        String largest = runs.stream()
                .sorted(Comparator.comparingLong(BucketRun::size).reversed())
                .limit(most)
                .map(run -> scale.period(start + run.first(), start + run.last()) + detail.apply(run))
                .collect(joining("; "));
        return runs.isEmpty()
                ? Optional.empty()
                : Optional.of("  " + CompactText.count(runs.size(), noun)
                        + (runs.size() > most ? ", the largest: " : ": ") + largest);
    }

    /** The size of a run is its rows, or its length if it has none. */
    private List<BucketRun> runs(IntPredicate belongs) {
        List<BucketRun> runs = new ArrayList<>();
        int first = 0;
        for (int at = 0; at <= counts.length; at++) {
            if (at == counts.length || !belongs.test(at)) {
                if (at > first) {
                    runs.add(new BucketRun(
                            first,
                            at - 1,
                            Math.max(
                                    at - first, Arrays.stream(counts, first, at).sum())));
                }
                first = at + 1;
            }
        }
        return runs;
    }

    /** In a regular series, such as a row for each day, any empty bucket is a gap. */
    private boolean isGap(BucketRun empty) {
        long[] around = LongStream.concat(
                        Arrays.stream(counts, Math.max(0, empty.first() - NEIGHBOURS), empty.first()),
                        Arrays.stream(counts, empty.last() + 1, Math.min(counts.length, empty.last() + 1 + NEIGHBOURS)))
                .toArray();
        long median = median(LongStream.of(around));
        boolean regular = median > 0
                && LongStream.of(around).filter(count -> count == median).count() > 0.85 * around.length;
        double due = LongStream.of(around)
                        .mapToDouble(count -> Math.min(count, 2 * median + 3))
                        .average()
                        .orElse(0)
                * empty.size();
        return regular || due >= ROWS_DUE;
    }

    /** Well above both the noise of a count and the way that the buckets nearby vary. */
    private boolean isSpike(int at) {
        if (counts[at] < ROWS_DUE) {
            return false;
        }
        long usual = usual(at);
        double noise =
                Math.max(Math.sqrt((double) usual), 1.5 * median(near(at).map(count -> Math.abs(count - usual))));
        return counts[at] > 1.5 * usual && counts[at] > usual + 6 * noise + 6;
    }

    private long usual(int at) {
        return median(near(at));
    }

    private LongStream near(int at) {
        return Arrays.stream(counts, Math.max(0, at - 2 * NEIGHBOURS), Math.min(counts.length, at + 2 * NEIGHBOURS))
                .filter(count -> count > 0);
    }

    private static long median(LongStream values) {
        long[] sorted = values.sorted().toArray();
        return sorted.length == 0 ? 0 : sorted[(sorted.length - 1) / 2];
    }
}
