package io.clickhousex.advice.plan;

import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.HypotheticalIndex;
import io.clickhousex.sql.ReadStatement;
import java.util.List;
import java.util.OptionalDouble;
import java.util.regex.Pattern;

/** Measures a skip index without building it. */
public final class IndexTrial {
    private static final int MOST_DECLARATIONS = 16;

    private IndexTrial() {}

    /** One sentence, with the share of data that the index would skip. */
    public static String measure(GatewayCall call, ReadStatement select, HypotheticalIndex index) {
        ScanEstimate estimate = new ScanEstimate(call, select);
        List<TableRead> reads = estimate.plan().reads();
        if (estimate.plan().readsRemotely()) {
            throw new UserException(
                    "try_index cannot measure what other servers read, and one shard's share would mislead. To measure one shard, send the query on its local table"
                            + reads.stream()
                                    .filter(read -> !read.isOfProjection())
                                    .findFirst()
                                    .map(read -> ", " + read.source())
                                    .orElse("")
                            + ".");
        }
        if (reads.size() != 1 || reads.get(0).isOfProjection()) {
            throw new UserException("try_index needs a query that scans one MergeTree table, once and not through a"
                    + " projection. Send only the SELECT with the filter.");
        }
        TableFacts table = estimate.table(reads.get(0))
                .orElseThrow(() -> new UserException(
                        "try_index needs a login that can see " + reads.get(0).source() + " in system.tables."));
        return sentence(report(call, estimate, table, index), table);
    }

    /** The share of its granules that the select would still read. Empty if the engine could not measure it. */
    static OptionalDouble shareLeft(
            GatewayCall call, ScanEstimate estimate, TableFacts table, HypotheticalIndex index) {
        String report = report(call, estimate, table, index);
        if (values(report, "skip_ratio").isEmpty()) {
            return OptionalDouble.of(1);
        }
        List<String> granules = values(report, "marks");
        // The report's baseline has the parts that a real read skips by their statistics.
        double before = Math.min(Double.parseDouble(granules.get(0)), (double)
                estimate.plan().reads().stream().mapToLong(TableRead::granules).sum());
        return values(report, "source").contains("empirical")
                ? OptionalDouble.of(Math.min(1, Double.parseDouble(granules.get(1)) / Math.max(1, before)))
                : OptionalDouble.empty();
    }

    private static String report(GatewayCall call, ScanEstimate estimate, TableFacts table, HypotheticalIndex index) {
        // The engine builds the index in memory over every row in range, whatever the LIMIT.
        ScanBudget.require(call, estimate, estimate.mostRows(), "try_index");
        // Behind a balancer, each declaration reaches one more node, on any of which the measuring may land.
        for (int declarations = 1; declarations <= MOST_DECLARATIONS; declarations *= 2) {
            for (int i = 0; i < declarations; i++) {
                call.declare(
                        index.declareOn(table.name().database(), table.name().name()));
            }
            String report = call.text(ScanBudget.counted(call, index.measure(estimate.select())));
            if (!report.contains("No hypothetical indexes defined")) {
                return report;
            }
        }
        throw new UserException(
                "The server lost the session that held the index. try_index needs a DSN of one server, not of a load balancer.");
    }

    private static String sentence(String report, TableFacts table) {
        List<String> ratio = values(report, "skip_ratio");
        if (ratio.isEmpty()) {
            return "The index would skip 0% of the data: " + String.join("; ", values(report, "reason")) + ".";
        }
        if (values(report, "source").contains("applicability_only")) {
            return "The index suits this filter, but ClickHouse could not measure how much it would skip.";
        }
        List<String> granules = values(report, "marks");
        return "The index would skip " + ratio.get(0) + " of the data that the query reads from " + table.source()
                + ", leaving " + granules.get(1) + " of " + granules.get(0) + " granules.";
    }

    private static List<String> values(String report, String key) {
        return Pattern.compile("(?m)^ +" + key + ": +(.+)$")
                .matcher(report)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
