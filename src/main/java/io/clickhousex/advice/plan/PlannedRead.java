package io.clickhousex.advice.plan;

import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.sql.HypotheticalIndex;
import io.clickhousex.sql.ReadStatement;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** What the engine would read for a select of one MergeTree table. */
public final class PlannedRead {
    private final ScanEstimate estimate;

    public PlannedRead(GatewayCall call, ReadStatement select) {
        estimate = new ScanEstimate(call, select);
    }

    public long rows() {
        return estimate.mostRows();
    }

    public long parts() {
        return reads().mapToLong(TableRead::parts).sum();
    }

    public long granules() {
        return reads().mapToLong(TableRead::granules).sum();
    }

    public boolean usesProjection() {
        return reads().anyMatch(TableRead::isOfProjection);
    }

    /** Whether the sorting key spares it a fair share of the table. */
    public boolean usesKey() {
        return reads().anyMatch(read -> !read.isOfProjection() && read.isHelpedBy(IndexStep.Kind.SORTING_KEY));
    }

    /** Whether the filter is one that this skip index of the table applies to. */
    public boolean consults(String index) {
        return reads().flatMap(read -> read.indexes(IndexStep.Kind.SKIP).stream())
                .anyMatch(step -> step.name().equals(index));
    }

    /** The share of its rows that it would still read with this index. Empty if the engine could not measure it. */
    public OptionalDouble shareLeftBy(GatewayCall call, HypotheticalIndex index) {
        return reads().flatMap(read -> estimate.table(read).stream())
                .findFirst()
                .map(table -> IndexTrial.shareLeft(call, estimate, table, index))
                .orElse(OptionalDouble.empty());
    }

    private Stream<TableRead> reads() {
        return estimate.plan().reads().stream();
    }
}
