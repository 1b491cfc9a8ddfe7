package io.clickhousex.tools.chart;

import io.clickhousex.advice.NoteText;
import io.clickhousex.core.UserException;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gives each column its part in a chart, from the types, the order and the values. What cannot be drawn truly is refused. */
final class LayoutChooser {
    private static final int MAX_SERIES = 20;
    private static final int MAX_CATEGORIES = 500;
    /** More bars than this side by side are read better as a heat map. */
    private static final int MAX_GROUPED_BARS = 5;

    private final ChartRows rows;
    private final List<Integer> numbers = new ArrayList<>();
    private final List<Integer> labels = new ArrayList<>();

    LayoutChooser(ChartRows rows) {
        this.rows = rows;
        for (int column = 0; column < rows.columns().size(); column++) {
            (rows.type(column).isNumber() ? numbers : labels).add(column);
        }
    }

    /** @param isOrdered whether the query says in which order its rows come */
    ChartLayout choose(Optional<ChartKind> asked, boolean isOrdered) {
        if (numbers.isEmpty() || rows.columns().size() < 2) {
            throw new UserException("A chart needs a column for x and a column of numbers, but the result has "
                    + NoteText.some(rows.columns().stream()
                            .map(column -> NoteText.brief(column.name()) + " " + column.baseType())
                            .toList())
                    + ". Select both, as in SELECT day, count(), and cast numbers that are text.");
        }
        Integer x = x(asked);
        numbers.remove(x);
        labels.remove(x);
        if (!asked.equals(Optional.of(ChartKind.SCATTER)) && hasCodeForSeries(x, asked)) {
            labels.add(numbers.remove(0));
        }
        ChartKind kind = asked.orElseGet(() -> fitting(x));
        // Such labels name the points, and the tooltip shows them.
        if (kind == ChartKind.SCATTER
                && rows.groupedBy(labels).size()
                        > Math.max(MAX_SERIES, rows.cells().size() / 2)) {
            labels.clear();
        }
        requireDrawable(kind, x);
        // GROUP BY gives its rows in the order of a hash table.
        if (!isOrdered
                && ChartLayout.axisOf(rows, kind, x) == ChartLayout.Axis.CATEGORY
                && (rows.type(x).isNumber() || rows.namesPeriods(x))) {
            rows.sortBy(x);
        }
        return ChartLayout.of(rows, kind, x, labels, numbers);
    }

    /** The first column, unless the others make plain that it is not meant. */
    private int x(Optional<ChartKind> asked) {
        Optional<Integer> time = labels.stream().filter(rows::isTime).findFirst();
        if (asked.equals(Optional.of(ChartKind.SCATTER))) {
            return numbers.size() > 1 && !rows.isTime(0)
                    ? numbers.get(0)
                    : time.orElse(numbers.size() > 1 || labels.isEmpty() ? 0 : labels.get(0));
        }
        boolean endsInLabel = labels.contains(rows.columns().size() - 1);
        boolean numbersComeFirst = endsInLabel && (numbers.size() == 1 || asked.isPresent());
        return time.orElse(numbersComeFirst ? labels.get(0) : 0);
    }

    /** As in {@code SELECT day, status, count()}, where the second number tells apart the rows of one x. */
    private boolean hasCodeForSeries(int x, Optional<ChartKind> asked) {
        if (!labels.isEmpty() || numbers.size() < 2 || repeated(x, labels).isEmpty()) {
            return false;
        }
        List<Integer> code = numbers.subList(0, 1);
        long cells =
                (long) rows.groupedBy(code).size() * rows.groupedBy(List.of(x)).size();
        return repeated(x, code).isEmpty()
                && (asked.equals(Optional.of(ChartKind.HEATMAP))
                        || (rows.groupedBy(code).size() * 2 <= rows.cells().size()
                                && cells <= 4L * rows.cells().size()));
    }

    private ChartKind fitting(int x) {
        if (rows.isTime(x)) {
            return repeated(x, labels).isEmpty() ? ChartKind.LINE : ChartKind.SCATTER;
        }
        int groups = rows.groupedBy(labels).size();
        boolean isGrid = numbers.size() == 1
                && groups > MAX_GROUPED_BARS
                && rows.groupedBy(List.of(x)).size() < rows.cells().size();
        if (!rows.type(x).isNumber()) {
            return isGrid ? ChartKind.HEATMAP : ChartKind.BAR;
        }
        if (repeated(x, labels).isPresent()) {
            return ChartKind.SCATTER;
        }
        boolean ascends = groups < rows.cells().size()
                && rows.groupedBy(labels).values().stream()
                        .allMatch(series -> IntStream.range(1, series.size())
                                .allMatch(at -> rows.number(series.get(at - 1), x) < rows.number(series.get(at), x)));
        boolean isStep = !rows.type(x).isFloat() && !rows.type(x).isDecimal();
        if (isGrid && isStep) {
            return ChartKind.HEATMAP;
        }
        int places = rows.groupedBy(List.of(x)).size();
        // On an axis of numbers, 202501 would lie far from 202412.
        if (isStep && places <= (rows.namesPeriods(x) ? MAX_CATEGORIES : MAX_SERIES)) {
            return ChartKind.BAR;
        }
        return ascends || (isStep && groups < rows.cells().size() && fillsItsRange(x, places))
                ? ChartKind.LINE
                : ChartKind.SCATTER;
    }

    /** As hours or the buckets of a histogram do, in whatever order they come. */
    private boolean fillsItsRange(int x, int places) {
        DoubleSummaryStatistics range = IntStream.range(0, rows.cells().size())
                .mapToDouble(row -> rows.number(row, x))
                .filter(Double::isFinite)
                .summaryStatistics();
        return range.getMax() - range.getMin() < 1.25 * places;
    }

    private void requireDrawable(ChartKind kind, int x) {
        long series = (long) rows.groupedBy(labels).size() * numbers.size();
        long points = (long) rows.cells().size() * numbers.size();
        int categories = rows.groupedBy(List.of(x)).size();
        if (kind == ChartKind.HEATMAP && (labels.isEmpty() ? numbers.size() < 2 : numbers.size() > 1)) {
            throw new UserException("A heat map needs three columns: x, y and one number.");
        }
        int mostSeries = kind == ChartKind.HEATMAP ? MAX_CATEGORIES : MAX_SERIES;
        if (series > mostSeries) {
            throw new UserException("The chart would have " + series + " series, and takes at most " + mostSeries
                    + ". Nothing was drawn. Keep the largest and group the rest as 'other'"
                    + (kind == ChartKind.HEATMAP ? "." : ", or use kind=heatmap."));
        }
        if (points > ChartRows.MAX_POINTS) {
            throw new UserException("The chart would have " + points + " points, and takes at most "
                    + ChartRows.MAX_POINTS + ". " + ChartRows.DRAW_FEWER);
        }
        if (ChartLayout.axisOf(rows, kind, x) == ChartLayout.Axis.CATEGORY
                && kind != ChartKind.HEATMAP
                && categories > MAX_CATEGORIES) {
            throw new UserException("The chart would have " + categories + " categories, and takes at most "
                    + MAX_CATEGORIES + ". Nothing was drawn. Keep the largest with ORDER BY and LIMIT.");
        }
        Optional<Integer> twice = kind == ChartKind.SCATTER ? Optional.empty() : repeated(x, labels);
        if (twice.isPresent()) {
            throw new UserException("Several rows of one series have " + NoteText.identifier(rows.name(x)) + " = "
                    + NoteText.quoted(rows.label(twice.get(), x))
                    + ", so they would hide each other. Aggregate them with GROUP BY, or use kind=scatter.");
        }
    }

    /** A row whose x comes again within its series. */
    private Optional<Integer> repeated(int x, List<Integer> series) {
        return rows.groupedBy(Stream.concat(Stream.of(x), series.stream()).toList()).values().stream()
                .filter(same -> same.size() > 1 && (same.size() > 2 || !clocksWentBack(same.get(0), x)))
                .map(same -> same.get(0))
                .findFirst();
    }

    private boolean clocksWentBack(int row, int x) {
        try {
            return rows.type(x).isDateTime()
                    && ZoneId.of(rows.zone(x))
                                    .getRules()
                                    .getValidOffsets(LocalDateTime.parse(
                                            rows.label(row, x).replace(' ', 'T')))
                                    .size()
                            > 1;
        } catch (DateTimeException nullOrUnknownZone) {
            return false;
        }
    }
}
