package io.clickhousex.advice.tuning;

import io.clickhousex.advice.tuning.ColumnSample.StoredColumn;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.List;
import java.util.function.Consumer;

/** Proposes a dictionary for a text column that has few values. */
final class LowCardinalityAdviser implements TuningAdviser {
    /** Beyond this, a part keeps several dictionaries. */
    private static final long MOST_VALUES = 8_000;

    @Override
    public String subject() {
        return "LowCardinality";
    }

    /** It is the first to need the sample, which the later advisers then have. */
    @Override
    public double shareOfTime() {
        return 0.85;
    }

    @Override
    public void advise(GatewayCall call, TableWorkload workload, Consumer<TuningProposal> proposals) {
        ReviewedTable table = workload.table();
        List<StoredColumn> columns = workload.sample().largeColumns(call).stream()
                .filter(column -> ColumnSample.isPlain(column)
                        && column.type().is("String", "FixedString")
                        && column.distinct() <= Math.min(MOST_VALUES, column.sampled() / 10)
                        && !table.dependsOn(column.name()))
                .toList();
        List<Double> sizes = workload.sample()
                .sizes(call, columns.stream().map(column -> size(table, column)).toList());
        for (int i = 0; i < columns.size(); i++) {
            StoredColumn column = columns.get(i);
            double saved = column.bytes() - sizes.get(i);
            if (saved >= column.bytes() / 3 && table.isWorthSaving(saved, 0.05)) {
                String name = SqlQuoting.name(column.name());
                proposals.accept(TuningProposal.ofSpace(
                        table,
                        name,
                        saved,
                        "Make " + name + " LowCardinality, as the sample has "
                                + CompactText.count(column.distinct(), "value") + ": "
                                + ColumnSample.wording(table, column, sizes.get(i)),
                        table.alterWithFronts("MODIFY COLUMN " + name + " LowCardinality(" + column.typeName() + ")")));
            }
        }
    }

    /** The estimate would unpack a LowCardinality value, so a hash stands in for its place in the dictionary that each part keeps. */
    private static String size(ReviewedTable table, StoredColumn column) {
        String place = (column.distinct() < 256 ? "toUInt8" : "toUInt16") + "(cityHash64(" + column.values() + "))";
        return ColumnSample.bytes(column, place, column.codec()) + " + sum(length(" + column.values() + ")) / 2 * "
                + Math.min(1, (double) column.distinct() * table.info().row().number("active_parts") / table.rows());
    }
}
