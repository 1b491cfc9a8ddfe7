package io.clickhousex.advice.plan;

import static io.clickhousex.advice.plan.CostFinding.figure;
import static io.clickhousex.advice.plan.IndexStep.Kind.PARTITION;
import static io.clickhousex.advice.plan.IndexStep.Kind.SKIP;
import static io.clickhousex.advice.plan.IndexStep.Kind.SORTING_KEY;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Why one read takes as many rows as it does.
 *
 * @param partitions empty where the login cannot count them
 * @param canTryIndex whether the server is new enough for {@code try_index}
 */
record ReadFindings(TableRead read, TableFacts table, long rows, OptionalLong partitions, boolean canTryIndex) {
    /** A few granules are read in no time, however they are found. */
    static final long LEAST_ROWS = 50_000;

    /** With this many parts, even a lookup by key, or a read of few rows, opens many files. */
    private static final long MANY_PARTS = 50;

    /** Such a partition mixes many values, so to prune by it is not to find one. */
    private static final Pattern BUCKETS = Pattern.compile("(?i)modulo|hash");

    /**
     * The first gives the rows and parts read, for all of them.
     *
     * @param mustNarrow whether to read the whole table is a fault in itself, and not what the query intends
     * @param said the causes that are given already, to which these are added
     */
    List<CostFinding> list(Supplier<List<SkipIndex>> indexes, boolean mustNarrow, Set<String> said) {
        boolean small = rows < LEAST_ROWS && read.parts() < MANY_PARTS;
        if (small || (read.filters().isEmpty() && read.limit() < LEAST_ROWS)) {
            return List.of();
        }
        List<String> causes = new ArrayList<>();
        if (read.filters().stream().anyMatch(ColumnFilter::isIndexable)) {
            boolean narrowed = read.isHelpedBy(SORTING_KEY) || read.isHelpedBy(SKIP);
            if (!narrowed) {
                IndexAdvice advice = new IndexAdvice(read, table, indexes.get(), canTryIndex);
                missingIndex(advice).ifPresent(causes::add);
                idleSkipIndexes(advice, causes);
            }
            if (!narrowed || read.parts() >= MANY_PARTS) {
                unprunedPartitions(causes);
            }
        }
        if (mustNarrow && causes.isEmpty() && rows >= table.rows() * 0.95) {
            causes.add("no filter narrows it. " + narrowing());
        }
        List<CostFinding> findings = new ArrayList<>();
        for (String cause : causes) {
            if (said.add(table.source() + cause)) {
                findings.add(new CostFinding(rows, (findings.isEmpty() ? size() : table.source()) + ": " + cause));
            }
        }
        return findings;
    }

    private String size() {
        return table.source() + " reads " + (read.mayStopEarly() ? "up to " : "") + figure(Math.min(rows, table.rows()))
                + " of "
                + figure(table.rows()) + " rows in " + figure(read.parts()) + " of " + figure(read.allParts())
                + " parts";
    }

    private Optional<String> missingIndex(IndexAdvice advice) {
        return read.usedKeys().contains(table.leadingKey())
                ? Optional.empty()
                : advice.cause(read.filters().stream()
                        .filter(filter -> filter.isIndexable() && !isPartitionedBy(filter.column()))
                        .toList());
    }

    private boolean isPartitionedBy(String column) {
        return isPartitioned()
                && TableFacts.mentions(table.partitionKey(), column)
                && read.indexes(PARTITION).stream()
                        .flatMap(index -> index.keys().stream())
                        .noneMatch(key -> TableFacts.mentions(key, column)
                                && BUCKETS.matcher(key).find());
    }

    private void idleSkipIndexes(IndexAdvice advice, List<String> causes) {
        List<String> overlooked = read.filters().stream()
                .flatMap(filter -> advice.overlooked(filter).stream())
                .map(SkipIndex::name)
                .toList();
        read.indexes(SKIP).stream()
                // Several indexes together are listed as one more, in angle brackets.
                .filter(index ->
                        !index.dropsAny() && !index.name().startsWith("<") && !overlooked.contains(index.name()))
                .forEach(index -> causes.add("skip index " + index.name() + " drops 0 of " + figure(index.before())
                        + " granules. Materialize it if it is new, or "
                        + (canTryIndex ? "measure another type with try_index." : "use another type.")));
    }

    private void unprunedPartitions(List<String> causes) {
        if (isPartitioned() && read.indexes(PARTITION).stream().noneMatch(IndexStep::dropsAny)) {
            String all = partitions.isPresent()
                    ? "none of its " + figure(partitions.getAsLong()) + " partitions is pruned"
                    : "no partition is pruned";
            causes.add(all + pruning());
        }
    }

    private String pruning() {
        String key = table.partitionKey();
        Optional<String> column = read.filters().stream()
                .map(ColumnFilter::column)
                .filter(this::isPartitionedBy)
                .findFirst();
        boolean ignored =
                read.indexes(PARTITION).stream().allMatch(index -> index.keys().isEmpty());
        if (column.isEmpty()) {
            return ". If part of the table will do, bound a column of the partition key, " + key + ".";
        }
        return read.isFinal() && ignored
                ? ", as FINAL seeks a row's versions in all of them. If part of the table will do, filter on the sorting key ("
                        + table.sortingKey() + ")."
                : " by " + key + ". Compare " + column.get() + " itself with a narrower range.";
    }

    private String narrowing() {
        List<String> keys = new ArrayList<>();
        if (!table.sortingKey().isEmpty()) {
            keys.add("the sorting key (" + table.sortingKey() + ")");
        }
        if (isPartitioned()) {
            keys.add("the partition key, " + table.partitionKey());
        }
        return keys.isEmpty()
                ? "Give the table a sorting key to filter on."
                : "If part of it will do, filter on " + String.join(" or ", keys) + ".";
    }

    private boolean isPartitioned() {
        return !table.partitionKey().isEmpty() && partitions.orElse(read.allParts()) > 1;
    }
}
