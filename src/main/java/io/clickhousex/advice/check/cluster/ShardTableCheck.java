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
        return query.reached().tables().stream()
                .anyMatch(table -> frontOf(query, table).isPresent());
    }

    @Override
    public Stream<Note> inspect(CheckedQuery query) {
        if (query.treeIfAny().isEmpty() && !query.reached().readsShards()) {
            return query.reached().tables().stream().flatMap(table -> note(query, table, "").stream());
        }
        QueryTree tree = query.tree();
        return tree.all(TableScan.class)
                .filter(scan -> tree.shards().sender(scan).isEmpty())
                .flatMap(scan -> tree
                        .tableOf(scan)
                        .flatMap(table -> note(
                                query,
                                table,
                                tree.viewOf(scan).map(ViewScan::label).orElse("")))
                        .stream());
    }

    /** A materialised view or a Merge table passes a read on. The check for unmerged rows has already looked its tables up. */
    private static Optional<DistributedTable> frontOf(CheckedQuery query, TableInfo table) {
        boolean forwards = table.engine().matches("MaterializedView|Merge|Buffer|Alias")
                && query.reached().withoutFinal().contains(table);
        Stream<TableInfo> sources = forwards
                ? query.catalog().sourcesOf(table).stream().flatMap(name -> query.catalog().table(name).stream())
                : Stream.empty();
        return Stream.concat(Stream.of(table), sources)
                .flatMap(part -> part.fronts().stream())
                .filter(query.topology()::isSharded)
                .findFirst();
    }

    private static Optional<Note> note(CheckedQuery query, TableInfo table, String view) {
        return frontOf(query, table).flatMap(front -> {
            String local = NoteText.table(front.local());
            String whole = NoteText.table(front.name());
            String written = view.isEmpty() ? NoteText.table(table.name()) : view;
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
