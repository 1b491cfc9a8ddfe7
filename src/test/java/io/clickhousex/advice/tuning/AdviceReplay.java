package io.clickhousex.advice.tuning;

import io.clickhousex.core.Json;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Runs a workload, applies one piece of advice, and measures what really changed. */
public record AdviceReplay(TestClickHouse server, String table, List<String> workload) {
    private static final Pattern ROWS = Pattern.compile("would read ~?([\\d.]+)([kM]?) rows");

    /** The cache of conditions would spare a repeated query its reading, with or without the advice. */
    private static final Map<String, String> COLD = Map.of("use_query_condition_cache", "0");

    /** The query once for each value, which stands in for {@code %s}. */
    public static List<String> each(String query, Object... values) {
        return Stream.of(values)
                .map(value -> query.replace("%s", value.toString()))
                .toList();
    }

    /** Runs the workload, and returns the rows that one query reads on average. */
    public double run() {
        double rows = workload.stream()
                .mapToLong(query -> Json.tree(server.query(query + " FORMAT JSON", COLD))
                        .path("statistics")
                        .path("rows_read")
                        .asLong())
                .average()
                .orElseThrow();
        server.execute("SYSTEM FLUSH LOGS query_log");
        return rows;
    }

    public List<String> answers() {
        return workload.stream().map(server::query).toList();
    }

    public ToolCaller.Result review(Login login) {
        try (ToolCaller tools = new ToolCaller(login)) {
            return tools.call("review_table", Map.of("table", table));
        }
    }

    public static List<String> statements(String advice) {
        return List.of(StringUtils.substringAfter(advice, " SQL: ").split("; ", -1));
    }

    public void apply(String advice) {
        statements(advice).forEach(statement -> server.query(statement, Map.of("mutations_sync", "1")));
        if (advice.contains("OPTIMIZE")) {
            server.execute("OPTIMIZE TABLE " + table + " FINAL");
        }
    }

    /** Dates the table's log entries back as well, since a column is dropped only on a long log. */
    public void ageLog(int days) {
        server.execute("""
                INSERT INTO system.query_log SELECT * REPLACE (event_date - %1$s AS event_date, event_time - toIntervalDay(%1$s) AS event_time)
                FROM (SELECT * FROM system.query_log WHERE has(tables, '%2$s'))""".formatted(days, table));
    }

    public double tableBytes() {
        return Double.parseDouble(
                server.query("SELECT total_bytes FROM system.tables WHERE database || '.' || name = '" + table + "'"));
    }

    public static double promisedRows(String advice) {
        MatchResult rows = ROWS.matcher(advice).results().findFirst().orElseThrow();
        return Double.parseDouble(rows.group(1))
                * Map.of("", 1.0, "k", 1e3, "M", 1e6).getOrDefault(rows.group(2), 0.0);
    }

    /** The bytes that the advice says it saves. */
    public static double promisedBytes(String advice) {
        List<Double> sizes = Pattern.compile("(?:would take|, not|frees) ([\\d.]+) ([KM]?)")
                .matcher(advice)
                .results()
                .map(size -> Double.parseDouble(size.group(1))
                        * Math.pow(
                                1024,
                                size.group(2).isEmpty() ? 0 : size.group(2).equals("K") ? 1 : 2))
                .toList();
        return sizes.size() == 1 ? sizes.get(0) : sizes.get(1) - sizes.get(0);
    }
}
