package io.clickhousex.advice.plan;

import static io.clickhousex.advice.plan.ColumnFilter.Shape.COMPUTED;
import static io.clickhousex.advice.plan.ColumnFilter.Shape.SEEK;
import static io.clickhousex.advice.plan.ColumnFilter.Shape.SUBSTRING;
import static io.clickhousex.advice.plan.ColumnFilter.Shape.WORD;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The index that would serve a filter which nothing serves now. It never proposes to ask another question.
 *
 * @param indexes those that the table has
 * @param canTryIndex whether the server is new enough for {@code try_index}
 */
record IndexAdvice(TableRead read, TableFacts table, List<SkipIndex> indexes, boolean canTryIndex) {
    private static final int MOST_COLUMNS_NAMED = 3;

    /** An index of the table that the filter would use if it were written otherwise. */
    Optional<SkipIndex> overlooked(ColumnFilter filter) {
        if (filter.shape() != SUBSTRING && filter.shape() != WORD) {
            return Optional.empty();
        }
        return on(filter)
                .filter(index -> index.holdsWords() || index.holdsFragments())
                .filter(index -> !isTried(index) || (index.holdsWords() && filter.shape() == SUBSTRING))
                .findFirst();
    }

    /** Takes conditions that an index can serve. Empty if each has an index that was tried. */
    Optional<String> cause(List<ColumnFilter> filters) {
        return filters.stream()
                .flatMap(filter -> overlooked(filter).map(index -> rewrite(filter, index)).stream())
                .findFirst()
                .or(() -> hiddenKey(filters))
                .or(() -> missedKey(filters))
                .or(() -> filters.stream()
                        .filter(filter -> on(filter).noneMatch(this::isTried))
                        .min(Comparator.comparing(filter -> filter.shape() == COMPUTED))
                        .map(this::newIndex));
    }

    private static String rewrite(ColumnFilter filter, SkipIndex index) {
        return "the filter on " + filter.column() + " cannot use skip index " + index.name() + " as written. "
                + (index.holdsWords()
                        ? "If you seek a whole word, write hasToken(" + index.expression() + ", 'word')."
                        : "Write " + index.expression() + " LIKE '%text%'.");
    }

    private Optional<String> hiddenKey(List<ColumnFilter> filters) {
        return filters.stream()
                .filter(filter -> (filter.shape() == SEEK || filter.shape() == COMPUTED)
                        && TableFacts.mentions(table.leadingKey(), filter.column()))
                .findFirst()
                .map(filter -> "the filter on " + filter.column() + " cannot use the sorting key (" + table.sortingKey()
                        + ") as written. Compare " + table.leadingKey()
                        + " itself with constants, outside any function or OR.");
    }

    private Optional<String> missedKey(List<ColumnFilter> filters) {
        List<String> columns = filters.stream()
                .filter(filter -> filter.shape() == SEEK && on(filter).noneMatch(SkipIndex::holdsWords))
                .map(ColumnFilter::column)
                .distinct()
                .limit(MOST_COLUMNS_NAMED)
                .toList();
        if (columns.isEmpty()) {
            return Optional.empty();
        }
        String miss = table.sortingKey().isEmpty()
                ? " has no sorting key to use"
                : " misses the " + (read.usedKeys().isEmpty() ? "" : "start of the ") + "sorting key ("
                        + table.sortingKey() + ")";
        return Optional.of(
                "the filter on " + String.join(", ", columns) + miss + ". Add a projection ordered by " + columns.get(0)
                        + (canTryIndex ? ", or measure a skip index with try_index." : ", or a skip index on it."));
    }

    private String newIndex(ColumnFilter filter) {
        String subject = filter.subject();
        return "no index serves the filter on " + filter.column() + ". "
                + switch (filter.shape()) {
                    case LOOKUP -> "Add the skip index " + subject + " TYPE bloom_filter.";
                    case WORD -> "Add the skip index " + subject + " TYPE tokenbf_v1(65536, 3, 0).";
                    case SUBSTRING ->
                        "Add the skip index " + subject + " TYPE ngrambf_v1(4, 65536, 3, 0), which serves " + subject
                                + " LIKE.";
                    default ->
                        canTryIndex
                                ? "Measure a skip index on the compared expression with try_index."
                                : "Add a skip index on the compared expression.";
                };
    }

    private Stream<SkipIndex> on(ColumnFilter filter) {
        return indexes.stream().filter(index -> TableFacts.mentions(index.expression(), filter.column()));
    }

    private boolean isTried(SkipIndex index) {
        return read.indexes(IndexStep.Kind.SKIP).stream()
                .anyMatch(step -> step.name().equals(index.name()));
    }
}
