package io.clickhousex.advice.check.stale;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.check.Check;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.check.ProbeRow;
import io.clickhousex.advice.model.TableScan;
import io.clickhousex.advice.tree.ShardedReads;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.DistributedTable;
import io.clickhousex.catalog.TableInfo;
import java.util.Optional;
import java.util.stream.Stream;

/** FINAL works within each shard, so it leaves a key several rows if they were sent to different shards. */
public final class SplitVersionsCheck implements Check {
    /** A read of a table whose sharding key does not follow from its sorting key. */
    private record Scattered(TableScan scan, DistributedTable front, VersionedTable table, String key) {}

    @Override
    public String subject() {
        return "versions on different shards";
    }

    @Override
    public boolean quotesNoData() {
        return true;
    }

    @Override
    public boolean suspects(CheckedQuery query) {
        return query.reached().readsClusterFunction()
                || (query.reached().functions().contains("merge")
                        && query.treeIfAny().isPresent())
                || query.reached().tables().stream()
                        .flatMap(table -> Stream.concat(Stream.of(table), query.sourcesOf(table).stream()))
                        .flatMap(table -> table.asDistributed().stream())
                        .anyMatch(front -> scatteredBy(query, front).isPresent());
    }

    @Override
    public Stream<Note> inspect(CheckedQuery query) {
        VersionedTables versioned = new VersionedTables(query);
        return query.tree()
                .all(TableScan.class)
                .flatMap(scan -> scattered(query, scan).stream())
                .filter(read -> new StaleRowTracer(versioned, read.scan, read.table)
                        .rowsOf(query.tree().root())
                        .mayMislead())
                .flatMap(read -> judge(query, read).stream());
    }

    /** Whether this check speaks of the read, since FINAL would not mend it. */
    static boolean isBeyondFinal(CheckedQuery query, TableScan scan) {
        return scattered(query, scan).flatMap(read -> judge(query, read)).isPresent();
    }

    private static Optional<TableInfo> scatteredBy(CheckedQuery query, DistributedTable front) {
        return query.catalog()
                .table(front.local())
                .filter(local -> VersionedTable.ofEngine(local).isPresent()
                        && !local.row().text("sorting_key").isEmpty()
                        && !front.keepsTogether(local.row().text("sorting_key"))
                        && query.topology().isSharded(front));
    }

    private static Optional<Scattered> scattered(CheckedQuery query, TableScan scan) {
        ShardedReads shards = query.tree().shards();
        return shards.probed(scan)
                .or(() -> shards.isSpread(scan)
                        ? new VersionedTables(query)
                                .behind(scan).stream()
                                        .flatMap(table -> query.catalog().table(table.name()).stream())
                                        .flatMap(local -> local.fronts().stream())
                                        .findFirst()
                        : query.sourcesOf(scan).stream()
                                .flatMap(source -> source.asDistributed().stream())
                                .filter(front -> scatteredBy(query, front).isPresent())
                                .findFirst())
                .flatMap(front -> scatteredBy(query, front)
                        .map(local -> new Scattered(
                                scan,
                                front,
                                VersionedTable.ofEngine(local).orElseThrow(),
                                local.row().text("sorting_key").replaceAll(" DESC(?=,|$)", ""))));
    }

    private static Optional<Note> judge(CheckedQuery query, Scattered read) {
        TableScan scan = read.scan;
        // FINAL would hide the rows that delete others.
        TableScan stored = new TableScan(scan.id(), scan.name(), scan.call(), false, scan.isWhole());
        Optional<ProbeRow> keys = query.probe(
                sql -> "SELECT countIf(split), count() FROM (SELECT min(_shard_num) != max(_shard_num) AS split "
                        + sql.rowsOf(stored, read.table.keyFilters(query.tree(), scan)) + " GROUP BY " + read.key
                        + ")");
        String cause = NoteText.table(read.front.name())
                + (read.front.shardingKey().isEmpty()
                        ? " has no sharding key"
                        : " is sharded by " + NoteText.brief(read.front.shardingKey(), 50))
                + ", and FINAL merges only within a shard";
        String mend = " "
                + query.tree()
                        .viewOf(scan)
                        .map(view -> "In place of " + view.label() + ", read " + scan.label())
                        .orElse("Read it")
                + " without FINAL" + mend(read) + ".";
        return keys.isEmpty()
                ? Optional.of(Note.possible(cause + ", so " + read.table.surplus() + " may remain." + mend))
                : keys.filter(row -> row.number(0) > 0)
                        .map(row -> Note.measured(cause + ": " + row.number(0) + " of "
                                + CompactText.count(row.number(1), "key") + " have rows on several." + mend));
    }

    private static String mend(Scattered read) {
        VersionedTable table = read.table;
        String key = NoteText.brief(read.key);
        String version = NoteText.identifier(table.version());
        String deletion = NoteText.identifier(table.deletion());
        if (table.collapses()) {
            return ", multiply sums by " + deletion + ", and count with sum(" + deletion + ")";
        }
        if (!table.engine().contains("Replacing")) {
            return " in a subquery that aggregates each column, GROUP BY " + key;
        }
        if (table.version().isEmpty()) {
            return " in a subquery that takes argMax(column, a time or version), GROUP BY " + key;
        }
        return " in a subquery that takes argMax(column, " + version + "), GROUP BY " + key
                + (table.deletion().isEmpty() ? "" : " HAVING argMax(" + deletion + ", " + version + ") = 0");
    }
}
