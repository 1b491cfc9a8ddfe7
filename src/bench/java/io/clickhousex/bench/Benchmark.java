package io.clickhousex.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clickhousex.embedded.EmbeddedEngine;
import io.clickhousex.embedded.EngineOptions;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestClickHouse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The packaged JAR over stdio against its baselines. Runs only when named, as docs/evidence.md shows. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class Benchmark {
    /** One row in ten needs decoding and quotes. */
    private static final String TABLE = """
            CREATE TABLE bench.orders ENGINE = MergeTree ORDER BY id AS
            SELECT number AS id, toDateTime('2026-01-01', 'UTC') + number AS at,
                   if(number % 10 = 0, 'Müller, ', 'customer ') || toString(number % 9973) AS name,
                   toDecimal64(number % 100000, 2) / 100 AS amount, toLowCardinality(['paid', 'open', 'refunded'][1 + number % 3]) AS status
            FROM numbers(1000000)""";

    static final MeasuredCall ONE = MeasuredCall.query("SELECT 1", 1);
    private static final MarkdownReport REPORT = new MarkdownReport();

    @TempDir
    static Path home;

    private static EmbeddedEngine engine;
    private static JarLauncher launcher;
    private static DirectClient direct;

    @BeforeAll
    static void start() {
        engine = EmbeddedEngine.start(
                TestClickHouse.library(), EngineOptions.defaults().withUsersXml(Login.usersXml()));
        engine.execute("CREATE DATABASE bench");
        engine.execute(TABLE);
        String dsn = engine.dsn(Login.ADMIN.user(), Login.PASSWORD);
        launcher = JarLauncher.bySetup(home, dsn);
        direct = new DirectClient(dsn);
    }

    @AfterAll
    static void stop() throws IOException {
        REPORT.save(Path.of("target", "benchmark.md"));
        direct.close();
        engine.close();
    }

    static String orders(int rows) {
        return "SELECT * FROM bench.orders WHERE id < " + rows;
    }

    static long firstResult(ProcessBuilder launch) throws IOException {
        long start = System.nanoTime();
        try (StdioClient host = new StdioClient(launch)) {
            return System.nanoTime() - start + host.time(ONE);
        }
    }

    @Test
    @Order(1)
    void firstConversation() throws IOException {
        new ConversationMeasurement(launcher, direct, REPORT).measure();
    }

    @Test
    @Order(2)
    void warmCalls() throws IOException {
        REPORT.table("Measure", "This server", "Baseline", "Ratio");
        try (StdioClient host = new StdioClient(launcher.tuned(Map.of()))) {
            AlternatingRuns turns = new AlternatingRuns(1_000, 1_001);
            double[] one = turns.medians(() -> host.time(ONE), () -> direct.time("SELECT 1"));
            REPORT.ratio("Warm `SELECT 1`", one[0], one[1]);
            double[] rows = turns.medians(
                    () -> host.time(MeasuredCall.query(orders(500), 500)), () -> direct.time(orders(500)));
            REPORT.ratio("500 rows of 5 columns", rows[0], rows[1]);
        }
    }

    @Test
    @Order(3)
    void files() throws IOException {
        Map<String, String> roomy =
                Map.of("MCP_CLICKHOUSE_TOOLSETS", "export", "MCP_CLICKHOUSE_SNAPSHOT_MAX_ROWS", "50000");
        try (StdioClient host = new StdioClient(launcher.tuned(roomy))) {
            MeasuredCall snapshot = MeasuredCall.snapshot(orders(50_000), 50_000);
            toFile("A 50,000-row snapshot, calls 11 to 51", new AlternatingRuns(10, 41), host, snapshot);
            toFile(
                    "A million-row export",
                    new AlternatingRuns(2, 15),
                    host,
                    MeasuredCall.export(orders(1_000_000), 1_000_000));
            toFile("A 50,000-row snapshot, warm", new AlternatingRuns(400, 101), host, snapshot);
        }
    }

    private static void toFile(String measure, AlternatingRuns turns, StdioClient host, MeasuredCall call)
            throws IOException {
        String sql = call.arguments().get("sql").toString();
        Path file = home.resolve("direct.csv");
        double[] millis = turns.medians(
                () -> host.time(call),
                () -> direct.timeToFile(sql, file, false),
                () -> direct.timeToFile(sql, file, true));
        REPORT.ratio(measure, millis[0], millis[1]);
        REPORT.ratio("The same, if the baseline syncs its file too", millis[0], millis[2]);
    }

    @Test
    @Order(4)
    void toolList() throws IOException {
        try (StdioClient host = new StdioClient(launcher.plain())) {
            JsonNode tools = host.tools();
            tools.forEach(tool -> ((ObjectNode) tool).remove("outputSchema"));
            REPORT.row(
                    "The default `tools/list`, output schemas aside",
                    tools.toString().length() + " characters",
                    "",
                    "");
        }
    }

    @Test
    @Order(5)
    void growth() throws IOException {
        new GrowthMeasurement(engine, launcher, REPORT).measure();
    }
}
