package io.clickhousex.status;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.clickhousex.catalog.ActivePart;
import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.CatalogRow;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.catalog.ReplyBuilder;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One look at a server. A check that cannot run is named as such, and the others go on. */
public final class ServerHealth {
    private static final int MAX_TABLES = 10;
    private static final int PROBLEM_CHARS = 2_800;
    private static final int SHAPE_CHARS = 1_300;

    private static final String SERVER = "SELECT version() AS version, uptime() AS uptime";

    /** A shape has no literals, so it shows nobody's data. */
    private static final String SHAPES = """
            SELECT count() AS runs, countIf(exception_code != 0) AS failed, sum(query_duration_ms) AS millis,
                sum(read_rows) AS rows, max(memory_usage) AS memory, normalizeQuery(any(query)) AS shape
            FROM %s WHERE event_date >= yesterday() AND event_time > now() - 3600 AND type != 'QueryStart'
                AND is_initial_query AND arrayExists(name -> name NOT IN ('system', '_table_function'), databases)
            GROUP BY normalized_query_hash ORDER BY millis DESC""";

    private final GatewayCall call;
    private final String systemDatabase;
    private final Map<String, List<String>> unseenByCause = new LinkedHashMap<>();

    /** A test passes a database of look-alike tables, to stage what one healthy server cannot show. */
    ServerHealth(GatewayCall call, String systemDatabase) {
        this.call = call;
        this.systemDatabase = systemDatabase;
    }

    public static ReplyBuilder of(GatewayCall call) {
        return new ServerHealth(call, "system").report();
    }

    ReplyBuilder report() {
        CatalogRow server = CatalogRow.all(call, SERVER, Map.of()).get(0);
        Map<HealthCheck, Cases> found = new LinkedHashMap<>();
        List<String> fine = new ArrayList<>();
        for (HealthCheck check : HealthCheck.ALL) {
            try {
                Cases cases = cases(check);
                if (cases.total() == 0) {
                    fine.add(check.subject());
                } else {
                    found.put(check, cases);
                }
            } catch (UserException failure) {
                unseen(check.subject(), check.table(), failure);
            }
        }
        ReplyBuilder report = new ReplyBuilder();
        List<String> problems = new ArrayList<>();
        found.forEach((check, cases) -> {
            List<String> kept = CompactText.within(cases.lines(), PROBLEM_CHARS / found.size());
            problems.addAll(kept);
            if (kept.size() < cases.total()) {
                report.note("Not listed: " + (cases.total() - kept.size()) + " more in system." + check.table() + ".");
            }
        });
        return report.put("problems", problems)
                .put("fine", String.join(", ", fine))
                .put("costliest_last_hour", costliest())
                .put(
                        "not_seen",
                        unseenByCause.entrySet().stream()
                                .map(cause -> String.join(", ", cause.getValue()) + ": " + cause.getKey())
                                .toList(),
                        600)
                .put(
                        "server",
                        "ClickHouse " + server.text("version") + ", up "
                                + CompactText.seconds(server.number("uptime")));
    }

    private record Cases(List<String> lines, long total) {}

    private Cases cases(HealthCheck check) {
        try {
            List<CatalogRow> rows = select(check.select(), check.table(), 20);
            return new Cases(
                    rows.stream().map(check.wording()).toList(),
                    rows.isEmpty() ? 0 : rows.get(0).number("total"));
        } catch (UserException failure) {
            if (!check.equals(HealthCheck.PARTS)) {
                throw failure;
            }
            List<String> lines = crowdedTables();
            unseen("parts of tables without a grant", check.table(), failure);
            return new Cases(lines, lines.size());
        }
    }

    private List<String> costliest() {
        try {
            return CompactText.within(
                    select(SHAPES, "query_log", 5).stream()
                            .map(ServerHealth::shape)
                            .toList(),
                    SHAPE_CHARS);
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

    private List<CatalogRow> select(String select, String table, int limit) {
        String sql = "SELECT *, count() OVER () AS total FROM (" + select.formatted("{system:Identifier}." + table)
                + ") LIMIT " + limit;
        return CatalogRow.all(call, sql, Map.of("system", systemDatabase));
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
