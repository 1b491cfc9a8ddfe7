package io.clickhousex.advice.plan;

import java.util.List;
import java.util.Set;

/**
 * One step of a plan that reads a MergeTree table.
 *
 * @param source {@code database.table} without quotes, or the name of a projection
 * @param limit the rows after which it stops, or {@link #NO_LIMIT}
 */
record TableRead(
        String source,
        long parts,
        long granules,
        List<IndexStep> indexes,
        Set<String> columns,
        List<ColumnFilter> filters,
        long limit,
        boolean isFinal) {
    static final long NO_LIMIT = Long.MAX_VALUE;

    boolean mayStopEarly() {
        return limit != NO_LIMIT;
    }

    boolean isOfProjection() {
        return !source.contains(".");
    }

    long allParts() {
        return indexes.isEmpty() ? parts : indexes.get(0).parts();
    }

    long allGranules() {
        return indexes.isEmpty() ? granules : indexes.get(0).before();
    }

    List<IndexStep> indexes(IndexStep.Kind kind) {
        return indexes.stream().filter(index -> index.kind() == kind).toList();
    }

    /** The parts of the sorting key that the filter used. */
    List<String> usedKeys() {
        return indexes(IndexStep.Kind.SORTING_KEY).stream()
                .flatMap(index -> index.keys().stream())
                .toList();
    }

    boolean isHelpedBy(IndexStep.Kind kind) {
        return indexes(kind).stream().anyMatch(IndexStep::helps);
    }
}
