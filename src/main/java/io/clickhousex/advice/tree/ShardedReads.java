package io.clickhousex.advice.tree;

import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Join;
import io.clickhousex.advice.model.Relation;
import io.clickhousex.advice.model.Select;
import io.clickhousex.advice.model.Subquery;
import io.clickhousex.advice.model.TableScan;
import io.clickhousex.catalog.DistributedTable;
import io.clickhousex.catalog.TableInfo;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Which reads of a query run on each shard. A select that starts from a Distributed table is sent to its shards whole,
 * and each of them reads for itself whatever is joined, or stands after IN, without GLOBAL.
 */
public final class ShardedReads {
    private final QueryTree tree;
    private final Map<Integer, Select> onEachShard = new HashMap<>();

    ShardedReads(QueryTree tree) {
        this.tree = tree;
        tree.selects()
                .filter(select -> isSpread(first(select.from())))
                .forEach(select -> Stream.concat(
                                select.from()
                                        .joins()
                                        .flatMap(relation -> relation instanceof Join join && !join.isGlobal()
                                                ? Stream.of(join.right())
                                                : Stream.empty()),
                                select.calls().flatMap(call -> localSet(call).stream()))
                        .flatMap(Relation::walk)
                        .forEach(read -> onEachShard.putIfAbsent(read.id(), select)));
    }

    public static Relation first(Relation from) {
        return from.sources().findFirst().orElseThrow();
    }

    /** What stands after an IN that is not GLOBAL. */
    public static Optional<Relation> localSet(FunctionCall call) {
        return call.calls("(not)?(null)?in") && call.argument(1) instanceof Subquery set
                ? Optional.of(set.relation())
                : Optional.empty();
    }

    /** Whether this reads all shards: a Distributed table, or a table function such as {@code cluster}. */
    public boolean isSpread(Relation relation) {
        return distributed(relation).isPresent()
                || (relation instanceof TableScan scan
                        && scan.call().filter(call -> call.calls("cluster.*")).isPresent());
    }

    public Optional<DistributedTable> distributed(Relation relation) {
        return tree.tableOf(relation).flatMap(TableInfo::asDistributed);
    }

    /** The select whose shards each make this read for themselves. */
    public Optional<Select> sender(Relation read) {
        return Optional.ofNullable(onEachShard.get(read.id()));
    }

    /** For a local table that each shard reads, the Distributed table that holds what they read together. */
    public Optional<DistributedTable> together(Relation read) {
        return sender(read).flatMap(select -> {
            Optional<String> cluster = distributed(first(select.from())).map(DistributedTable::cluster);
            return tree.tableOf(read).stream()
                    .flatMap(table -> table.fronts().stream())
                    .min(Comparator.comparing(front -> !cluster.equals(Optional.of(front.cluster()))));
        });
    }

    /** The Distributed table that a probe reads for this. It may take a select apart, and must still see every shard's rows. */
    public Optional<DistributedTable> probed(Relation read) {
        return distributed(read).or(() -> together(read));
    }

    /** Whether a probe of this asks other servers. */
    public boolean reachesShards(Relation relation) {
        return relation.walk().anyMatch(read -> isSpread(read) || together(read).isPresent());
    }

    /** The call, with GLOBAL if it is an IN whose set lies on the shards. */
    FunctionCall global(FunctionCall call) {
        return localSet(call).filter(this::reachesShards).isPresent()
                ? call.named("global" + StringUtils.capitalize(call.function()))
                : call;
    }
}
