package io.clickhousex.advice.check.cluster;

import io.clickhousex.advice.BestEffort;
import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.check.Check;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.model.Constant;
import io.clickhousex.advice.model.TableScan;
import io.clickhousex.catalog.DistributedTable;
import io.clickhousex.catalog.ShardTopology;
import io.clickhousex.catalog.TableInfo;
import io.clickhousex.clickhouse.login.SettingsPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * With {@code skip_unavailable_shards}, a shard that is down is left out without a trace. The gateway turns the setting
 * off where it may, which leaves the logins that it may not change, and the tables and views that set it themselves.
 */
public final class SkippedShardCheck implements Check {
    private static final int MOST_TABLES = 50;

    @Override
    public String subject() {
        return "skipped shards";
    }

    @Override
    public boolean quotesNoData() {
        return true;
    }

    @Override
    public boolean suspects(CheckedQuery query) {
        return skipsAnywhere(query)
                ? query.reached().readsClusterFunction() || !distributed(query).isEmpty()
                : query.reached().tables().stream()
                        .flatMap(table -> table.asDistributed().stream())
                        .anyMatch(DistributedTable::skipsShards);
    }

    @Override
    public Stream<Note> inspect(CheckedQuery query) {
        ShardTopology topology = query.topology();
        Stream<Note> ofTables = distributed(query).stream()
                .filter(table -> table.skipsShards() || skipsAnywhere(query))
                .flatMap(
                        table -> judge(query, NoteText.table(table.name()), () -> topology.attendance(table)).stream());
        Stream<Note> ofFunctions = query.reached().readsClusterFunction() && skipsAnywhere(query)
                ? query.tree()
                        .all(TableScan.class)
                        .flatMap(scan -> scan.call().stream())
                        .filter(call -> call.calls("cluster.*"))
                        .flatMap(call -> judge(
                                query,
                                call.function() + "(…)",
                                () -> topology.attendance(
                                        call.calls("clusterAllReplicas"),
                                        call.arguments().isEmpty()
                                                ? "default"
                                                : call.argument(0) instanceof Constant name ? name.text() : ""))
                                .stream())
                : Stream.empty();
        return Stream.concat(ofTables, ofFunctions);
    }

    private static boolean skipsAnywhere(CheckedQuery query) {
        return query.topology().skipsShards() || query.words().has(SettingsPlan.SKIP_SHARDS + " = (1|true|'1')");
    }

    /** Also those behind tables that pass a read on. */
    private static List<DistributedTable> distributed(CheckedQuery query) {
        List<TableInfo> tables = new ArrayList<>(query.reached().tables());
        for (int i = 0; i < Math.min(tables.size(), MOST_TABLES); i++) {
            query.catalog().sourcesOf(tables.get(i)).stream()
                    .flatMap(name -> query.catalog().table(name).stream())
                    .filter(source -> !tables.contains(source))
                    .toList()
                    .forEach(tables::add);
        }
        return tables.stream().flatMap(table -> table.asDistributed().stream()).toList();
    }

    private static Optional<Note> judge(CheckedQuery query, String table, Supplier<ShardTopology.Attendance> ask) {
        Optional<ShardTopology.Attendance> attendance =
                query.mayProbe() ? BestEffort.quietly(() -> Optional.of(ask.get())) : Optional.empty();
        if (attendance.isEmpty()) {
            return Optional.of(
                    Note.possible("This result may lack rows: skip_unavailable_shards is on, and not every shard of "
                            + table + " is known to have answered."));
        }
        return attendance
                .filter(shards -> !shards.missing().isEmpty())
                .map(
                        shards -> Note.measured(
                                "This result is incomplete: " + table + " has no answer from " + shards
                                        + ", and skip_unavailable_shards leaves those rows out. Tell the user, and run it again once every shard is back."));
    }
}
