package io.clickhousex.advice.check.cluster;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.check.Check;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.model.TableScan;
import io.clickhousex.advice.model.ViewScan;
import io.clickhousex.advice.tree.QueryTree;
import io.clickhousex.catalog.DistributedTable;
import io.clickhousex.catalog.TableInfo;
import java.util.Optional;
import java.util.stream.Stream;

/** A local table holds only the rows of the shard that happens to answer. */
public final class ShardTableCheck implements Check {
    @Override
    public String subject() {
        return "reads of one shard";
    }

    @Override
    public int maxNotes() {
        return 2;
    }

    @Override
    public boolean quotesNoData() {
        return true;
    }

    @Override
    public boolean suspects(CheckedQuery query) {
        return query.reached().functions().contains("merge")
                || query.reached().readsClusterFunction()
                || query.reached().tables().stream()
                        .anyMatch(table -> frontOf(query, table).isPresent());
    }

    @Override
    public Stream<Note> inspect(CheckedQuery query) {
        if (query.treeIfAny().isEmpty() && !query.reached().readsShards()) {
            return query.reached().tables().stream()
                    .flatMap(table -> note(query, frontOf(query, table), NoteText.table(table.name())).stream());
        }
        QueryTree tree = query.tree();
        return tree.all(TableScan.class)
                .filter(scan -> tree.shards().sender(scan).isEmpty())
                .flatMap(scan -> judge(query, scan).stream());
    }

    private static Optional<Note> judge(CheckedQuery query, TableScan scan) {
        if (scan.call().filter(call -> call.calls("cluster.*")).isPresent()) {
            return query.sourcesOf(scan).stream()
                    .flatMap(source -> source.asDistributed().stream())
                    .filter(query.topology()::isSharded)
                    .map(front -> NoteText.table(front.name()))
                    .map(whole -> Note.possible(whole + " already covers every shard, so " + scan.label()
                            + " returns each row once for each node that it asks. Query " + whole + " itself."))
                    .findFirst();
        }
        QueryTree tree = query.tree();
        Optional<TableInfo> table = tree.tableOf(scan);
        return note(
                query,
                table.isPresent() ? frontOf(query, table.get()) : frontOf(query, query.sourcesOf(scan).stream()),
                tree.viewOf(scan)
                        .map(ViewScan::label)
                        .or(() -> table.map(read -> NoteText.table(read.name())))
                        .orElse(scan.label()));
    }

    private static Optional<DistributedTable> frontOf(CheckedQuery query, TableInfo table) {
        return frontOf(query, Stream.concat(Stream.of(table), query.sourcesOf(table).stream()));
    }

    private static Optional<DistributedTable> frontOf(CheckedQuery query, Stream<TableInfo> parts) {
        return parts.flatMap(part -> part.fronts().stream())
                .filter(query.topology()::isSharded)
                .findFirst();
    }

    private static Optional<Note> note(CheckedQuery query, Optional<DistributedTable> found, String written) {
        return found.flatMap(front -> {
            String local = NoteText.table(front.local());
            String whole = NoteText.table(front.name());
            String cause = (written.equals(local) ? local : written + " reads " + local + ", which")
                    + " holds only one shard's rows";
            String mend = query.reached().readsShards()
                    ? " Use " + whole + ", with GLOBAL before a JOIN or IN that reads it."
                    : " Query " + whole + " instead.";
            Optional<Long> all = query.mayProbe() ? query.topology().rows(front) : Optional.empty();
            long here = query.catalog()
                    .table(front.local())
                    .map(part -> part.rows().orElse(-1))
                    .orElse(-1L);
            if (all.filter(rows -> rows == 0).isPresent()) {
                return Optional.empty();
            }
            // Even if this shard has them all, a balancer may have sent the query to another.
            String figure = all.filter(rows -> here >= 0 && here < rows)
                    .map(rows -> ": " + here + " of " + rows)
                    .orElse("");
            return Optional.of(
                    query.topology().shape(front).isPresent()
                            ? Note.measured(cause + figure + "." + mend)
                            : Note.possible(cause + ", if its cluster has several." + mend));
        });
    }
}
