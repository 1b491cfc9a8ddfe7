package io.clickhousex.tools.analysis;

import io.clickhousex.tools.analysis.ColumnBreakdown.Kind;
import io.clickhousex.tools.analysis.ColumnFigures.Figure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What sets the focus rows apart. The more values were tried, the more evidence one needs (Bonferroni's correction). */
final class FocusFindings {
    /** At most so often, data with no cause gives a finding. */
    private static final double FALSE_ALARMS = 0.002;

    private final RowGroup whole;
    private final int families;
    private final Set<String> leftOut = new LinkedHashSet<>();
    private final Map<String, List<ShareContrast>> bySubject = new LinkedHashMap<>();

    FocusFindings(
            FocusCondition focus,
            RowGroup whole,
            List<ColumnFigures> columns,
            List<GroupTally> tallies,
            String timeZone) {
        this.whole = whole;
        families = columns.size() + tallies.size();
        for (ColumnFigures column : columns) {
            String name = SummaryText.name(column.name());
            if (!focus.names(column.name(), "")) {
                RowGroup nulls = new RowGroup(
                        whole.rows() - column.count(Figure.PRESENT),
                        whole.hits() - column.count(Figure.PRESENT_IN_FOCUS));
                consider(name, 1, Stream.of(new ShareContrast(name + " IS NULL", nulls, whole)));
            }
        }
        for (GroupTally tally : tallies) {
            if (focus.names(tally.column().name(), tally.key())) {
                leftOut.add(tally.subject());
            } else if (tally.is(Kind.RANGES) || tally.is(Kind.TIMES)) {
                considerRanges(tally, timeZone);
            } else if (tally.form() != GroupTally.Form.RANGE) {
                considerValues(tally);
            } else if (tally.groupCount() == tally.commonest().size() && hasManyValues(tally, tallies)) {
                considerRanges(tally, timeZone);
            }
        }
    }

    /** A key with few numbers holds codes, which are compared one by one. */
    private static boolean hasManyValues(GroupTally key, List<GroupTally> tallies) {
        return tallies.stream()
                .anyMatch(other -> other.breakdown().equals(key.breakdown())
                        && other.key().equals(key.key())
                        && other.groupCount() > ColumnBreakdown.FEW_VALUES);
    }

    List<String> lines(int most) {
        if (whole.hits() == 0 || whole.hits() == whole.rows()) {
            return List.of(
                    (whole.hits() == 0 ? "No row matches" : "Every row matches") + ", so there is nothing to compare.");
        }
        List<String> lines = new ArrayList<>(List.of(
                whole.hits() + " rows match (" + SummaryText.share(whole.hits(), whole.rows()) + ")."
                        + (leftOut.isEmpty()
                                ? ""
                                : " Not compared, as focus names it: "
                                        + SummaryText.line(String.join(", ", leftOut), 100) + ".")));
        List<ShareContrast> found = bySubject.values().stream()
                .flatMap(List::stream)
                .sorted(strongestFirst())
                .toList();
        found.stream().limit(most).map(ShareContrast::line).forEach(lines::add);
        if (found.isEmpty()) {
            lines.add("Nothing sets them apart from the rest beyond chance.");
        } else if (found.size() > most) {
            lines.add("…" + (found.size() - most) + " weaker");
        }
        return lines;
    }

    private void considerValues(GroupTally tally) {
        String subject = tally.subject();
        Stream<RowGroup> groups = tally.unusual().stream();
        if (tally.masked()) {
            groups = Stream.concat(
                            TextPatterns.of(tally).largestFirst().stream(),
                            tally.commonest().size() < tally.groupCount() ? groups : Stream.empty())
                    .distinct();
        }
        String verb = tally.masked() ? " is like " : tally.is(Kind.ELEMENTS) ? " has " : " = ";
        consider(
                subject,
                tally.groupCount(),
                groups.map(group -> new ShareContrast(subject + verb + tally.shown(group), group, tally.whole())));
        if (tally.breakdown().kind().hasKeys() && !tally.masked()) {
            RowGroup absent = new RowGroup(
                    Math.max(0, tally.whole().rows() - tally.counted().rows()),
                    Math.max(0, tally.whole().hits() - tally.counted().hits()));
            consider(
                    subject,
                    tally.keyCount(),
                    Stream.of(
                            new ShareContrast(subject + " is present", tally.counted(), tally.whole()),
                            new ShareContrast(subject + " is absent", absent, tally.whole())));
        }
    }

    /** The run of buckets that differs most is the one that gains most over some rate, so a few rates are tried. */
    private void considerRanges(GroupTally tally, String timeZone) {
        List<RowGroup> buckets = tally.inOrder();
        if (buckets.isEmpty()) {
            return;
        }
        double odds = (double) whole.hits() / (whole.rows() - whole.hits());
        Stream<ShareContrast> runs = IntStream.rangeClosed(-6, 24)
                .boxed()
                .flatMap(power -> Stream.of(1, -1).map(sign -> {
                    double triedOdds = odds * Math.pow(1 + Math.pow(1.6, power), sign);
                    return bestRun(tally, buckets, triedOdds / (1 + triedOdds), sign, timeZone);
                }));
        List<ShareContrast> ranked = runs.sorted(strongestFirst()).toList();
        consider(
                tally.subject(),
                (long) buckets.size() * buckets.size(),
                Stream.of(true, false)
                        .flatMap(commoner -> ranked.stream()
                                .filter(run -> run.isCommonerInFocus() == commoner)
                                .limit(1)));
    }

    /** Kadane's search for the largest sum. */
    private static ShareContrast bestRun(
            GroupTally tally, List<RowGroup> buckets, double rate, int sign, String timeZone) {
        int first = 0;
        int last = 0;
        int from = 0;
        double sum = 0;
        double best = Double.NEGATIVE_INFINITY;
        for (int at = 0; at < buckets.size(); at++) {
            from = sum > 0 ? from : at;
            sum = Math.max(sum, 0)
                    + sign * (buckets.get(at).hits() - rate * buckets.get(at).rows());
            if (sum > best) {
                best = sum;
                first = from;
                last = at;
            }
        }
        RowGroup part = buckets.subList(first, last + 1).stream().reduce(new RowGroup(0, 0), RowGroup::plus);
        return new ShareContrast(
                tally.subject() + bounds(tally, buckets, first, last + 1, timeZone), part, tally.whole());
    }

    private static String bounds(GroupTally tally, List<RowGroup> buckets, int from, int to, String timeZone) {
        IntFunction<String> edge = at -> buckets.get(at).value();
        if (tally.is(Kind.TIMES)) {
            TimeScale scale = TimeScale.of(tally.column(), timeZone);
            edge = at -> {
                int bucket = Integer.parseInt(buckets.get(at).value());
                // Either side of empty buckets is as true, and this one is the tighter.
                boolean closes = at == to || bucket == TimeScale.LATER;
                return "'"
                        + scale.startOf(
                                closes ? Integer.parseInt(buckets.get(at - 1).value()) + 1L : bucket) + "'";
            };
        }
        String bounds = (from > 0 ? " >= " + edge.apply(from) : "")
                + (from > 0 && to < buckets.size() ? " and" : "")
                + (to < buckets.size() ? " < " + edge.apply(to) : "");
        return bounds.isEmpty() ? " has a value" : bounds;
    }

    /** Keeps one account of each subject: the first, unless a later one is clearly stronger. */
    private void consider(String subject, long tried, Stream<ShareContrast> candidates) {
        double needed = Math.log((double) families * tried / FALSE_ALARMS);
        List<ShareContrast> real = candidates
                .filter(contrast -> contrast.evidence() > needed)
                .sorted(strongestFirst())
                .toList();
        if (real.isEmpty()) {
            return;
        }
        // Where one value is commoner in focus the others are rarer, which is no news.
        List<ShareContrast> commoner = real.stream()
                .filter(contrast -> contrast.isCommonerInFocus()
                        && contrast.evidence() * 5 > real.get(0).evidence())
                .limit(3)
                .toList();
        bySubject.merge(
                subject,
                commoner.isEmpty() ? real.subList(0, 1) : commoner,
                (earlier, later) ->
                        later.get(0).evidence() > 1.1 * earlier.get(0).evidence() ? later : earlier);
    }

    private static Comparator<ShareContrast> strongestFirst() {
        return Comparator.comparingDouble(ShareContrast::evidence).reversed();
    }
}
