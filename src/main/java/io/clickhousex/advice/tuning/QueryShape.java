package io.clickhousex.advice.tuning;

import static java.util.stream.Collectors.joining;

import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import java.util.List;

/**
 * The logged selects that differ only in their constants.
 *
 * @param number its rank by cost, from 1
 * @param reads one for each example, and none if the shape could not be analysed
 * @param isWhole whether those are all the ways in which it reads the table
 */
record QueryShape(
        int number,
        CatalogRow logged,
        List<String> columns,
        List<FilteredRead> reads,
        List<String> groupedBy,
        boolean isFinal,
        boolean isWhole) {
    /** A few granules are read in no time, however they are found. */
    private static final long LEAST_ROWS = 50_000;

    /** What one run reads of the table. A LIMIT or a join may have spared it some of what its filter alone would. */
    double rows() {
        return Math.min(
                (double) logged.number("most_rows"),
                reads.stream().mapToLong(read -> read.plan().rows()).average().orElse(0));
    }

    double allRows() {
        return rows() * logged.number("runs");
    }

    List<RowCondition> conditions() {
        return reads.isEmpty() ? List.of() : reads.get(0).conditions();
    }

    boolean usesKey() {
        return reads.stream().anyMatch(read -> read.plan().usesKey());
    }

    /** Whether it filters, and still reads enough to be worth a change. A query that ran once is no workload. */
    boolean needsHelp() {
        return rows() >= LEAST_ROWS
                && !conditions().isEmpty()
                && logged.number("runs") > 1
                && reads.stream().noneMatch(read -> read.plan().usesProjection());
    }

    String text(ReviewedTable table) {
        String filters =
                conditions().stream().map(RowCondition::subject).distinct().collect(joining(", "));
        String key = filters.isEmpty()
                ? ""
                : usesKey()
                        ? " (uses the key)"
                        : reads.stream().anyMatch(read -> read.plan().usesProjection())
                                ? " (uses a projection)"
                                : rows() < table.rows() / 5.0
                                        ? " (misses the key, but reads little)"
                                        : " (misses the key)";
        return "#" + number + ": " + CompactText.count(logged.number("runs"), "run") + ", " + logged.number("millis")
                + " ms, "
                + CompactText.rows(logged.number("rows")) + " read"
                + (reads.isEmpty()
                        ? ""
                        : filters.isEmpty()
                                ? "; no filter on constants"
                                : "; filters by " + CompactText.prose(filters, 80) + key)
                + (groupedBy.isEmpty() ? "" : "; groups by " + CompactText.prose(String.join(", ", groupedBy), 60))
                + ": " + CompactText.prose(logged.text("shape"), 130);
    }
}
