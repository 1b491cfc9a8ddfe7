package io.clickhousex.advice.check;

import io.clickhousex.advice.tree.SqlWriter;
import io.clickhousex.config.setting.ProfileSettings;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/**
 * What running the whole query with a mend does to its result. A query need not give the same rows twice, so a
 * difference proves little, but an equal result shows that the fault does not matter here.
 *
 * @param sentence says what the mended query gives, with a space before it. Empty unless that can be said in few words
 */
public record ResultChange(Verdict verdict, String sentence) {
    /** Sums of floats depend on their order. */
    public static final double EXACT = 1e-9;

    /** Digits lost that change a figure by less than this get no note. */
    public static final double ROUNDING = 1e-3;

    public static final ResultChange UNKNOWN = new ResultChange(Verdict.UNKNOWN, "");

    public enum Verdict {
        SAME,
        DIFFERENT,
        UNKNOWN
    }

    public static ResultChange of(CheckedQuery query, UnaryOperator<SqlWriter> mend, double tolerance) {
        // A slower query would use up the probes' time, for nothing if it does not end.
        Duration slowest =
                query.call().profile().timeout(ProfileSettings.PROBE_TIMEOUT).dividedBy(2);
        return query.result()
                .filter(given -> given.isComplete() && given.time().compareTo(slowest) < 0)
                .flatMap(given -> query.probe(
                                sql -> mend.apply(sql).query(query.tree().root()),
                                given.rows().size() + 1)
                        .map(mended -> between(given, mended, tolerance)))
                .orElse(UNKNOWN);
    }

    public boolean isSame() {
        return verdict == Verdict.SAME;
    }

    public boolean isDifferent() {
        return verdict == Verdict.DIFFERENT;
    }

    private static ResultChange between(ResultSample given, ResultSample mended, double tolerance) {
        if (!mended.isComplete() || mended.rows().size() != given.rows().size()) {
            return new ResultChange(Verdict.DIFFERENT, "");
        }
        List<String> before = cells(given.rows().stream());
        List<String> after = cells(mended.rows().stream());
        Comparator<List<@Nullable String>> byText = Comparator.comparing(String::valueOf);
        int first = firstDifference(before, after, tolerance);
        if (first < 0
                || firstDifference(
                                cells(given.rows().stream().sorted(byText)),
                                cells(mended.rows().stream().sorted(byText)),
                                tolerance)
                        < 0) {
            return new ResultChange(Verdict.SAME, "");
        }
        boolean isBrief = given.rows().size() == 1
                && (before.size() == 1 || NumberUtils.isCreatable(after.get(first)))
                && !before.get(first).isEmpty()
                && before.get(first).length() + after.get(first).length() < 45;
        return new ResultChange(
                Verdict.DIFFERENT,
                isBrief ? " That gives " + after.get(first) + ", not " + before.get(first) + "." : "");
    }

    private static List<String> cells(Stream<List<@Nullable String>> rows) {
        return rows.flatMap(List::stream)
                .map(cell -> Objects.requireNonNullElse(cell, "NULL"))
                .toList();
    }

    private static int firstDifference(List<String> before, List<String> after, double tolerance) {
        return IntStream.range(0, before.size())
                .filter(i -> !areAlike(before.get(i), after.get(i), tolerance))
                .findFirst()
                .orElse(-1);
    }

    private static boolean areAlike(String one, String other, double tolerance) {
        double number = NumberUtils.toDouble(other, Double.NaN);
        return one.equals(other)
                || Math.abs(NumberUtils.toDouble(one, Double.NaN) - number) <= tolerance * Math.abs(number);
    }
}
