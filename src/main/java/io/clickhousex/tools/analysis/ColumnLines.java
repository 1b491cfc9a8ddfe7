package io.clickhousex.tools.analysis;

import static java.util.stream.Collectors.joining;

import io.clickhousex.catalog.CompactText;
import io.clickhousex.tools.analysis.ColumnBreakdown.Kind;
import io.clickhousex.tools.analysis.ColumnFigures.Figure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Words one column: a line of figures, and under it the lines on its times, patterns or keys. */
final class ColumnLines {
    /** Shorter text that masking does not merge is a name or a place, and no message. */
    private static final int SENTENCE_CHARS = 25;

    private final ColumnFigures column;
    private final long rows;
    private final Optional<GroupTally> values;
    private final List<GroupTally> keys;
    private final Map<String, TextPatterns> patternsByKey = new HashMap<>();
    private final Optional<TimeSpread> spread;
    private final String zone;

    ColumnLines(ColumnFigures column, long rows, List<GroupTally> all, String timeZone) {
        this.column = column;
        this.rows = rows;
        List<GroupTally> own =
                all.stream().filter(tally -> tally.column().equals(column)).toList();
        values = own.stream()
                .filter(tally -> !tally.masked()
                        && (tally.is(Kind.VALUES) || tally.is(Kind.VALUES_AND_PATTERNS) || tally.is(Kind.ELEMENTS)))
                .findAny();
        keys = own.stream()
                .filter(tally -> tally.form() == GroupTally.Form.VALUE
                        && tally.breakdown().kind().hasKeys())
                .sorted(Comparator.comparingLong(tally -> -tally.counted().rows()))
                .toList();
        own.stream()
                .filter(GroupTally::masked)
                .forEach(tally -> patternsByKey.put(tally.key(), TextPatterns.of(tally)));
        Optional<GroupTally> times =
                own.stream().filter(tally -> tally.is(Kind.TIMES)).findAny();
        Optional<TimeScale> scale = times.map(tally -> TimeScale.of(column, timeZone));
        spread = scale.map(buckets -> new TimeSpread(buckets, times.orElseThrow()));
        zone = column.type().isDateTime() ? " " + column.type().timeZone().orElse(timeZone) : "";
    }

    List<String> lines(SummaryDetail detail) {
        long present = column.count(Figure.PRESENT);
        List<String> facts = new ArrayList<>(List.of(present == 0 ? "all NULL" : (rows - present) + " NULL"));
        List<String> lines = new ArrayList<>();
        if (present > 0) {
            if (column.shape().isSingleValue()) {
                facts.add(values.map(tally -> "" + tally.groupCount())
                                .orElse("~" + Math.min(present, column.count(Figure.DISTINCT)))
                        + " distinct");
            }
            switch (column.shape()) {
                case NUMBER -> facts.addAll(ofNumber(detail));
                case TIME -> facts.add(range() + zone);
                case TEXT, LABEL -> ofText(detail, facts, lines);
                case ARRAY -> {
                    facts.add(range() + " elements");
                    values.ifPresent(
                            tally -> facts.add(tally.groupCount() + " distinct" + commonest(tally, detail.values())));
                }
                case OPAQUE -> facts.add("aggregate states, which need -Merge");
                default -> {}
            }
            spread.ifPresent(times ->
                    lines.addAll(times.lines(detail.periods(), Math.max(1, Math.min(3, detail.values())))));
            if (column.shape() == ColumnShape.MAP || column.holdsJson()) {
                facts.add(CompactText.count(keys.isEmpty() ? 0 : keys.get(0).keyCount(), "key"));
                keys.stream().limit(detail.keys()).forEach(key -> lines.addAll(ofKey(key, detail)));
            }
        }
        lines.add(
                0,
                SummaryText.name(column.name()) + " "
                        + column.type().unwrapped().name() + ": " + String.join(", ", facts));
        return lines;
    }

    private String range() {
        return column.text(Figure.MIN) + " to " + column.text(Figure.MAX);
    }

    private List<String> ofNumber(SummaryDetail detail) {
        List<String> facts = new ArrayList<>();
        if (column.count(Figure.NOT_FINITE) > 0) {
            facts.add(column.count(Figure.NOT_FINITE) + " NaN or infinite");
        }
        List<Double> quantiles = column.numbers(Figure.QUANTILES);
        if (quantiles.size() < ColumnFigures.LEVELS.size()) {
            return facts;
        }
        Optional<GroupTally> codes =
                values.filter(tally -> tally.groupCount() <= ColumnBreakdown.FEW_VALUES && column.repeats());
        facts.add(
                range() + codes.map(tally -> commonest(tally, detail.values())).orElse(""));
        if (codes.isEmpty()) {
            column.numbers(Figure.MEAN).stream()
                    .filter(mean -> detail.values() > 1)
                    .forEach(mean -> facts.add("mean ~" + SummaryText.rounded(mean)));
            for (int percent : detail.values() > 3
                    ? List.of(5, 25, 50, 75, 95, 99)
                    : detail.values() > 1 ? List.of(5, 50, 95, 99) : List.of(50)) {
                facts.add("p" + percent + " ~"
                        + SummaryText.rounded(quantiles.get(ColumnFigures.LEVELS.indexOf(percent / 100.0))));
            }
        }
        return facts;
    }

    private void ofText(SummaryDetail detail, List<String> facts, List<String> lines) {
        TextPatterns patterns = patternsByKey.get("");
        boolean isSentences = column.numbers(Figure.MEAN).stream().anyMatch(length -> length >= SENTENCE_CHARS);
        if (patterns != null && (isSentences || values.isEmpty() || merges(patterns, values.get()))) {
            facts.add(CompactText.count(patterns.count(), "pattern"));
            lines.addAll(patterns.lines(detail.patterns(), detail.width()));
        } else if (detail.values() > 0 && !column.isAllJson()) {
            String common =
                    values.map(tally -> commonest(tally, detail.values())).orElse("");
            facts.add(facts.remove(facts.size() - 1)
                    + (common.isEmpty() ? ", e.g. " + SummaryText.quoted(column.text(Figure.EXAMPLE)) : common));
        }
    }

    private List<String> ofKey(GroupTally key, SummaryDetail detail) {
        String head = "  " + key.subject() + " in " + key.counted().rows() + " rows, " + key.groupCount() + " distinct";
        TextPatterns patterns = patternsByKey.get(key.key());
        if (patterns == null
                || patterns.rows() * 2 < key.counted().rows()
                || key.groupCount() <= ColumnBreakdown.FEW_VALUES
                || !merges(patterns, key)) {
            return List.of(head + commonest(key, Math.min(3, detail.values())));
        }
        return Stream.concat(
                        Stream.of(head + ", " + CompactText.count(patterns.count(), "pattern")),
                        patterns.lines(detail.patterns(), detail.width()).stream()
                                // The quote that marks a JSON string has no partner.
                                .map(line ->
                                        key.is(Kind.JSON_KEYS) ? line.replaceAll("(×|\\| e\\.g\\.) \"", "$1 ") : line))
                .toList();
    }

    private static boolean merges(TextPatterns patterns, GroupTally values) {
        return patterns.count() * 2 <= values.groupCount();
    }

    private static String commonest(GroupTally tally, int most) {
        String listed = tally.commonest().stream()
                .limit(tally.groupCount() > 2L * most ? Math.min(most, 5) : most)
                .filter(group -> group.rows() > 1 || tally.groupCount() <= most)
                .map(group -> tally.shown(group) + " " + group.rows() + "×")
                .collect(joining(", "));
        return listed.isEmpty() ? "" : (tally.groupCount() > most ? "; commonest " : "; ") + listed;
    }
}
