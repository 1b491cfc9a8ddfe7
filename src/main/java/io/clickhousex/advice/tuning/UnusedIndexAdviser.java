package io.clickhousex.advice.tuning;

import io.clickhousex.advice.plan.SkipIndex;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.sql.DdlReader;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Proposes to drop a skip index that no logged query could use. */
final class UnusedIndexAdviser implements TuningAdviser {
    static final int LEAST_QUERIES = 20;

    private static final String SIZE = """
            SELECT sum(data_compressed_bytes + marks_bytes) AS bytes FROM system.data_skipping_indices
            WHERE database = {database:String} AND table = {table:String} AND name = {name:String}""";

    @Override
    public String subject() {
        return "unused indexes";
    }

    @Override
    public void advise(GatewayCall call, TableWorkload workload, Consumer<TuningProposal> proposals) {
        ReviewedTable table = workload.table();
        LoggedQueries log = workload.log();
        List<SkipIndex> idle = DdlReader.indexes(table.info().ddl()).stream()
                .flatMap(definition -> SkipIndex.of(definition).stream())
                .filter(index -> log.gap().isEmpty() && log.selects() > 0 && isIdle(workload, index))
                .toList();
        for (SkipIndex index : idle) {
            String name = SqlQuoting.name(index.name());
            if (log.selects() < LEAST_QUERIES) {
                workload.notes()
                        .add("No query used the index " + name + ", but " + log.extent() + " are too few to drop it.");
                continue;
            }
            Map<String, String> parameters = new HashMap<>(table.name().parameters());
            parameters.put("name", index.name());
            Optional<Long> bytes = workload.measuring(
                    call,
                    "the size of index " + name + " (system.data_skipping_indices)",
                    () -> CatalogRow.all(call, SIZE, parameters).get(0).number("bytes"));
            bytes.ifPresent(size -> proposals.accept(TuningProposal.ofSpace(
                    table,
                    "index " + name,
                    (double) size,
                    "Drop the index " + name + ", which none of " + log.extent() + " used: it frees "
                            + CompactText.bytes(size)
                            + ", and inserts no longer build it. Keep it if rarer queries need it.",
                    List.of(table.alter("DROP INDEX " + name)))));
        }
    }

    /** The log names no indexes. So either nothing read its columns, or each shape that did was planned without it. */
    private static boolean isIdle(TableWorkload workload, SkipIndex index) {
        Predicate<String> isIndexed = column -> ReviewedTable.mentions(index.expression(), column) > 0
                || index.expression().contains(column + ".");
        if (workload.log().usedColumns().stream().noneMatch(isIndexed)) {
            return true;
        }
        List<QueryShape> readers = workload.shapes().stream()
                .filter(shape -> shape.columns().stream().anyMatch(isIndexed))
                .toList();
        return workload.log().shapeCount() == workload.shapes().size()
                && !readers.isEmpty()
                && readers.stream()
                        .allMatch(shape -> shape.isWhole()
                                && shape.reads().stream()
                                        .noneMatch(read -> read.plan().consults(index.name())));
    }
}
