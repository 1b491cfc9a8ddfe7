package io.clickhousex.advice.plan;

import static io.clickhousex.advice.plan.CostFinding.figure;
import static io.clickhousex.advice.plan.IndexStep.Kind.PARTITION;
import static io.clickhousex.advice.plan.IndexStep.Kind.SKIP;
import static io.clickhousex.advice.plan.IndexStep.Kind.SORTING_KEY;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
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

    private static final int MOST_COLUMNS_NAMED = 3;

    /** Such a partition mixes many values, so to prune by it is not to find one. */
    private static final Pattern BUCKETS = Pattern.compile("(?i)modulo|hash");

    /** The first gives the rows and parts read, for all of them. */
    List<CostFinding> list() {
        boolean small = rows < LEAST_ROWS && read.parts() < MANY_PARTS;
        if (small || (read.filterColumns().isEmpty() && read.limit() < LEAST_ROWS)) {
            return List.of();
        }
        List<String> causes = new ArrayList<>();
        if (!read.filterColumns().isEmpty()) {
            boolean narrowed = read.isHelpedBy(SORTING_KEY) || read.isHelpedBy(SKIP);
            if (!narrowed) {
                missedKey(causes);
                idleSkipIndexes(causes);
            }
            if (!narrowed || read.parts() >= MANY_PARTS) {
                unprunedPartitions(causes);
            }
        }
        if (causes.isEmpty() && rows >= table.rows() * 0.95) {
            causes.add("no filter narrows it. " + narrowing());
        }
        List<CostFinding> findings = new ArrayList<>();
        for (String cause : causes) {
            findings.add(new CostFinding(rows, (findings.isEmpty() ? size() : table.source()) + ": " + cause));
        }
        return findings;
    }

    private String size() {
        return table.source() + " reads " + (read.mayStopEarly() ? "up to " : "") + figure(rows) + " of "
                + figure(table.rows()) + " rows in " + figure(read.parts()) + " of " + figure(read.allParts())
                + " parts";
    }

    private void missedKey(List<String> causes) {
        List<String> usedKeys = read.indexes(SORTING_KEY).stream()
                .flatMap(index -> index.keys().stream())
                .toList();
        List<String> missing = read.filterColumns().stream()
                .filter(column -> !isPartitionedBy(column))
                .limit(MOST_COLUMNS_NAMED)
                .toList();
        if (missing.isEmpty() || usedKeys.contains(table.leadingKey())) {
            return;
        }
        String filter = "the filter on " + String.join(", ", missing);
        String reorder = "add a projection ordered by " + missing.get(0)
                + (canTryIndex ? ", or measure a skip index with try_index." : ", or add a skip index on it.");
        if (table.sortingKey().isEmpty()) {
            causes.add(filter + " has no sorting key to use. Sort the table, " + reorder);
        } else if (read.filterColumns().stream().anyMatch(column -> mentions(table.leadingKey(), column))) {
            causes.add(filter + " cannot use the sorting key (" + table.sortingKey() + ") as written. Compare "
                    + table.leadingKey() + " itself with constants, outside any function or OR.");
        } else {
            causes.add(filter + " misses the " + (usedKeys.isEmpty() ? "" : "start of the ") + "sorting key ("
                    + table.sortingKey() + "). Filter on " + table.leadingKey() + " too, " + reorder);
        }
    }

    private boolean isPartitionedBy(String column) {
        return isPartitioned()
                && mentions(table.partitionKey(), column)
                && read.indexes(PARTITION).stream()
                        .flatMap(index -> index.keys().stream())
                        .noneMatch(key ->
                                mentions(key, column) && BUCKETS.matcher(key).find());
    }

    private void idleSkipIndexes(List<String> causes) {
        read.indexes(SKIP).stream()
                // Several indexes together are listed as one more, in angle brackets.
                .filter(index -> !index.dropsAny() && !index.name().startsWith("<"))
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
        Optional<String> column =
                read.filterColumns().stream().filter(this::isPartitionedBy).findFirst();
        boolean ignored =
                read.indexes(PARTITION).stream().allMatch(index -> index.keys().isEmpty());
        if (column.isEmpty()) {
            return ". Bound a column of the partition key, " + key + ".";
        }
        return read.isFinal() && ignored
                ? ", as FINAL seeks a row's versions in all of them. Filter on the sorting key (" + table.sortingKey()
                        + ")."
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

    private static boolean mentions(String expression, String column) {
        return Pattern.compile("(?<!\\w)" + Pattern.quote(column) + "(?![\\w(])")
                .matcher(expression)
                .find();
    }
}
