package io.clickhousex.advice.tuning;

import io.clickhousex.clickhouse.GatewayCall;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * An order of the rows that would bring together those that some shapes seek.
 *
 * @param matches for each of those shapes, the rows that one run finds by the key
 */
record RowOrder(List<String> key, Map<QueryShape, Double> matches) {
    private static final int MOST_EQUALITIES = 2;

    /** Equalities and then one range, since nothing after a range narrows a search. Empty if no order serves the shape. */
    static List<String> keyFor(QueryShape shape) {
        Function<RowCondition.Kind, Stream<String>> subjects = kind -> shape.conditions().stream()
                .filter(condition -> condition.kind() == kind)
                .map(RowCondition::subject)
                .distinct();
        return Stream.concat(
                        subjects.apply(RowCondition.Kind.EQUAL).limit(MOST_EQUALITIES),
                        subjects.apply(RowCondition.Kind.RANGE).limit(1))
                .distinct()
                .toList();
    }

    /** One for each leading expression, with the key of the costliest shape that has it. */
    static Stream<RowOrder> all(GatewayCall call, TableWorkload workload) {
        List<QueryShape> shapes = workload.needingHelp().stream()
                .filter(shape -> !shape.isFinal() && !keyFor(shape).isEmpty())
                .toList();
        Set<String> leaders = new HashSet<>();
        return shapes.stream()
                .map(RowOrder::keyFor)
                .filter(key -> leaders.add(key.get(0)))
                .map(key -> {
                    Map<QueryShape, Double> matches = new LinkedHashMap<>();
                    shapes.stream()
                            .filter(shape -> keyFor(shape).contains(key.get(0)))
                            .forEach(shape -> workload.measuring(
                                            call,
                                            "the selectivity of #" + shape.number(),
                                            () -> matching(call, workload.table(), shape, key))
                                    .ifPresent(rows -> matches.put(shape, rows)));
                    return new RowOrder(key, matches);
                });
    }

    private static double matching(GatewayCall call, ReviewedTable table, QueryShape shape, List<String> key) {
        List<String> sought = key.stream().takeWhile(keyFor(shape)::contains).toList();
        return shape.reads().stream()
                .mapToDouble(read -> read.plan().rows()
                        * read.selectivity(
                                call,
                                table,
                                read.conditions().stream()
                                        .filter(condition ->
                                                (condition.isSeekable() && sought.contains(condition.subject()))
                                                        || prunesPartitions(table, condition))
                                        .toList()))
                .average()
                .orElseThrow();
    }

    static boolean prunesPartitions(ReviewedTable table, RowCondition condition) {
        return condition.kind() == RowCondition.Kind.RANGE
                && table.info().columns().stream()
                        .anyMatch(column -> column.inPartitionKey()
                                && ReviewedTable.mentions(condition.subject(), column.name()) > 0);
    }

    /** Each part that a run opens costs it a granule beyond the rows that it finds. */
    List<TableWorkload.ShapeGain> gains(ToDoubleFunction<FilteredRead> rowsAroundMatches) {
        return matches.entrySet().stream()
                .map(match -> new TableWorkload.ShapeGain(
                        match.getKey(),
                        match.getValue()
                                + match.getKey().reads().stream()
                                        .mapToDouble(rowsAroundMatches)
                                        .average()
                                        .orElseThrow()))
                .filter(TableWorkload.ShapeGain::matters)
                .toList();
    }

    String keyText() {
        return key.size() == 1 ? key.get(0) : "(" + String.join(", ", key) + ")";
    }
}
