package io.clickhousex.advice.plan;

import static io.clickhousex.advice.plan.Finding.figure;

import io.clickhousex.clickhouse.QueryFailure;
import io.clickhousex.clickhouse.ServerVersion;
import io.clickhousex.clickhouse.Visit;
import io.clickhousex.results.Clip;
import io.clickhousex.sql.ReadStatement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** What makes a select costly, worst first. */
public final class Findings {
    private static final int MOST_FINDINGS = 6;
    private static final int MOST_CHARS = 500;

    /** Each costs catalogue queries, so only the largest are looked into. */
    private static final int MOST_READS = 5;

    private static final int MANY_PARTITIONS = 300;
    private static final int WIDE_COLUMNS = 15;
    private static final long LARGE_RIGHT_SIDE = 1_000_000;

    /** From this size on, the right side should at least be the smaller one. */
    private static final long NOTABLE_RIGHT_SIDE = 200_000;

    private final Visit visit;
    private final Estimate estimate;
    private final ServerVersion version;
    private final List<Finding> found = new ArrayList<>();
    private final List<String> unseen = new ArrayList<>();
    private final Map<TableFacts, OptionalLong> partitions = new HashMap<>();

    private Findings(Visit visit, Estimate estimate, ServerVersion version) {
        this.version = version;
        this.visit = visit;
        this.estimate = estimate;
    }

    /** Empty for a query that is good as it stands. What could not be looked at comes last. */
    public static List<String> of(Visit visit, ReadStatement select) {
        try {
            return of(visit, new Estimate(visit, select));
        } catch (QueryFailure noPlan) {
            return List.of(Clip.middle("Not seen: the plan. " + noPlan.getMessage(), MOST_CHARS));
        }
    }

    static List<String> of(Visit visit, Estimate estimate) {
        return of(visit, estimate, visit.login().version());
    }

    static List<String> of(Visit visit, Estimate estimate, ServerVersion version) {
        return new Findings(visit, estimate, version).list();
    }

    private List<String> list() {
        Plan plan = estimate.plan();
        plan.joins().forEach(this::largeRightSide);
        List<TableRead> reads = plan.reads().stream()
                .sorted(Comparator.comparingLong(estimate::rows).reversed())
                .toList();
        reads.stream().limit(MOST_READS).forEach(this::examine);
        long otherRows = reads.stream()
                .skip(MOST_READS)
                .mapToLong(read -> Math.min(estimate.rows(read), read.limit()))
                .sum();
        if (otherRows >= ReadFindings.LEAST_ROWS) {
            found.add(new Finding(
                    otherRows,
                    figure(reads.size() - MOST_READS) + " smaller reads, not examined, take " + figure(otherRows)
                            + " rows. Read fewer tables."));
        }
        if (estimate.planningRows() >= ReadFindings.LEAST_ROWS) {
            found.add(new Finding(
                    estimate.planningRows(),
                    "Scalar or IN subqueries read " + figure(estimate.planningRows())
                            + " rows that the plan does not show. Analyze each on its own, and narrow it."));
        }
        if (plan.readsRemotely()) {
            unseen.add("Not seen: what other servers read. Analyze the query on a local table.");
        }
        Stream<String> worst = found.stream()
                .sorted(Comparator.comparingLong(Finding::weight).reversed())
                .map(Finding::text)
                .distinct()
                .limit(MOST_FINDINGS);
        return Stream.concat(worst, unseen.stream().distinct())
                .map(text -> Clip.middle(text, MOST_CHARS))
                .toList();
    }

    private void examine(TableRead read) {
        TableFacts table = estimate.table(read).orElse(null);
        long rows = estimate.rows(read);
        if (table == null) {
            // The engine chose a projection as the cheapest way, so there is nothing to say of one.
            if (!read.isOfProjection()) {
                unseen.add("Not seen: the keys of " + read.source() + ", of which it reads " + figure(rows)
                        + " rows, as system.tables does not show it to this login.");
            }
            return;
        }
        boolean worthCounting = !table.partitionKey().isEmpty()
                && (read.allParts() > MANY_PARTITIONS || (read.allParts() > 1 && rows >= ReadFindings.LEAST_ROWS));
        OptionalLong count =
                worthCounting ? partitions.computeIfAbsent(table, key -> key.partitions(visit)) : OptionalLong.empty();
        found.addAll(new ReadFindings(read, table, rows, count, !version.isBefore(26, 6)).list());
        if (read.columns().size() >= WIDE_COLUMNS && table.rows() >= ReadFindings.LEAST_ROWS && rows > 0) {
            wideRead(read, table, Math.min(rows, read.limit()));
        }
        if (worthCounting && count.orElse(read.allParts()) > MANY_PARTITIONS) {
            manyPartitions(read, table, count);
        }
    }

    private void largeRightSide(Plan.Join join) {
        long left = join.left().stream().mapToLong(estimate::rows).sum();
        long right = join.right().stream().mapToLong(estimate::rows).sum();
        boolean larger = right > left;
        if (right >= (larger ? NOTABLE_RIGHT_SIDE : LARGE_RIGHT_SIDE)) {
            TableRead largest = join.right().stream()
                    .max(Comparator.comparingLong(estimate::rows))
                    .orElseThrow();
            found.add(new Finding(
                    right,
                    "A join holds up to " + figure(right) + " rows of " + largest.source()
                            + " in memory as its right side. Filter or aggregate that side in a subquery"
                            + (larger ? ", or put the smaller side on the right." : ".")));
        }
    }

    private void wideRead(TableRead read, TableFacts table, long rows) {
        Map<String, Long> all = table.columnBytes(visit);
        List<Map.Entry<String, Long>> taken = all.entrySet().stream()
                .filter(column -> read.columns().contains(column.getKey()))
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .toList();
        // The star leaves out materialized and alias columns.
        if (taken.size() < WIDE_COLUMNS || taken.size() < all.size() * 0.7) {
            return;
        }
        List<Map.Entry<String, Long>> largest = taken.subList(0, 3);
        long bytes = taken.stream().mapToLong(Map.Entry::getValue).sum();
        String heavy = bytes == 0
                ? ""
                : "; "
                        + String.join(
                                ", ", largest.stream().map(Map.Entry::getKey).toList()) + " are "
                        + 100 * largest.stream().mapToLong(Map.Entry::getValue).sum() / bytes + "% of the bytes";
        found.add(new Finding(
                rows,
                table.source() + ": " + taken.size() + " of " + all.size() + " columns are read, as by SELECT *" + heavy
                        + ". Name only the columns needed."));
    }

    private void manyPartitions(TableRead read, TableFacts table, OptionalLong count) {
        String text = count.isPresent()
                ? figure(count.getAsLong()) + " partitions, by " + table.partitionKey() + ". Partition it"
                : figure(read.allParts()) + " parts, partitioned by " + table.partitionKey()
                        + ". Counting partitions needs SELECT on system.parts; if there are over 300, partition it";
        found.add(new Finding(0, table.source() + " has " + text + " more coarsely, such as by month."));
    }
}
