package io.clickhousex.tools.chart;

import io.clickhousex.advice.NoteText;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.core.UserException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What is drawn of which rows. The view and the caption both follow it.
 *
 * @param labels the columns whose values name the series, which in a heat map are its rows
 * @param numbers the columns that are drawn
 */
record ChartLayout(
        ChartRows rows, ChartKind kind, int x, List<Integer> labels, List<Integer> numbers, List<Series> series) {
    enum Axis {
        TIME,
        VALUE,
        CATEGORY
    }

    /** The rows are indexes into the result, in the order of the x axis. */
    record Series(String name, int column, List<Integer> rows) {}

    static ChartLayout of(ChartRows rows, ChartKind kind, int x, List<Integer> labels, List<Integer> numbers) {
        Axis axis = axisOf(rows, kind, x);
        Comparator<Integer> order = switch (axis) {
            case TIME -> Comparator.comparing(row -> rows.label(row, x));
            case VALUE -> Comparator.comparingDouble(row -> rows.number(row, x));
            case CATEGORY -> Comparator.naturalOrder();
        };
        List<Series> series = new ArrayList<>();
        rows.groupedBy(labels).forEach((values, members) -> {
            List<Integer> placed = members.stream()
                    .filter(row -> axis == Axis.CATEGORY
                            || (axis == Axis.TIME
                                    ? rows.cells().get(row).get(x) != null
                                    : !Double.isNaN(rows.number(row, x))))
                    .sorted(order)
                    .toList();
            for (int column : numbers) {
                List<String> name = new ArrayList<>(values);
                if (values.isEmpty() || numbers.size() > 1) {
                    name.add(rows.name(column));
                }
                series.add(new Series(String.join(" / ", name), column, placed));
            }
        });
        ChartLayout layout = new ChartLayout(rows, kind, x, labels, numbers, series);
        if (series.stream().allMatch(one -> layout.drawn(one).isEmpty())) {
            throw new UserException("Every point has a NULL, NaN or infinite value, so there is nothing to draw.");
        }
        return layout;
    }

    /** Bars of numbers stand for codes or ids, and keep the query's order. */
    static Axis axisOf(ChartRows rows, ChartKind kind, int x) {
        if (kind == ChartKind.HEATMAP) {
            return Axis.CATEGORY;
        }
        return rows.isTime(x)
                ? Axis.TIME
                : rows.type(x).isNumber() && kind != ChartKind.BAR ? Axis.VALUE : Axis.CATEGORY;
    }

    Axis axis() {
        return axisOf(rows, kind, x);
    }

    /** Areas of one measure are its parts. Different measures need not add up. */
    boolean isStacked() {
        return kind == ChartKind.AREA && numbers.size() == 1 && series.size() > 1;
    }

    List<Integer> drawn(Series one) {
        return one.rows().stream()
                .filter(row -> !Double.isNaN(rows.number(row, one.column())))
                .toList();
    }

    /** Such as {@code revenue by day and region}. */
    String subject() {
        return names(numbers) + " by " + names(List.of(x)) + (labels.isEmpty() ? "" : " and " + names(labels));
    }

    private String names(List<Integer> columns) {
        return NoteText.some(columns.stream()
                .map(column -> NoteText.brief(rows.name(column), 40))
                .toList());
    }

    List<String> notes() {
        int missing = rows.cells().size() * numbers.size()
                - series.stream().mapToInt(one -> drawn(one).size()).sum();
        return missing == 0
                ? List.of()
                : List.of("Not drawn: " + CompactText.count(missing, "point") + " with a NULL, NaN or infinite value.");
    }

    Map<String, Object> forView() {
        return Map.of(
                "kind", kind.key(),
                "axis", axis().name().toLowerCase(Locale.ROOT),
                "stacked", isStacked(),
                "x", x,
                "labels", labels,
                "series",
                        series.stream()
                                .map(one -> Map.of("name", one.name(), "column", one.column(), "rows", one.rows()))
                                .toList(),
                "columns",
                        IntStream.range(0, rows.columns().size())
                                .mapToObj(column -> Map.of(
                                        "name",
                                        rows.name(column),
                                        "isNumber",
                                        rows.type(column).isNumber(),
                                        "isTime",
                                        rows.isTime(column)))
                                .toList(),
                "rows", rows.cells());
    }
}
