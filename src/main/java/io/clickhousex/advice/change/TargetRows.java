package io.clickhousex.advice.change;

import static io.clickhousex.advice.change.ChangeFinding.figure;
import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.BestEffort;
import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.check.ProbeRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.ShardTopology;
import io.clickhousex.catalog.StoredParts;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.sql.change.ChangeTarget;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TokenSpan;
import java.util.List;
import java.util.Optional;

/**
 * The rows that a change reaches: those of one server, or with ON CLUSTER those of every shard.
 *
 * @param from what to select them from
 */
public record TargetRows(ChangeProbe probe, TableInfo table, String from, boolean spansShards) {
    private static final int MOST_PARTS = 1_000;

    /** Some of the rows, and the parts that hold them. With no parts named, any part may. */
    public record Matched(long rows, List<String> parts) {}

    static TargetRows of(ChangeProbe probe, ChangeTarget target) {
        TableInfo named = probe.table(target.table());
        boolean hasOwnTable =
                named.engine().equals("MaterializedView") && named.storage().isEmpty();
        TableInfo table = hasOwnTable
                ? probe.catalog().table(probe.catalog().sourcesOf(named).get(0)).orElse(named)
                : named;
        TargetRows local = new TargetRows(probe, table, named.name().toString(), false);
        Optional<String> cluster = target.cluster().or(local::replicatedDatabase);
        if (cluster.isEmpty() || !local.areItsOwn()) {
            return local;
        }
        String everyShard = "cluster(%s, %s, %s) AS %s"
                .formatted(
                        SqlQuoting.literal(cluster.get()),
                        SqlQuoting.literal(named.name().database()),
                        SqlQuoting.literal(named.name().name()),
                        SqlQuoting.identifier(named.name().name()));
        try {
            probe.row("SELECT count() FROM " + everyShard);
            ShardTopology topology = new ShardTopology(probe.catalog().call());
            if (topology.skipsShards()
                    && !topology.attendance(false, cluster.get()).missing().isEmpty()) {
                probe.didNotSee("the rows on a shard that is down");
            }
            return new TargetRows(probe, table, everyShard, true);
        } catch (QueryFailure failure) {
            probe.didNotSee("the rows on other shards (" + CompactText.cause(failure) + ")");
            return local;
        }
    }

    /** Such a database sends each change to all its shards, and is a cluster of its own name. */
    private Optional<String> replicatedDatabase() {
        return Optional.of(table.name().database())
                .filter(database -> table.engine().startsWith("Replicated")
                        && isOneShard()
                        && probe.catalog().listings().isReplicated(database));
    }

    private boolean isOneShard() {
        return probe.lineage().from(table.name()).stream()
                .anyMatch(link -> link.owner().engine().equals("Distributed"));
    }

    /** False for a view, and for a table that forwards to another or to an outside store. */
    public boolean areItsOwn() {
        return hasParts()
                || table.engine().matches("(Tiny|Stripe)?Log|Memory|Join|Set|EmbeddedRocksDB|KeeperMap|File")
                || (table.engine().equals("MaterializedView") && table.storage().isEmpty());
    }

    public boolean hasParts() {
        return table.engine().endsWith("MergeTree");
    }

    /** A row policy hides rows from a read, but not from a change. */
    public long total() {
        if (table.engine().equals("Set")) {
            // It cannot be read.
            return table.rows().orElse(0);
        }
        long seen = probe.row("SELECT count() FROM " + from).number(0);
        long stored = hasParts() && !spansShards ? table.rows().orElse(0) : 0;
        if (stored > seen
                && !BestEffort.quietly(() -> Optional.of(parts().holdDeletedRows()))
                        .orElse(false)) {
            probe.didNotSee(figure(stored - seen) + " stored rows of " + name()
                    + ", which are deleted already or hidden from this login");
        }
        return seen;
    }

    public Matched matching(String filter) {
        long total = total();
        if (filter.isEmpty() || total == 0) {
            return new Matched(total, List.of());
        }
        boolean listsParts = hasParts() && !spansShards;
        ProbeRow row = select(
                "count(), toJSONString(%s)".formatted(listsParts ? "groupUniqArray(" + MOST_PARTS + ")(_part)" : "[]"),
                "",
                filter);
        return new Matched(row.number(0), row.texts(1).size() < MOST_PARTS ? row.texts(1) : List.of());
    }

    /** Aggregates over the rows that pass the filter. The modifier is FINAL or empty. */
    public ProbeRow select(String values, String modifier, String filter) {
        // A read of other servers lacks this virtual column.
        String with = spansShards && filter.contains("_partition_value")
                ? "WITH tuple("
                        + TokenSpan.of(table.row().text("partition_key")).elements().stream()
                                .map(TokenSpan::text)
                                .collect(joining(", "))
                        + ") AS _partition_value "
                : "";
        return probe.row(with + "SELECT " + values + " FROM " + from + " " + modifier
                + (filter.isEmpty() ? "" : " WHERE " + filter));
    }

    public String name() {
        return table.name().name().startsWith(".inner") && !spansShards ? from : NoteText.table(table.name());
    }

    /** Such as {@code 5 of 20 rows of shop.orders}. */
    public String share(long rows) {
        long total = total();
        return (rows == total && total > 1 ? "all " : figure(rows) + " of ") + figure(total) + " rows of " + name()
                + scope();
    }

    /** Where the figures hold, if the table has rows on other servers too. */
    public String scope() {
        return spansShards ? " on all shards" : isOneShard() ? " on this shard" : "";
    }

    /** The size of these columns, or of all, in the parts that hold the rows. */
    public String size(Matched matched, List<String> columns) {
        Optional<Long> exact = hasParts() && (!matched.parts().isEmpty() || matched.rows() == total())
                ? BestEffort.quietly(() -> parts().bytes(matched.parts(), columns))
                : Optional.empty();
        boolean isAll = columns.isEmpty() && matched.rows() == total();
        return exact.map(CompactText::bytes)
                        .orElseGet(() -> (isAll ? "" : "up to ")
                                + CompactText.bytes(table.row().number("total_bytes")))
                + (spansShards ? " on this server alone" : "");
    }

    private StoredParts parts() {
        return new StoredParts(probe.catalog().call(), table.name());
    }
}
