package io.clickhousex.advice.tuning;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.tuning.TableWorkload.ShapeGain;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.sql.lex.SqlQuoting;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Proposes another order of the rows where few of them match a filter: as a projection, or as the table's own. */
final class RowOrderAdviser implements TuningAdviser {
    /** Either costs far more than a skip index, which therefore wins unless it saves clearly less. */
    private static final double PROJECTION_DISCOUNT = 0.8;

    private static final double REBUILD_DISCOUNT = 0.85;

    @Override
    public String subject() {
        return "projections and sorting keys";
    }

    @Override
    public void advise(GatewayCall call, TableWorkload workload, Consumer<TuningProposal> proposals) {
        Optional<TableRebuild> rebuild = TableRebuild.of(call, workload);
        for (RowOrder order : (Iterable<RowOrder>) RowOrder.all(call, workload)::iterator) {
            List<ShapeGain> gains =
                    rebuild.map(table -> order.gains(table::rowsAroundMatches)).orElse(List.of());
            if (gains.isEmpty()) {
                projection(workload, order).ifPresent(proposals);
            } else {
                proposals.accept(new TuningProposal(
                        order.key().get(0),
                        REBUILD_DISCOUNT * workload.worth(gains),
                        "Rebuild it sorted by " + order.keyText() + ", as no logged query uses its key: "
                                + TableWorkload.wording(gains)
                                + ", once merges or OPTIMIZE have joined its parts. Pause inserts meanwhile.",
                        rebuild.orElseThrow().statements(order.keyText())));
                // A table has one order.
                rebuild = Optional.empty();
            }
        }
    }

    private static Optional<TuningProposal> projection(TableWorkload workload, RowOrder order) {
        List<ShapeGain> gains = order.gains(read -> (double) read.plan().parts()
                * read.plan().rows()
                / Math.max(1, read.plan().granules()));
        if (gains.isEmpty()) {
            return Optional.empty();
        }
        ReviewedTable table = workload.table();
        List<CatalogRow> columns = table.columns().stream()
                .filter(column -> !column.text("default_kind").matches("ALIAS|EPHEMERAL")
                        && gains.stream()
                                .anyMatch(gain -> gain.shape().columns().contains(column.text("name"))))
                .toList();
        String list = columns.size() == table.columns().size()
                        && columns.stream()
                                .noneMatch(column -> column.text("default_kind").equals("MATERIALIZED"))
                ? "*"
                : columns.stream()
                        .map(column -> SqlQuoting.name(column.text("name")))
                        .collect(joining(", "));
        String name = table.freeName("by_", order.key().get(0));
        List<String> statements = new ArrayList<>();
        if (table.mergesRows()) {
            statements.add(table.alter("MODIFY SETTING deduplicate_merge_projection_mode = 'rebuild'"));
        }
        statements.add(
                table.alter("ADD PROJECTION " + name + " (SELECT " + list + " ORDER BY " + order.keyText() + ")"));
        statements.add(table.alter("MATERIALIZE PROJECTION " + name));
        return Optional.of(new TuningProposal(
                order.key().get(0),
                PROJECTION_DISCOUNT * workload.worth(gains),
                "Add a projection sorted by " + order.keyText() + ": " + TableWorkload.wording(gains) + ". It stores "
                        + CompactText.count(columns.size(), "column")
                        + " again, and DELETE then needs lightweight_mutation_projection_mode.",
                statements));
    }
}
