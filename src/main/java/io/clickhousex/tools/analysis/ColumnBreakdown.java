package io.clickhousex.tools.analysis;

import io.clickhousex.tools.analysis.ColumnFigures.Figure;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One way to count a column's rows.
 *
 * @param sql what to group by, or for {@link Kind#inParts} an array of pairs of a key and a value
 */
record ColumnBreakdown(ColumnFigures column, Kind kind, String sql) {
    /** A number with no more values than this is a code, such as a status. */
    static final int FEW_VALUES = 12;

    /** Up to this many groups cost next to nothing. */
    private static final long CHEAP_GROUPS = 100_000;

    enum Kind {
        VALUES,
        /** The patterns follow from the distinct values. */
        VALUES_AND_PATTERNS,
        RANGES,
        TIMES,
        PATTERNS,
        ELEMENTS,
        MAP_KEYS,
        JSON_KEYS;

        /** Whether it belongs to the read that takes each row apart. */
        boolean inParts() {
            return this == PATTERNS || this == ELEMENTS || hasKeys();
        }

        boolean hasKeys() {
            return this == MAP_KEYS || this == JSON_KEYS;
        }
    }

    static List<ColumnBreakdown> of(ColumnFigures column, boolean contrasts, String timeZone) {
        Map<Kind, String> ways = new EnumMap<>(Kind.class);
        String value = column.sql();
        long distinct = column.count(Figure.DISTINCT);
        boolean cheap = distinct <= CHEAP_GROUPS;
        switch (column.shape()) {
            case NUMBER -> {
                if (cheap || (!column.type().isFloat() && column.repeatsInFocus())) {
                    ways.put(Kind.VALUES, value);
                }
                if (contrasts && distinct > FEW_VALUES) {
                    ways.put(Kind.RANGES, "roundDown(toFloat64(" + value + "), " + edges(column) + ")");
                }
            }
            case TIME -> ways.put(Kind.TIMES, TimeScale.of(column, timeZone).sql());
            case TEXT, LABEL -> {
                if (column.isProse() && (cheap || distinct * 20 < column.count(Figure.PRESENT))) {
                    ways.put(Kind.VALUES_AND_PATTERNS, value);
                } else if (column.isProse()) {
                    ways.put(Kind.PATTERNS, value);
                    if (column.repeatsInFocus()) {
                        ways.put(Kind.VALUES, value);
                    }
                } else if (!column.isAllJson() && (cheap || column.repeats() || column.repeatsInFocus())) {
                    ways.put(Kind.VALUES, value);
                }
            }
            case MAP ->
                ways.put(
                        Kind.MAP_KEYS,
                        "arrayMap((k, v) -> (toString(k), ifNull(toString(v), 'NULL')), mapKeys(%1$s), mapValues(%1$s))"
                                .formatted(value));
            case ARRAY -> {
                // The elements of other arrays are measurements, such as an embedding's.
                if (!column.type().contains("BFloat16", "Float32", "Float64")) {
                    ways.put(
                            Kind.ELEMENTS,
                            "arrayMap(v -> ('', v), arrayDistinct(arrayMap(e -> ifNull(toString(e), 'NULL'), " + value
                                    + ")))");
                }
            }
            default -> {}
        }
        if (column.holdsJson()) {
            ways.put(Kind.JSON_KEYS, "JSONExtractKeysAndValuesRaw(ifNull(toString(" + value + "), ''))");
        }
        return ways.entrySet().stream()
                .map(way -> new ColumnBreakdown(column, way.getKey(), way.getValue()))
                .toList();
    }

    /** The focus rows have edges of their own, since they may all lie in one tail. The first edge is below any value. */
    private static List<Double> edges(ColumnFigures column) {
        boolean whole = !column.type().isFloat() && !column.type().isDecimal();
        Stream<Double> quantiles = Stream.of(Figure.QUANTILES, Figure.QUANTILES_IN_FOCUS)
                .flatMap(figure -> column.numbers(figure).stream())
                .map(edge -> whole ? Math.rint(edge) : Double.parseDouble(SummaryText.rounded(edge)));
        return Stream.concat(Stream.of(-Double.MAX_VALUE), quantiles)
                .distinct()
                .sorted()
                .toList();
    }
}
