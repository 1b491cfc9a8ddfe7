package io.clickhousex.cluster;

import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.DistributedTable;
import io.clickhousex.catalog.NodeSelects;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.WriteOutcome;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.WriteStatement;
import io.clickhousex.sql.WriteTarget;
import io.clickhousex.sql.WriteTarget.Kind;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;

/** Works out which nodes one write left untouched. */
final class WriteReach {
    private static final int BAD_ARGUMENTS = 36;
    private static final int NOT_IMPLEMENTED = 48;
    private static final Set<String> FOREGROUND = Set.of("distributed_foreground_insert", "insert_distributed_sync");
    private static final Duration COUNT_TIME = Duration.ofSeconds(1);

    private static final String HOLDERS =
            "SELECT count() AS nodes FROM clusterAllReplicas({cluster:String}, view(" + NodeSelects.ONE_TABLE + "))";
    private static final String STUCK = """
            SELECT last_exception FROM system.distribution_queue
            WHERE database = {database:String} AND table = {table:String} AND data_files > 0 AND error_count > 0
                AND last_exception_time > now() - 60 LIMIT 1""";

    private final GatewayCall call;
    private final ClusterLayout layout;
    private final WriteStatement statement;
    private final WriteTarget target;
    private final Optional<TableName> table;

    /** The target itself, if it is a Distributed table. */
    private final Optional<DistributedTable> distributed;

    /** The Distributed table of which the target is one node's part. */
    private final Optional<DistributedTable> whole;

    private final Optional<String> clusterName;
    private final Optional<NamedCluster> cluster;

    WriteReach(GatewayCall call, ClusterLayout layout, WriteStatement statement) {
        this.call = call;
        this.layout = layout;
        this.statement = statement;
        target = new WriteTarget(statement);
        Optional<TableName> named = target.table().map(layout::qualified);
        table = named;
        List<DistributedTable> all = layout.distributed();
        distributed = all.stream()
                .filter(other -> named.equals(Optional.of(other.name())))
                .findFirst();
        whole = all.stream()
                .filter(other -> named.equals(Optional.of(other.local())))
                .findFirst();
        clusterName = distributed.or(() -> whole).map(DistributedTable::cluster).or(layout::chosenName);
        cluster = clusterName.flatMap(layout::named);
    }

    CheckedWrite of(WriteOutcome outcome) {
        if (target.kind() == Kind.INSERT_ELSEWHERE && layout.hasOtherNodes()) {
            return new CheckedWrite(outcome, Optional.empty(), List.of());
        }
        if (target.kind() == Kind.INSERT && distributed.isPresent()) {
            return ofDistributedInsert(outcome, distributed.get());
        }
        return CheckedWrite.asReported(outcome, note().stream().toList());
    }

    /** A Distributed table refuses mutations without saying where they belong. */
    UserException explain(QueryFailure failure) {
        if (distributed.isPresent()
                && target.kind() == Kind.CHANGES_TABLE
                && List.of(BAD_ARGUMENTS, NOT_IMPLEMENTED).contains(failure.code())
                && failure.serverText().contains("support")) {
            return failure.before(onLocalTables(distributed.get(), "A Distributed table holds no rows of its own."));
        }
        return new ClusterErrors(call)
                .explain(failure.code(), failure.serverText())
                .filter(words -> !statement.isInsert())
                .map(UserException::new)
                .orElse(failure);
    }

    /** The rows for this node's own shard are counted once for each of the two tables. */
    private CheckedWrite ofDistributedInsert(WriteOutcome outcome, DistributedTable into) {
        boolean readOnlyItsOwnRows = statement.hasInlineRows()
                && outcome.rowsRead() > 0
                && !Strings.CI.contains(statement.text(), "select")
                && Stream.of(into.name(), into.local())
                        .allMatch(name -> facts(name)
                                .filter(known ->
                                        known.row().texts("dependencies_table").isEmpty())
                                .isPresent());
        List<String> notes = new ArrayList<>();
        if (!isOnlyThisNode() && !target.switchesOn(FOREGROUND).orElse(layout.insertsInForeground())) {
            notes.add("Rows for other nodes may still be queued on " + layout.node()
                    + ", so reads can miss them, and a dead shard gives no error. Do not resend them."
                    + " To wait for the shards, insert with SETTINGS distributed_foreground_insert = 1.");
            firstRow(STUCK, into.name().parameters())
                    .ifPresent(row -> notes.add(
                            "That queue is stuck: " + ClusterErrors.condensed(row.text("last_exception")) + "."));
        }

        return new CheckedWrite(
                outcome,
                Optional.of(new CheckedWrite.Written(outcome.rowsRead(), outcome.bytesRead()))
                        .filter(exact -> readOnlyItsOwnRows),
                notes);
    }

    private Optional<String> note() {
        if (distributed.isPresent() && target.truncates()) {
            return Optional.of(
                    onLocalTables(
                            distributed.get(),
                            "No rows were removed: on a Distributed table, TRUNCATE only drops the inserts that this server has queued."));
        }
        if (isOnlyThisNode()) {
            return Optional.empty();
        }
        String database = table.map(TableName::database).orElse(target.database());
        if (target.kind() == Kind.INSERT) {
            return whole.filter(any -> !reachesAllByReplication())
                    .map(all -> "These rows went to " + reached()
                            + " only, whatever the sharding key. To spread them, insert into " + all.name() + ".");
        }
        boolean isLocal = switch (target.kind()) {
            case CONTROLS_SERVER -> true;
            case ACCESS -> !layout.isCloud();
            case CHANGES_TABLE -> !layout.replicatesChangesIn(database) && !reachesAllByReplication() && mayDiffer();
            case CREATES, REMOVES, CHANGES_DEFINITION -> !layout.replicatesChangesIn(database) && mayDiffer();
            default -> false;
        };
        if (!isLocal) {
            return Optional.empty();
        }
        String form = "For every node: " + target.onCluster(spelt(), Optional.empty());
        return Optional.of(
                switch (target.kind()) {
                    case CONTROLS_SERVER -> "This ran on one server only. " + form;
                    case ACCESS -> "This reached one server only, unless logins are kept in Keeper. " + form;
                    default ->
                        "This reached " + reached() + " only, so the servers may now differ. " + form
                                + " (which runs here again, so it must be safe to repeat)."
                                + distributed
                                        .filter(any -> target.kind() == Kind.CHANGES_TABLE)
                                        .map(front ->
                                                " The rows are in " + front.local() + ", which needs the same change.")
                                        .orElse("");
                });
    }

    private String onLocalTables(DistributedTable front, String cause) {
        return cause
                + (isOnlyThisNode()
                        ? " The rows are in " + front.local() + "."
                        : " For every shard: " + target.onCluster(spelt(), Optional.of(front.local())));
    }

    private boolean isOnlyThisNode() {
        return !layout.hasOtherNodes()
                || cluster.filter(known -> known.nodes().stream().allMatch(ClusterNode::isLocal))
                        .isPresent();
    }

    private boolean isReplicated() {
        return List.of(Kind.INSERT, Kind.CHANGES_TABLE).contains(target.kind())
                && table.flatMap(this::facts)
                        .filter(known -> known.engine().matches("(Replicated|Shared).*"))
                        .isPresent();
    }

    private boolean reachesAllByReplication() {
        return isReplicated() && cluster.map(known -> known.shards() == 1).orElse(whole.isEmpty());
    }

    private String reached() {
        return isReplicated() ? "one shard" : "one server";
    }

    /** A table that only this node has, or that all now have or lack, leaves nothing to do. In doubt there is. */
    private boolean mayDiffer() {
        if (table.isEmpty() || cluster.isEmpty()) {
            return true;
        }
        Map<String, String> parameters = new HashMap<>(table.get().parameters());
        parameters.put("cluster", cluster.get().name());
        boolean isShared = distributed.isPresent() || whole.isPresent();
        return (isShared && target.kind() == Kind.CHANGES_TABLE)
                || target.kind() == Kind.CHANGES_DEFINITION
                || firstRow(HOLDERS, parameters)
                        .map(row -> switch (target.kind()) {
                            case CREATES ->
                                row.number("nodes") < cluster.get().nodes().size();
                            case REMOVES -> row.number("nodes") > 0;
                            default -> row.number("nodes") > 1;
                        })
                        .orElse(true);
    }

    private String spelt() {
        return clusterName
                .map(name -> name.matches("[A-Za-z_]\\w*") ? name : SqlQuoting.literal(name))
                .orElse("<cluster>");
    }

    private Optional<TableInfo> facts(TableName name) {
        try {
            return new Catalog(call).table(name);
        } catch (UserException refusedOrLate) {
            return Optional.empty();
        }
    }

    private Optional<CatalogRow> firstRow(String select, Map<String, ?> parameters) {
        try (GatewayCall brief = call.within(COUNT_TIME)) {
            return CatalogRow.all(brief, select, parameters).stream().findFirst();
        } catch (UserException refusedOrLate) {
            return Optional.empty();
        }
    }
}
