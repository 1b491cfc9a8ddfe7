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
import io.clickhousex.core.Json;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.status.StatusScope.Cases;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One look at a server, or at its whole cluster. A check that cannot run is named as such, and the others go on. */
public final class ServerHealth {
    private static final int MAX_TABLES = 10;
    private static final int NO_KEEPER = 139;
    private static final int NODE_CHARS = 600;
    private static final int PROBLEM_CHARS = 2_800;
    private static final int ERROR_CHARS = 500;
    private static final int REPLY_CHARS = 4_850;

    private static final String SERVER = "SELECT version() AS version, uptime() AS uptime";

    private final GatewayCall call;
    private final int hours;
    private final CatalogRow server;
    private final StatusScope scope;
    private final Map<String, List<String>> unseenByCause = new LinkedHashMap<>();

    /** A test passes a database of look-alike tables, to stage what one healthy server cannot show. */
    ServerHealth(GatewayCall call, String systemDatabase, int hours) {
        this.hours = hours;
        this.call = call;
        server = CatalogRow.all(call, SERVER, Map.of()).get(0);
        scope = new StatusScope(call, systemDatabase, hours);
    }

    public static ReplyBuilder of(GatewayCall call, int hours) {
        return new ServerHealth(call, "system", hours).report();
    }

    /** The system tables that the status of a cluster reads, and that need a grant. */
    public static List<String> systemTables() {
        return Stream.concat(
                        Stream.of("clusters", "query_log"),
                        Stream.concat(HealthCheck.IN_CLUSTER.stream(), PipelineChecks.ALL.stream())
                                .map(HealthCheck::table))
                .toList();
    }

    ReplyBuilder report() {
        List<Started> checks = new ArrayList<>();
        scope.checks()
                .forEach(check ->
                        checks.add(new Started(check.subject(), check.table(), scope.start(() -> casesOf(check)))));
        scope.startComparingTables().ifPresent(cases -> checks.add(new Started("columns", "columns", cases)));
        Supplier<List<CatalogRow>> shapes = scope.start(() -> scope.pooled(LogSummary.COSTLIEST, "query_log"));
        Supplier<List<CatalogRow>> errors = scope.start(() -> scope.pooled(LogSummary.ERRORS, "query_log"));
        ReplyBuilder report = new ReplyBuilder();
        checks.add(new Started(BrokenViews.SUBJECT, "tables", () -> brokenViews(report)));
        Map<Started, Cases> found = new LinkedHashMap<>();
        List<String> fine = new ArrayList<>();
        for (Started check : checks) {
            try {
                Cases cases = cases(check);
                if (cases.lines().isEmpty()) {
                    boolean isLocal = check.subject().equals(BrokenViews.SUBJECT) && scope.coversCluster();
                    fine.add(check.subject() + (isLocal ? " of this node" : ""));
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
        scope.caveat().ifPresent(report::note);
        List<String> problems = new ArrayList<>(CompactText.within(scope.deadNodes(), NODE_CHARS));
        if (problems.size() < scope.deadNodes().size()) {
            report.note(
                    "Not listed: " + (scope.deadNodes().size() - problems.size()) + " more nodes that do not answer.");
        }
        problems.addAll(fitted(found, PROBLEM_CHARS - Json.write(problems).length(), report));
        List<String> costliest = fromLog("costliest queries", shapes, LogSummary::costly);
        report.put("problems", problems)
                .put("fine", String.join(", ", fine))
                .put("errors", CompactText.within(fromLog("errors", errors, LogSummary::error), ERROR_CHARS))
                .put(
                        "not_seen",
                        unseenByCause.entrySet().stream()
                                .map(cause -> String.join(", ", cause.getValue()) + ": " + cause.getKey())
                                .toList(),
                        800)
                .put(
                        "server",
                        "ClickHouse " + server.text("version") + ", up " + CompactText.seconds(server.number("uptime")))
                .put("cluster", scope.coverage());
        return report.put(
                hours == 1 ? "costliest_last_hour" : "costliest",
                costliest,
                REPLY_CHARS - Json.write(report.fields()).length());
    }

    /** Each kind of problem gets a line before any gets a second. */
    private static List<String> fitted(Map<Started, Cases> found, int maxChars, ReplyBuilder report) {
        List<String> byTurns = new ArrayList<>();
        for (int turn = 0; turn < StatusScope.MAX_CASES; turn++) {
            for (Cases cases : found.values()) {
                cases.lines().stream().skip(turn).findFirst().ifPresent(byTurns::add);
            }
        }
        List<String> kept = CompactText.within(byTurns, maxChars);
        List<String> problems = new ArrayList<>();
        List<String> unlisted = new ArrayList<>();
        found.forEach((check, cases) -> {
            List<String> own = cases.lines().stream().filter(kept::contains).toList();
            problems.addAll(own);
            long more = cases.unlisted() + cases.lines().size() - own.size();
            if (more > 0) {
                unlisted.add(more + " more "
                        + (check.subject().equals(BrokenViews.SUBJECT)
                                ? "broken views"
                                : "in system." + check.table()));
            }
        });
        if (!unlisted.isEmpty()) {
            report.note("Not listed: " + String.join(", ", unlisted) + ".");
        }
        return problems;
    }

    private Cases casesOf(HealthCheck check) {
        try {
            return scope.cases(check);
        } catch (QueryFailure failure) {
            if (!check.equals(PipelineChecks.THROWING_VIEWS)) {
                throw failure;
            }
            return scope.cases(PipelineChecks.FAILED_INSERTS);
        }
    }

    private Cases brokenViews(ReplyBuilder report) {
        BrokenViews views = new BrokenViews(call);
        if (views.unchecked() > 0) {
            report.note("Not examined: " + CompactText.count(views.unchecked(), "view")
                    + ", for lack of a grant or time, or as the read guard refuses the SQL.");
        }
        return new Cases(scope.onThisNode(views.lines()), 0);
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

    private List<String> fromLog(
            String subject, Supplier<List<CatalogRow>> rows, Function<CatalogRow, String> wording) {
        try {
            return rows.get().stream().map(wording).toList();
        } catch (UserException failure) {
            unseen(subject, "query_log", failure);
            return List.of();
        }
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
