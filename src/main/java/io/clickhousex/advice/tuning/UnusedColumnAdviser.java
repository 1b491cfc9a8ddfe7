package io.clickhousex.advice.tuning;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.tuning.ColumnSample.StoredColumn;
import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.sql.lex.SqlQuoting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** Proposes to drop a large column that nothing read. That cannot be undone, so it takes a long log. */
final class UnusedColumnAdviser implements TuningAdviser {
    private static final Duration LEAST_SPAN = Duration.ofDays(6);

    @Override
    public String subject() {
        return "unused columns";
    }

    @Override
    public void advise(GatewayCall call, TableWorkload workload, Consumer<TuningProposal> proposals) {
        ReviewedTable table = workload.table();
        LoggedQueries log = workload.log();
        if (log.gap().isPresent() || log.selects() < UnusedIndexAdviser.LEAST_QUERIES) {
            return;
        }
        List<StoredColumn> unread = workload.sample().largeColumns(call).stream()
                // A Summing table drops the rows whose remaining columns are all zero.
                .filter(column -> !log.usedColumns().contains(column.name())
                        && !table.dependsOn(column.name())
                        && !table.info().engine().contains("Summing"))
                .toList();
        if (unread.isEmpty()) {
            return;
        }
        // What reads the table for others may be idle, or leave no trace in the log.
        List<String> readers = new Catalog(call)
                .listings().definitions("View", "MaterializedView", "Dictionary", "Buffer", "Merge").stream()
                        .filter(reader -> reader.text("engine").equals("Merge")
                                || table.names().stream()
                                        .anyMatch(name -> reader.text("create_table_query")
                                                .contains(name.name())))
                        .map(reader -> reader.text("create_table_query"))
                        .toList();
        unread = unread.stream()
                .filter(column -> readers.stream().noneMatch(ddl -> ReviewedTable.mentions(ddl, column.name()) > 0))
                .toList();
        if (!unread.isEmpty() && log.seconds() < LEAST_SPAN.toSeconds()) {
            workload.notes()
                    .add("No query read "
                            + CompactText.prose(
                                    unread.stream()
                                            .map(column -> SqlQuoting.name(column.name()))
                                            .collect(joining(", ")),
                                    120)
                            + ", but a log of " + CompactText.seconds(log.seconds())
                            + " is too short to drop a column; that takes " + LEAST_SPAN.toDays() + " days.");
            return;
        }
        for (StoredColumn column : unread) {
            String name = SqlQuoting.name(column.name());
            List<String> statements = new ArrayList<>(table.alterWithFronts("DROP COLUMN " + name));
            Collections.reverse(statements);
            proposals.accept(TuningProposal.ofSpace(
                    table,
                    name,
                    column.bytes(),
                    "Drop the column " + name + ", which none of " + log.extent() + " read: it frees "
                            + CompactText.bytes(Math.round(column.bytes()))
                            + ". Its data is lost for good, and inserts must stop sending it.",
                    statements));
        }
    }
}
