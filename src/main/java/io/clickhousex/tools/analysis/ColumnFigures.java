package io.clickhousex.tools.analysis;

import static io.clickhousex.tools.analysis.SummarySource.IN_FOCUS;
import static java.util.stream.Collectors.joining;

import io.clickhousex.clickhouse.rows.ResultColumn;
import io.clickhousex.sql.lex.DataType;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;

/** What the first read finds of one column. It decides how the later reads break the column down. */
final class ColumnFigures {
    enum Figure {
        PRESENT,
        PRESENT_IN_FOCUS,
        DISTINCT,
        DISTINCT_IN_FOCUS,
        MIN,
        MAX,
        MEAN,
        NOT_FINITE,
        QUANTILES,
        QUANTILES_IN_FOCUS,
        SPAN,
        FILLED,
        MANY_WORDY,
        OBJECTS,
        EXAMPLE,
        SOME_PATTERNS
    }

    /** The levels of {@link Figure#QUANTILES}. */
    static final List<Double> LEVELS = IntStream.rangeClosed(1, 99)
            .filter(percent -> percent % 5 == 0 || percent < 3 || percent > 97)
            .mapToObj(percent -> percent / 100.0)
            .toList();

    /** Some short texts of a column, to judge its kind by. That costs less than a search in every row. */
    private static final String SAMPLE = "groupArraySampleIf(5000, 1)(#, length(#) BETWEEN 1 AND 600)";

    /** Words with spaces or other marks between them, or in a script that needs none, such as Chinese. */
    private static final String IS_WORDY = "line -> match(line, '[\\\\s/|;]|=[^=]|[^[:ascii:]]{4}')";

    /** Where texts are so long on average, the sample may have missed most of them. */
    private static final int LONG_TEXT = 300;

    private final ResultColumn column;
    private final DataType type;
    private final ColumnShape shape;
    private final String sql;
    private final Map<Figure, String> aggregates = new EnumMap<>(Figure.class);
    private final Map<Figure, String> answers = new EnumMap<>(Figure.class);

    ColumnFigures(ResultColumn column, String alias, boolean hasFocus) {
        this.column = column;
        type = column.dataType();
        shape = ColumnShape.of(type);
        // These cannot be a key of GROUP BY as they are.
        boolean mixed = shape == ColumnShape.LABEL && (type.is("Tuple") || type.contains("Variant", "Dynamic"));
        sql = mixed ? "if(isNull(%1$s), NULL, toString(%1$s))".formatted(alias) : alias;
        ask(Figure.PRESENT, "countIf(isNotNull(#))");
        if (hasFocus) {
            ask(Figure.PRESENT_IN_FOCUS, "countIf(isNotNull(#) AND " + IN_FOCUS + ")");
        }
        if (shape.isSingleValue()) {
            ask(Figure.DISTINCT, "uniq(#)");
            if (hasFocus) {
                ask(Figure.DISTINCT_IN_FOCUS, "uniqIf(#, " + IN_FOCUS + ")");
            }
        }
        switch (shape) {
            case NUMBER -> askOfNumber(hasFocus);
            case TIME -> {
                ask(Figure.MIN, "min(#)");
                ask(Figure.MAX, "max(#)");
                ask(
                        Figure.SPAN,
                        "arrayConcat([toFloat64(min(%1$s))], quantiles(0.01, 0.99)(%1$s), [toFloat64(max(%1$s))])"
                                .formatted(seconds()));
            }
            case TEXT -> {
                ask(Figure.FILLED, "countIf(# != '')");
                ask(Figure.MANY_WORDY, "arrayCount(%s, %s) * 4 > length(%2$s)".formatted(IS_WORDY, SAMPLE));
                ask(
                        Figure.SOME_PATTERNS,
                        TextPatterns.sampled("uniq(#)", "arrayFilter(%s, %s)".formatted(IS_WORDY, SAMPLE)));
                ask(Figure.OBJECTS, "countIf(startsWith(#, '{') AND endsWith(#, '}'))");
                ask(Figure.MEAN, "avg(length(#))");
                ask(Figure.EXAMPLE, "leftUTF8(any(#), 200)");
            }
            case LABEL -> ask(Figure.EXAMPLE, "leftUTF8(toString(any(#)), 200)");
            case ARRAY -> {
                ask(Figure.MIN, "min(length(#))");
                ask(Figure.MAX, "max(length(#))");
            }
            default -> {}
        }
    }

    private void askOfNumber(boolean hasFocus) {
        String finite = type.isFloat() ? "isFinite(toFloat64(#))" : "1";
        String quantiles =
                LEVELS.stream().map(String::valueOf).collect(joining(", ", "quantilesIf(", ")(toFloat64(#), "));
        ask(Figure.MIN, "minIf(#, " + finite + ")");
        ask(Figure.MAX, "maxIf(#, " + finite + ")");
        ask(Figure.MEAN, "avgIf(toFloat64(#), " + finite + ")");
        ask(Figure.QUANTILES, quantiles + finite + ")");
        if (type.isFloat()) {
            ask(Figure.NOT_FINITE, "countIf(NOT " + finite + ")");
        }
        if (hasFocus) {
            ask(Figure.QUANTILES_IN_FOCUS, quantiles + finite + " AND " + IN_FOCUS + ")");
        }
    }

    private void ask(Figure figure, String aggregate) {
        aggregates.put(figure, aggregate.replace("#", sql));
    }

    Collection<String> aggregates() {
        return aggregates.values();
    }

    /** Takes one cell for each of {@link #aggregates}. */
    void take(Iterator<String> cells) {
        aggregates.keySet().forEach(figure -> answers.put(figure, cells.next()));
    }

    String name() {
        return column.name();
    }

    DataType type() {
        return type;
    }

    ColumnShape shape() {
        return shape;
    }

    String sql() {
        return sql;
    }

    /** A time as seconds since 1970, with a date taken to be in UTC. */
    String seconds() {
        return "toInt64(" + sql + ")" + (type.isDateTime() ? "" : " * 86400");
    }

    /** Empty for NULL, and for a figure that was not asked for. */
    String text(Figure figure) {
        return answers.getOrDefault(figure, "");
    }

    long count(Figure figure) {
        return NumberUtils.toLong(text(figure));
    }

    /** Those of an array or a single number that are finite. */
    List<Double> numbers(Figure figure) {
        return Stream.of(text(figure).split("[\\[,\\]]", -1))
                .map(number -> NumberUtils.toDouble(number, Double.NaN))
                .filter(Double::isFinite)
                .toList();
    }

    /** Sentences, log lines or paths, in enough variety for patterns to say more than values. */
    boolean isProse() {
        boolean isLong = numbers(Figure.MEAN).stream().anyMatch(length -> length > LONG_TEXT);
        return (count(Figure.MANY_WORDY) == 1 || isLong) && count(Figure.DISTINCT) > 8 && !isAllJson();
    }

    boolean holdsJson() {
        return shape == ColumnShape.JSON || count(Figure.OBJECTS) * 10 > count(Figure.FILLED);
    }

    boolean isAllJson() {
        return count(Figure.OBJECTS) * 100 > count(Figure.FILLED) * 99;
    }

    /** The margin is several times the error of the estimate. */
    boolean repeats() {
        return count(Figure.DISTINCT) < 0.96 * count(Figure.PRESENT);
    }

    boolean repeatsInFocus() {
        return count(Figure.DISTINCT_IN_FOCUS) < 0.96 * count(Figure.PRESENT_IN_FOCUS);
    }
}
