package io.clickhousex.advice.check.cluster;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.check.Check;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.check.ResultChange;
import io.clickhousex.advice.model.ColumnRef;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.Join;
import io.clickhousex.advice.model.Relation;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.model.TableScan;
import io.clickhousex.advice.tree.QueryTree;
import io.clickhousex.advice.tree.ShardedReads;
import io.clickhousex.catalog.DistributedTable;
import io.clickhousex.clickhouse.login.SettingsPlan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Each shard of a Distributed table makes a join or an IN for itself, and so knows only its own rows of either side. */
public final class ShardJoinCheck implements Check {
    @Override
    public String subject() {
        return "joins across shards";
    }

    @Override
    public boolean quotesNoData() {
        return true;
    }

    @Override
    public boolean suspects(CheckedQuery query) {
        return query.reached().readsShards()
                && (query.words().has("(right|full)( \\w+){0,2} join")
                        || (readsLocally(query) && query.words().has("join|in|,"))
                        || query.reached().tables().stream()
                                .anyMatch(table -> !table.fronts().isEmpty()));
    }

    @Override
    public Stream<Note> inspect(CheckedQuery query) {
        ShardedReads shards = query.tree().shards();
        return query.tree()
                .selects()
                .filter(select -> shards.isSpread(ShardedReads.first(select.from())))
                .flatMap(select -> judge(query, select).stream());
    }

    /** In this mode the engine puts the local table in the place of a second Distributed one. */
    private static boolean readsLocally(CheckedQuery query) {
        return query.call().setting(SettingsPlan.PRODUCT_MODE).equals("local");
    }

    /** The Distributed table of which each shard reads only its own part here. */
    private static Optional<DistributedTable> partOf(CheckedQuery query, Select select, Relation read) {
        ShardedReads shards = query.tree().shards();
        return shards.sender(read)
                .filter(sender -> sender.id() == select.id())
                .flatMap(sender -> readsLocally(query) ? shards.probed(read) : shards.together(read))
                .filter(query.topology()::isSharded);
    }

    private static Optional<Note> judge(CheckedQuery query, Select select) {
        Relation first = ShardedReads.first(select.from());
        Optional<DistributedTable> left = query.tree().shards().distributed(first);
        Optional<Relation> apart = select.walk()
                .filter(read -> partOf(query, select, read)
                        .filter(right -> left.filter(table ->
                                        table.isColocatedWith(right, equalColumns(query.tree(), select, first, read)))
                                .isEmpty())
                        .isPresent())
                .findFirst();
        List<Join> keepingRight = select.from()
                .joins()
                .filter(Join.class::isInstance)
                .map(Join.class::cast)
                .filter(Join::keepsRight)
                .toList();
        Optional<Join> repeating = keepingRight.stream()
                .filter(join -> join.right()
                        .walk()
                        .noneMatch(read -> partOf(query, select, read).isPresent()))
                .filter(join -> left.map(query.topology()::isSharded).orElse(true))
                .findFirst();
        if (apart.isEmpty() && repeating.isEmpty()) {
            return Optional.empty();
        }
        // Any probe reads whole tables, so the query as a probe is the query mended.
        ResultChange change = ResultChange.of(query, sql -> sql, ResultChange.EXACT);
        if (change.isSame()) {
            return Optional.empty();
        }
        String subquery = "(SELECT * FROM " + first.label()
                + (first instanceof TableScan scan && scan.isFinal() ? " FINAL)" : ")") + " in place of "
                + first.label();
        String text = apart.map(read -> {
                    String whole = NoteText.table(
                            partOf(query, select, read).orElseThrow().name());
                    boolean isJoined = select.from().walk().anyMatch(joined -> joined.id() == read.id());
                    return "Each shard of " + first.label() + " sees only its own part of " + read.label()
                            + (whole.equals(read.label()) ? " (distributed_product_mode is local)" : "")
                            + (change.isDifferent() ? ", so matches are lost. " : ", so matches may be lost. ")
                            + (keepingRight.isEmpty()
                                    ? "Write GLOBAL " + (isJoined ? "JOIN" : "IN") + " with " + whole
                                    : "Use " + whole + ", and " + subquery)
                            + ".";
                })
                .orElseGet(() -> "Each shard of " + first.label() + " makes the "
                        + repeating.orElseThrow().kind() + " JOIN by itself, so rows of "
                        + repeating.orElseThrow().right().label() + (change.isDifferent() ? " come" : " may come")
                        + " back as unmatched once for each shard. Write " + subquery + ".");
        return Optional.of(change.isDifferent() ? Note.measured(text + change.sentence()) : Note.possible(text));
    }

    /** For each column of one table, the column of the other that the select requires it to equal. */
    private static Map<String, String> equalColumns(QueryTree tree, Select select, Relation one, Relation other) {
        Map<String, String> columns = new HashMap<>();
        Stream<Expression> conditions = Stream.concat(
                select.filters().stream(), select.from().joins().flatMap(join -> join.expressions().stream()));
        Stream<List<Expression>> sets = select.calls()
                .flatMap(call -> ShardedReads.localSet(call).stream()
                        .flatMap(set -> set instanceof Select inner
                                ? Stream.of(List.of(
                                        call.argument(0), inner.projection().get(0)))
                                : Stream.empty()));
        Stream.concat(conditions.filter(condition -> condition.calls("equals")).map(Expression::arguments), sets)
                .flatMap(pair -> Stream.of(pair, List.of(pair.get(1), pair.get(0))))
                .forEach(pair -> {
                    if (pair.get(0) instanceof ColumnRef own
                            && own.source() == one.id()
                            && tree.origin(pair.get(1)) instanceof ColumnRef others
                            && others.source() == other.id()) {
                        columns.put(own.name(), others.name());
                    }
                });
        return columns;
    }
}
