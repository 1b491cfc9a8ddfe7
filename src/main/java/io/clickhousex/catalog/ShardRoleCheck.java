package io.clickhousex.catalog;

import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.RoleBoundary;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.PossibleReads;
import io.clickhousex.sql.PossibleReads.TableMatch;
import io.clickhousex.sql.Statement;
import io.clickhousex.sql.lex.Tokens;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Refuses a read that would reach another server outside the caller's roles. No system table tells whether a cluster
 * has a shared secret, so its shards are asked which roles they see.
 */
public final class ShardRoleCheck implements RoleBoundary {
    private static final String MEND =
            "The cluster needs a <secret> in remote_servers, and the same login and roles on every node.";

    private static final Duration PROBE_TIME = Duration.ofSeconds(10);

    /** The tables that pass a read on. They are looked up for each call, so that a new one is never missed. */
    private static final String FORWARDING = """
        SELECT database, name AS table, engine, engine_full, uuid, as_select, create_table_query FROM system.tables
        WHERE ({any:Bool} OR database = if({database:String} = '', currentDatabase(), {database:String}))
          AND (has({names:Array(String)}, name) OR {pattern:String} != '' AND match(name, {pattern:String}))
          AND (match(engine, '(View|Proxy)$|^(Distributed|Remote|RemoteSecure|Merge|Buffer|Alias)$')
            OR engine LIKE '%MergeTree' AND toUInt8(getSetting('allow_experimental_parallel_reading_from_replicas')) > 0
              AND (match(engine, '^(Replicated|Shared)') OR getSetting('parallel_replicas_for_non_replicated_merge_tree')))""";

    /** With either, the probe would see this server's roles, or would read the whole table. */
    private static final String CANNOT_PROBE =
            "SELECT getSetting('prefer_global_in_and_join') OR NOT getSetting('allow_experimental_analyzer')";

    /**
     * Each shard joins its own list of roles, and reads no row of the table. A function would be evaluated before the
     * query is sent on, and a subquery loses the roles even where they do arrive.
     */
    private static final String PROBE = """
        SELECT count() > 0 AND count() = max(shards) AND min(roles = arraySort(enabledRoles())) FROM (
          SELECT shardNum() AS role_shard, shardCount() AS shards, arraySort(groupUniqArray(held.role_name)) AS roles
          FROM %s AS probed RIGHT JOIN system.enabled_roles AS held ON 0 GROUP BY role_shard, shards)""";

    private final Set<TableMatch> cleared = new HashSet<>();

    @Override
    public synchronized void check(GatewayCall call, Statement statement) {
        Set<TableMatch> seen = new HashSet<>(cleared);
        check(call, PossibleReads.of(statement), seen);
        cleared.addAll(seen);
    }

    /** For {@code doctor}: a sentence on each cluster whose tables the call's roles may read, and that they do not reach. */
    public static List<String> unreachedClusters(GatewayCall call) {
        Set<List<List<String>>> clusters = new HashSet<>();
        List<String> faults = new ArrayList<>();
        for (TableInfo table : lookUp(call, Optional.empty(), List.of(TableMatch.ALL))) {
            try {
                if (isRemote(table)
                        && clusters.add(
                                table.engineArguments().stream().limit(1).toList())
                        && !reaches(call, table.name().toString())) {
                    faults.add("Roles do not reach every shard of " + table.name()
                            + ", so reads that leave the node on its cluster are refused. " + MEND);
                }
            } catch (UserException failure) {
                faults.add(failure.getMessage());
            }
        }
        return faults;
    }

    private static void check(GatewayCall call, PossibleReads reads, Set<TableMatch> seen) {
        if (!reads.escapes().isEmpty()) {
            throw new UserException(
                    "This read is refused: " + reads.escapes().iterator().next()
                            + " would take it to servers where your ClickHouse role may not hold. Query a table of this server.");
        }
        for (String cluster : reads.clusters()) {
            require(call, cluster, cluster.substring(0, cluster.length() - 1) + ", view(SELECT 1))");
        }
        follow(call, reads.tables(), seen);
    }

    private static void follow(GatewayCall call, Collection<TableMatch> tables, Set<TableMatch> seen) {
        tables.stream()
                .filter(seen::add)
                .collect(Collectors.groupingBy(TableMatch::database))
                .forEach((database, matches) ->
                        lookUp(call, database, matches).forEach(table -> checkTable(call, table, seen)));
    }

    private static void checkTable(GatewayCall call, TableInfo table, Set<TableMatch> seen) {
        if (table.engine().endsWith("MergeTree")) {
            throw new UserException(
                    "This read is refused: with parallel replicas, " + table.name()
                            + " is read by servers where your ClickHouse role may not hold. Ask the operator to set enable_parallel_replicas=0.");
        }
        if (table.ddl().isEmpty()) {
            throw new UserException("This read is refused: your ClickHouse role cannot see whether " + table.name()
                    + " reads from other servers. Ask for the grant SHOW COLUMNS on it.");
        }

        if (table.engine().equals("Merge")) {
            List<List<String>> arguments = table.engineArguments();
            // More than one word is REGEXP('…').
            Optional<String> database = Optional.of(arguments.get(0))
                    .filter(words -> words.size() == 1 && arguments.size() > 1)
                    .map(TableInfo::last);
            follow(
                    call,
                    List.of(new TableMatch(database, TableInfo.last(arguments.get(arguments.size() - 1)), true)),
                    seen);
        } else if (table.engine().equals("View") || table.engine().endsWith("Proxy")) {
            check(call, new PossibleReads(Tokens.of(table.viewSelect().orElse(table.ddl()), Map.of())), seen);
        } else {
            follow(
                    call,
                    new Catalog(call)
                            .sourcesOf(table).stream().map(TableMatch::of).toList(),
                    seen);
        }
        if (isRemote(table)) {
            require(call, table.name().toString(), table.name().toString());
        }
    }

    private static boolean isRemote(TableInfo table) {
        return table.engine().matches("Distributed|Remote|RemoteSecure");
    }

    private static void require(GatewayCall call, String shown, String source) {
        if (!reaches(call, source)) {
            throw new UserException("This read is refused: your ClickHouse role does not reach every shard of " + shown
                    + ", so its row policies would not hold there. Tell the operator. " + MEND);
        }
    }

    private static boolean reaches(GatewayCall call, String source) {
        return call.cache().recall(List.of("roles reach", source), () -> {
            try (GatewayCall brief = call.within(PROBE_TIME)) {
                if (!brief.text(Guard.internal(CANNOT_PROBE, Map.of())).matches("0|false")) {
                    throw new UserException("The login needs prefer_global_in_and_join=0 and enable_analyzer=1.");
                }
                return brief.text(Guard.internal(PROBE.formatted(source), Map.of()))
                        .equals("1");
            } catch (UserException failure) {
                throw failure.after("Cannot tell whether your ClickHouse role reaches the shards of " + source + ".");
            }
        });
    }

    private static List<TableInfo> lookUp(GatewayCall call, Optional<String> database, List<TableMatch> matches) {
        List<String> names = matches.stream()
                .filter(match -> !match.isPattern())
                .map(TableMatch::name)
                .toList();
        // One at a time, since joined patterns could change each other's meaning.
        List<String> patterns = matches.stream()
                .filter(TableMatch::isPattern)
                .map(match -> match.name().isEmpty() ? "^" : match.name())
                .toList();
        try {
            return (patterns.isEmpty() ? Stream.of("") : patterns.stream())
                    .flatMap(pattern -> CatalogRow.all(
                            call,
                            FORWARDING,
                            Map.of(
                                    "any",
                                    database.isEmpty(),
                                    "database",
                                    database.orElse(""),
                                    "names",
                                    names,
                                    "pattern",
                                    pattern))
                            .stream())
                    .map(TableInfo::new)
                    .toList();
        } catch (QueryFailure failure) {
            throw failure.after("Cannot tell whether this read stays where your ClickHouse role holds.");
        }
    }
}
