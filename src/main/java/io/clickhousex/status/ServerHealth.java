package io.clickhousex.status;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.clickhousex.catalog.ActivePart;
import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.ReplyBuilder;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.transport.QueryFailure;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.status.StatusScope.Cases;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One look at a server, or at its whole cluster. A check that cannot run is named as such, and the others go on. */
public final class ServerHealth {
    private static final int MAX_TABLES = 10;
    private static final int NO_KEEPER = 139;
    private static final int NODE_CHARS = 600;
    private static final int PROBLEM_CHARS = 2_800;
    private static final int SHAPE_CHARS = 1_300;

    private static final String SERVER = "SELECT version() AS version, uptime() AS uptime";

    /** A shape has no literals, so it shows nobody's data. */
    private static final String SHAPES = """
            SELECT count() AS runs, countIf(exception_code != 0) AS failed, sum(query_duration_ms) AS millis,
                sum(read_rows) AS rows, max(memory_usage) AS memory, normalizeQuery(any(query)) AS shape
            FROM %s WHERE event_date >= yesterday() AND event_time > now() - 3600 AND type != 'QueryStart'
                AND is_initial_query AND arrayExists(name -> name NOT IN ('system', '_table_function'), databases)
            GROUP BY normalized_query_hash ORDER BY millis DESC LIMIT 5""";

    private final GatewayCall call;
    private final CatalogRow server;
    private final StatusScope scope;
    private final Map<String, List<String>> unseenByCause = new LinkedHashMap<>();

    /** A test passes a database of look-alike tables, to stage what one healthy server cannot show. */
    ServerHealth(GatewayCall call, String systemDatabase) {
        this.call = call;
        server = CatalogRow.all(call, SERVER, Map.of()).get(0);
        scope = new StatusScope(call, systemDatabase);
    }

    public static ReplyBuilder of(GatewayCall call) {
        return new ServerHealth(call, "system").report();
    }

    /** The system tables that the status of a cluster reads, and that need a grant. */
    public static List<String> systemTables() {
        return Stream.concat(
                        Stream.of("clusters", "query_log"),
                        HealthCheck.IN_CLUSTER.stream().map(HealthCheck::table))
                .toList();
    }

    ReplyBuilder report() {
        List<Started> checks = new ArrayList<>();
        scope.checks()
                .forEach(check ->
                        checks.add(new Started(check.subject(), check.table(), scope.start(() -> scope.cases(check)))));
        scope.startComparingTables().ifPresent(cases -> checks.add(new Started("columns", "columns", cases)));
        Supplier<List<CatalogRow>> shapes = scope.start(() -> scope.pooled(SHAPES, "query_log"));
        Map<Started, Cases> found = new LinkedHashMap<>();
        List<String> fine = new ArrayList<>();
        for (Started check : checks) {
            try {
                Cases cases = cases(check);
                if (cases.lines().isEmpty()) {
                    fine.add(check.subject());
                } else {
                    found.put(check, cases);
                }
            } catch (UserException failure) {
                // Without Keeper there is no such queue.
                if (!(failure instanceof QueryFailure reported && reported.code() == NO_KEEPER)) {
                    unseen(check.subject(), check.table(), failure);
                }
            }
        }
        ReplyBuilder report = new ReplyBuilder();
        scope.caveat().ifPresent(report::note);
        List<String> problems = new ArrayList<>(CompactText.within(scope.deadNodes(), NODE_CHARS));
        if (problems.size() < scope.deadNodes().size()) {
            report.note(
                    "Not listed: " + (scope.deadNodes().size() - problems.size()) + " more nodes that do not answer.");
        }
        found.forEach((check, cases) -> {
            List<String> kept = CompactText.within(cases.lines(), PROBLEM_CHARS / found.size());
            problems.addAll(kept);
            long unlisted = cases.unlisted() + cases.lines().size() - kept.size();
            if (unlisted > 0) {
                report.note("Not listed: " + unlisted + " more in system." + check.table() + ".");
            }
        });
        return report.put("problems", problems)
                .put("fine", String.join(", ", fine))
                .put("costliest_last_hour", costliest(shapes))
                .put(
                        "not_seen",
                        unseenByCause.entrySet().stream()
                                .map(cause -> String.join(", ", cause.getValue()) + ": " + cause.getKey())
                                .toList(),
                        600)
                .put(
                        "server",
                        "ClickHouse " + server.text("version") + ", up " + CompactText.seconds(server.number("uptime")))
                .put("cluster", scope.coverage());
    }

    private record Started(String subject, String table, Supplier<Cases> cases) {}

    private Cases cases(Started check) {
        try {
            return check.cases().get();
        } catch (UserException failure) {
            if (!check.subject().equals(HealthCheck.PARTS.subject())) {
                throw failure;
            }
            List<String> lines = crowdedTables();
            unseen("parts of tables without a grant", check.table(), failure);
            return new Cases(scope.onThisNode(lines), 0);
        }
    }

    private List<String> costliest(Supplier<List<CatalogRow>> shapes) {
        try {
            return CompactText.within(
                    shapes.get().stream().map(ServerHealth::shape).toList(), SHAPE_CHARS);
        } catch (UserException failure) {
            unseen("costliest queries", "query_log", failure);
            return List.of();
        }
    }

    private static String shape(CatalogRow row) {
        return row.number("millis") + " ms in " + CompactText.count(row.number("runs"), "run")
                + (row.number("failed") > 0 ? " (" + row.number("failed") + " failed)" : "")
                + ", read " + CompactText.rows(row.number("rows")) + ", peak " + CompactText.bytes(row.number("memory"))
                + ": "
                + CompactText.prose(row.text("shape"), 180);
    }

    private void unseen(String subject, String table, UserException failure) {
        unseenByCause
                .computeIfAbsent(CompactText.cause(failure), cause -> new ArrayList<>())
                .add(subject + " (system." + table + ")");
    }

    /** The check of parts and partitions for a login that may not read {@code system.parts}. */
    private List<String> crowdedTables() {
        List<CatalogRow> suspects = new Catalog(call).listings().crowded(HealthCheck.TOO_MANY, MAX_TABLES);
        List<String> problems = new ArrayList<>();
        for (CatalogRow suspect : suspects) {
            TableName table = suspect.table();
            Map<String, Long> parts =
                    ActivePart.of(call, table).stream().collect(groupingBy(ActivePart::partition, counting()));
            long most = parts.values().stream().max(Long::compare).orElse(0L);
            if (Math.max(most, parts.size()) > HealthCheck.TOO_MANY) {
                problems.add(HealthCheck.crowding(table, parts.size(), most));
            }
        }
        if (!suspects.isEmpty() && suspects.get(0).number("total") > MAX_TABLES) {
            problems.add("Not examined: " + (suspects.get(0).number("total") - MAX_TABLES) + " more with over "
                    + HealthCheck.TOO_MANY + " parts.");
        }
        return problems;
    }
}
