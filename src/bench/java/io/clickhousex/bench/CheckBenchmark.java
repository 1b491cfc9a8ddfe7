package io.clickhousex.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.Warehouse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The time that checks add to everyday queries. Runs only when named, as docs/evidence.md shows. */
class CheckBenchmark {
    private static final String LARGE_TABLE = """
            CREATE TABLE dw.clicks ENGINE = MergeTree ORDER BY (ts, user_id) AS
            SELECT toDateTime('2026-01-01', 'UTC') + intDiv(number, 10) AS ts, cityHash64(toUInt64(intHash32(number) % 5000)) AS user_id,
                   toLowCardinality(['view', 'click', 'buy'][1 + number % 3]) AS kind, toUInt16(number % 977) AS millis,
                   if(number % 7 = 0, NULL, toUInt8(number % 5)) AS score
            FROM numbers_mt(100000000)""";

    private static final List<String> ON_WAREHOUSE = List.of(
            "SELECT count() FROM dw.events",
            "SELECT * FROM ops.logs ORDER BY ts DESC LIMIT 20",
            "SELECT day, count(), uniq(user_id) FROM dw.events GROUP BY day ORDER BY day",
            "SELECT device, count() FROM dw.events GROUP BY device ORDER BY 2 DESC",
            "SELECT url, count() FROM dw.events GROUP BY url ORDER BY 2 DESC LIMIT 10",
            "SELECT avg(load_ms) FROM dw.events WHERE browser = 'Safari'",
            "SELECT count() FROM dw.events WHERE ts >= '2026-02-01' AND ts < '2026-03-01'",
            "SELECT attrs['lang'] AS lang, count() FROM dw.events GROUP BY lang",
            "SELECT endpoint, quantile(0.95)(latency_ms) FROM dw.api_calls WHERE tenant_id = 7 GROUP BY endpoint",
            "SELECT status, sum(net_amt) FROM dw.orders FINAL GROUP BY status",
            "SELECT sum(net_amt) FROM dw.orders WHERE status = 'paid'",
            "SELECT segment, sum(net_amt) FROM dw.orders FINAL JOIN dw.customers USING (user_id) GROUP BY segment",
            "SELECT count() FROM dw.customers LEFT JOIN dw.orders AS o FINAL USING (user_id) WHERE o.order_id IS NULL",
            "SELECT day, uniqMerge(users) FROM dw.daily_traffic GROUP BY day ORDER BY day",
            "SELECT service, countIf(level = 'error') / count() FROM ops.logs GROUP BY service");

    private static final List<String> ON_LARGE = List.of(
            "SELECT count(), min(ts), max(ts) FROM dw.clicks",
            "SELECT * FROM dw.clicks ORDER BY ts DESC LIMIT 20",
            "SELECT kind, count() FROM dw.clicks GROUP BY kind",
            "SELECT toDate(ts) AS day, avg(millis) FROM dw.clicks GROUP BY day ORDER BY day",
            "SELECT count() FROM dw.clicks WHERE kind = 'buy'",
            "SELECT count() FROM dw.clicks WHERE kind = 'buy' AND ts >= '2026-02-01' AND ts < '2026-02-02'",
            "SELECT count() FROM dw.clicks WHERE ts BETWEEN '2026-02-01' AND '2026-02-07'",
            "SELECT count() FROM dw.clicks WHERE score != 0",
            "SELECT segment, sum(millis) FROM dw.clicks JOIN dw.customers USING (user_id) WHERE ts < '2026-01-08' GROUP BY segment");

    private final MarkdownReport report = new MarkdownReport();
    private int sent;

    @Test
    void timeAdded(@TempDir Path home) throws IOException {
        TestClickHouse server = Warehouse.load();
        server.execute(LARGE_TABLE);
        server.execute("SYSTEM STOP MERGES dw.clicks");
        JarLauncher launcher = JarLauncher.bySetup(home, server.dsn());
        try (StdioClient checked = new StdioClient(launcher.tuned(Map.of()));
                StdioClient unchecked = new StdioClient(launcher.tuned(Map.of("MCP_CLICKHOUSE_CHECKS", "off")))) {
            measure("Warehouse", ON_WAREHOUSE, new AlternatingRuns(10, 21), checked, unchecked);
            measure("100 million rows", ON_LARGE, new AlternatingRuns(1, 5), checked, unchecked);
        }
        report.save(Path.of("target", "checks.md"));
    }

    private void measure(
            String mix, List<String> queries, AlternatingRuns runs, StdioClient checked, StdioClient unchecked)
            throws IOException {
        report.table(mix, "Without checks", "Added");
        double[] plain = new double[queries.size()];
        double[] added = new double[queries.size()];
        for (int i = 0; i < queries.size(); i++) {
            String sql = queries.get(i);
            double[] millis = runs.medians(() -> unchecked.time(anew(sql)), () -> checked.time(anew(sql)));
            plain[i] = millis[0];
            added[i] = millis[1] - millis[0];
            report.row("`" + sql + "`", MarkdownReport.millis(plain[i]), MarkdownReport.millis(added[i]));
        }
        report.row("Median", median(plain), median(added));
    }

    /** An agent seldom sends a text twice, so no call may find its query tree in the cache. */
    private MeasuredCall anew(String sql) {
        return new MeasuredCall(
                "run_query",
                Map.of("sql", "/* " + ++sent + " */ " + sql),
                result -> assertThat(result.path("row_count").asInt()).isPositive());
    }

    private static String median(double[] millis) {
        return MarkdownReport.millis(Arrays.stream(millis).sorted().toArray()[millis.length / 2]);
    }
}
