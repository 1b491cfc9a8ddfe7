package io.clickhousex.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.embedded.EmbeddedEngine;
import io.clickhousex.embedded.EngineOptions;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** summarize_query on ten million rows, against one GROUP BY over the same columns. Runs only when named. */
class SummaryBenchmark {
    private static final String TABLE = """
            CREATE TABLE bench.logs ENGINE = MergeTree ORDER BY ts AS
            SELECT toDateTime('2026-01-01', 'UTC') + intDiv(number, 20) AS ts,
              toLowCardinality(['api', 'web', 'db', 'auth'][1 + cityHash64(number, 1) % 4]) AS service,
              'host-' || toString(cityHash64(number, 2) % 50) AS host,
              toUInt32(cityHash64(number, 3) % 100000) AS user_id,
              cityHash64(number, 4) % 100000 / 100 AS ms,
              map('region', ['eu', 'us', 'ap'][1 + cityHash64(number, 5) % 3], 'build', toString(cityHash64(number, 6) % 10)) AS attrs,
              concat(['GET /orders/', 'POST /carts/', 'GET /users/'][1 + number % 3], toString(user_id), ' took ', toString(ms),
                'ms, request ', lower(hex(cityHash64(number)))) AS message,
              toUInt16(if(cityHash64(number, 7) % 1000 < if(host = 'host-7', 300, 5), 500, 200)) AS status
            FROM numbers(10000000)""";

    @Test
    void tenMillionRows() throws IOException {
        MarkdownReport report = new MarkdownReport();
        report.table("Columns", "Summary", "`GROUP BY`", "Ratio");
        try (EmbeddedEngine engine = EmbeddedEngine.start(
                TestClickHouse.library(), EngineOptions.defaults().withUsersXml(Login.usersXml()))) {
            engine.execute("CREATE DATABASE bench");
            engine.execute(TABLE);
            engine.execute("OPTIMIZE TABLE bench.logs FINAL");
            try (ToolCaller tools = new ToolCaller(
                            engine.dsn(Login.READONLY_1.user(), Login.PASSWORD),
                            Map.of("query_command_timeout_seconds", "300", "snapshot_command_timeout_seconds", "300"))
                    .summarizing()) {
                for (String columns : List.of(
                        "ts, service, host, user_id, ms, attrs, message, status",
                        "ts, service, host, ms, status",
                        "message",
                        "host, attrs, status",
                        "service, host, status")) {
                    String select = "SELECT " + columns + " FROM bench.logs";
                    Map<String, String> arguments = columns.contains("status")
                            ? Map.of("sql", select, "focus", "status >= 500")
                            : Map.of("sql", select);
                    double[] millis = new AlternatingRuns(0, 3)
                            .medians(
                                    () -> nanos(() -> assertThat(tools.call("summarize_query", arguments)
                                                    .text())
                                            .contains(
                                                    "\"row_count\":10000000",
                                                    columns.contains("status")
                                                            ? "host = 'host-7'"
                                                            : "3333334× GET /orders/<*>")),
                                    () -> nanos(() -> tools.query("SELECT " + columns
                                            + ", count() AS n FROM bench.logs GROUP BY ALL ORDER BY n DESC LIMIT 10")));
                    report.ratio("`" + columns + "`", millis[0], millis[1]);
                }
            }
        }
        report.save(Path.of("target", "summary-benchmark.md"));
    }

    private static long nanos(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return System.nanoTime() - start;
    }
}
