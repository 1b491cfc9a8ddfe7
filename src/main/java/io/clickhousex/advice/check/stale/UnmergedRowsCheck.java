package io.clickhousex.advice.check.stale;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.check.Check;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.MendEffect;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.check.ProbeRow;
import io.clickhousex.advice.check.ResultChange;
import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.model.TableScan;
import io.clickhousex.advice.model.ViewScan;
import io.clickhousex.advice.tree.QueryTree;
import io.clickhousex.advice.tree.SqlWriter;
import io.clickhousex.catalog.TableInfo;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Notes each read whose answer FINAL would change, because its table keeps rows that a merge has yet to replace. */
public final class UnmergedRowsCheck implements Check {
    private static final int MAX_READS = 100;

    /** A table that is read without FINAL, by the query itself or by the outermost view that leads to it. */
    private record Read(TableScan scan, VersionedTable table, Optional<ViewScan> view) {}

    @Override
    public String subject() {
        return "unmerged rows";
    }

    @Override
    public int maxNotes() {
        return 3;
    }

    @Override
    public boolean quotesNoData() {
        return true;
    }

    @Override
    public boolean suspects(CheckedQuery query) {
        VersionedTables versioned = new VersionedTables(query);
        List<TableInfo> tables = query.words().has("prewhere")
                ? query.reached().tables()
                : query.reached().withoutFinal();
        return tables.stream().anyMatch(table -> !versioned.behind(table).isEmpty())
                || !versioned.unseen().isEmpty()
                || query.reached().functions().contains("merge")
                || query.reached().readsClusterFunction();
    }

    @Override
    public Stream<Note> inspect(CheckedQuery query) {
        VersionedTables versioned = new VersionedTables(query);
        List<String> unseen = versioned.unseen().stream()
                .map(NoteText::table)
                .filter(name -> query.call().cache().isNews(List.of("unseen", name)))
                .toList();
        Stream<Note> onUnseen = unseen.isEmpty()
                ? Stream.empty()
                : Stream.of(Note.possible("This reads " + NoteText.some(unseen)
                        + ", whose engine the login cannot see; ask its owner whether it needs FINAL."));
        return Stream.concat(
                query.treeIfAny().map(tree -> onTree(query, versioned)).orElseGet(() -> withoutTree(query, versioned)),
                onUnseen);
    }

    private static Stream<Note> onTree(CheckedQuery query, VersionedTables versioned) {
        QueryTree tree = query.tree();
        List<Read> reads = tree.all(TableScan.class)
                .filter(scan -> !scan.isFinal())
                .flatMap(scan -> versioned.behind(scan).stream().map(table -> new Read(scan, table, tree.viewOf(scan))))
                .toList();
        if (reads.size() > MAX_READS) {
            return withoutTree(query, versioned);
        }
        return Stream.concat(
                reads.stream()
                        .filter(read -> new StaleRowTracer(versioned, read.scan(), read.table())
                                        .rowsOf(tree.root())
                                        .mayMislead()
                                && !SplitVersionsCheck.isBeyondFinal(query, read.scan()))
                        .flatMap(read -> judge(query, read).stream()),
                tree.selects().flatMap(select -> onPrewhere(tree, select, versioned)));
    }

    private static Stream<Note> withoutTree(CheckedQuery query, VersionedTables versioned) {
        List<String> names = query.reached().withoutFinal().stream()
                .flatMap(table -> versioned.behind(table).stream()
                        .map(stored -> table.asDistributed().isPresent() ? table.name() : stored.name()))
                .map(NoteText::table)
                .distinct()
                .toList();
        return names.isEmpty()
                ? Stream.empty()
                : Stream.of(Note.possible("Outdated rows stay in " + NoteText.some(names)
                        + ", and this query could not be checked for them; add FINAL unless it removes them."));
    }

    /** PREWHERE comes before FINAL, so it can drop a current row and leave an outdated one to win. */
    private static Stream<Note> onPrewhere(QueryTree tree, Select select, VersionedTables versioned) {
        return select.prewhere().stream()
                .flatMap(condition -> condition.find(ColumnRef.class))
                .filter(column -> tree.sourceOf(column).orElse(null) instanceof TableScan scan
                        && scan.isFinal()
                        && versioned.behind(scan).stream()
                                .anyMatch(table -> table.taints(column).contains(ValueTaint.STALE)))
                .limit(1)
                .map(column -> Note.possible("PREWHERE runs before FINAL, so its condition on "
                        + NoteText.identifier(column.name()) + " can keep outdated rows; move it to WHERE."));
    }

    private static Optional<Note> judge(CheckedQuery query, Read read) {
        ResultChange change = ResultChange.of(query, sql -> sql.withFinal(read.scan()), ResultChange.EXACT);
        Optional<ProbeRow> counts =
                change.isSame() ? Optional.empty() : query.probe(sql -> countSurplus(sql, query.tree(), read));
        if (change.isSame() || counts.filter(row -> row.number(0) == 0).isPresent()) {
            return Optional.empty();
        }
        VersionedTable table = read.table();
        String name = NoteText.table(table.name());
        String written = read.view().map(ViewScan::label).orElse(read.scan().label());
        String engine = (table.engine().startsWith("A") ? "an " : "a ") + table.engine();
        String subject = name.equals(written)
                ? name + " is " + engine + " read without FINAL"
                : written + " reads " + name + ", " + engine + ", without FINAL";
        // FINAL on one shard's table would still leave the other shards out.
        Optional<String> whole = query.tree().tableOf(read.scan()).stream()
                .filter(local -> query.tree().shards().sender(read.scan()).isEmpty())
                .flatMap(local -> local.fronts().stream())
                .filter(query.topology()::isSharded)
                .findFirst()
                .map(front -> NoteText.table(front.name()));
        String mended = whole.orElse(read.scan().label());
        String mend = read.view().isPresent()
                ? "FINAL does not pass through a view, so query " + mended + " FINAL"
                : "Write " + mended + " FINAL (after any alias)";
        String weighing = table.collapses() && read.view().isEmpty()
                ? ", or multiply sums by " + NoteText.identifier(table.deletion())
                : "";
        MendEffect effect = new MendEffect(
                counts.map(row -> row.number(0)).orElse(0L), "", whole.isPresent() ? ResultChange.UNKNOWN : change);
        return Optional.of(effect.note(
                subject + ": " + effect.rows() + " of the "
                        + counts.map(row -> row.number(1)).orElse(0L) + " rows read are " + table.surplus() + ".",
                subject + ", so " + table.surplus() + " may distort this result.",
                mend + weighing + "."));
    }

    /** Gives the rows that FINAL removes, and all rows.  */
    private static String countSurplus(SqlWriter sql, QueryTree tree, Read read) {
        List<Expression> onKeys = read.table().keyFilters(tree, read.scan());
        String stored = sql.rowsOf(read.scan(), onKeys);
        return "SELECT abs(sum(n * sign)), max(n) FROM (SELECT count() AS n, 1 AS sign " + stored
                + " UNION ALL SELECT count(), -1 " + sql.withFinal(read.scan()).rowsOf(read.scan(), onKeys) + ")";
    }
}
