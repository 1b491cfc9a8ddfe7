package io.clickhousex.tools.chart;

import com.google.common.math.PairedStatsAccumulator;
import io.clickhousex.advice.NoteText;
import io.clickhousex.tools.chart.ChartLayout.Series;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** The few lines that the model gets in place of the rows. */
record ChartCaption(ChartLayout layout) {
    private static final int MAX_SERIES = 4;
    private static final int VALUE_CHARS = 40;

    List<String> lines() {
        List<Series> highestFirst = layout.series().stream()
                .filter(series -> !layout.drawn(series).isEmpty())
                .sorted(Comparator.comparingDouble(series -> -layout.rows().number(highest(series), series.column())))
                .toList();
        List<String> lines = new ArrayList<>(List.of(layout.subject()
                + (layout.series().size() > 1
                        ? ", " + layout.series().size()
                                + (layout.kind() == ChartKind.HEATMAP ? " rows of cells" : " series")
                        : "")
                + (layout.isStacked() ? ", stacked" : "")));
        if (layout.kind() == ChartKind.HEATMAP) {
            Series top = highestFirst.get(0);
            Series bottom = Collections.min(
                    highestFirst,
                    Comparator.comparingDouble(series -> layout.rows().number(lowest(series), series.column())));
            lines.add("highest " + point(top, highest(top)) + " and " + name(top) + "; lowest "
                    + point(bottom, lowest(bottom)) + " and " + name(bottom));
            return lines;
        }
        highestFirst.stream().limit(MAX_SERIES).map(this::describe).forEach(lines::add);
        if (highestFirst.size() > MAX_SERIES) {
            lines.add("Also drawn, with lower peaks: "
                    + NoteText.some(highestFirst.stream()
                            .skip(MAX_SERIES)
                            .map(ChartCaption::name)
                            .toList()));
        }
        return lines;
    }

    private String describe(Series series) {
        List<Integer> drawn = layout.drawn(series);
        if (drawn.size() == 1) {
            return name(series) + ": " + point(series, drawn.get(0));
        }
        String line = name(series) + ": highest " + point(series, highest(series)) + ", lowest "
                + point(series, lowest(series));
        if (layout.axis() == ChartLayout.Axis.CATEGORY) {
            return line;
        }
        if (layout.kind() == ChartKind.SCATTER) {
            return line + (layout.axis() == ChartLayout.Axis.VALUE ? correlation(series, drawn) : "");
        }
        return line + "; starts " + point(series, drawn.get(0)) + ", ends "
                + point(series, drawn.get(drawn.size() - 1));
    }

    private String correlation(Series series, List<Integer> drawn) {
        PairedStatsAccumulator points = new PairedStatsAccumulator();
        drawn.forEach(row ->
                points.add(layout.rows().number(row, layout.x()), layout.rows().number(row, series.column())));
        return points.xStats().populationVariance() > 0 && points.yStats().populationVariance() > 0
                ? String.format(Locale.ROOT, "; correlation %.2f", points.pearsonsCorrelationCoefficient())
                : "";
    }

    private int highest(Series series) {
        return Collections.max(layout.drawn(series), byValue(series));
    }

    private int lowest(Series series) {
        return Collections.min(layout.drawn(series), byValue(series));
    }

    private Comparator<Integer> byValue(Series series) {
        return Comparator.comparingDouble(row -> layout.rows().number(row, series.column()));
    }

    private String point(Series series, int row) {
        return layout.rows().label(row, series.column()) + " at "
                + NoteText.brief(layout.rows().label(row, layout.x()), VALUE_CHARS);
    }

    private static String name(Series series) {
        return NoteText.brief(series.name(), VALUE_CHARS);
    }
}
