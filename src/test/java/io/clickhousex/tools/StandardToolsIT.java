package io.clickhousex.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.core.Json;
import io.clickhousex.mcp.DemoClient.Reply;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.Warehouse;
import io.clickhousex.testing.jar.JarServer;
import io.clickhousex.tools.api.JsonSchema;
import io.modelcontextprotocol.json.schema.jackson2.DefaultJsonSchemaValidator;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every tool and resource through the JAR. Each result is also held to its tool's output schema. */
class StandardToolsIT {
    private static final DefaultJsonSchemaValidator VALIDATOR = new DefaultJsonSchemaValidator();

    private static TestClickHouse engine;
    private static JarServer server;

    @BeforeAll
    static void start() {
        engine = Warehouse.load();
        engine.execute("DROP DATABASE IF EXISTS tools_it SYNC");
        engine.execute("CREATE DATABASE tools_it");
        engine.execute("CREATE TABLE tools_it.t (id UInt64, name String) ENGINE = MergeTree ORDER BY id");
        server = JarServer.builder()
                .env("TZ", "Asia/Tokyo")
                .env("MCP_CLICKHOUSE_DSN", engine.dsn())
                .env("MCP_CLICKHOUSE_DESCRIPTION", "Entrepôt")
                .env("MCP_CLICKHOUSE_PROFILES_W_DSN", TestClickHouse.withOption(engine.dsn(), "max_block_size", "100"))
                .env("MCP_CLICKHOUSE_PROFILES_W_ALLOW_WRITE", "yes")
                .env("MCP_CLICKHOUSE_PROFILES_W_QUERY_COMMAND_TIMEOUT_SECONDS", "1")
                .env("MCP_CLICKHOUSE_PROFILES_X_DESCRIPTION", "No DSN")
                .start();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void listsProfilesAsAToolAndAResource() {
        List<String> entries = List.of(
                "{\"name\":\"default\",\"description\":\"Entrepôt\",\"allow_write\":false}",
                "{\"name\":\"w\",\"allow_write\":true}",
                "{\"name\":\"x\",\"description\":\"No DSN\",\"allow_write\":false}");
        Reply reply = call("list_profiles", Map.of());
        assertThat(reply.text().lines()).containsExactlyElementsOf(entries);
        assertThat(Json.write(reply.fields().get("result")))
                .isEqualTo("[" + String.join(",", entries) + "]")
                .isEqualTo(read("chx://profiles"));
    }

    @Test
    void answersFromTheWarehouse() {
        String sql = "SELECT sum(net_amt) AS revenue FROM orders FINAL WHERE status = 'paid'";
        assertThat(call("run_query", Map.of("sql", sql, "database", "dw")).text())
                .isEqualTo("{\"data\":\"revenue\\r\\n4663438.32\\r\\n\",\"row_count\":1}");
        assertThat(query(sql).isError()).as("the database is for one call").isTrue();
    }

    @Test
    void keepsValuesExact() {
        Reply reply = query("""
                SELECT toUInt64('18446744073709551615') AS a, toDateTime64('2026-01-02 03:04:05.123456789', 9, 'UTC') AS b,
                       0/0 AS c, NULL AS d, '' AS e, '\\\\N' AS f, 'é表😀' AS g, (1, 'a') AS h""");
        assertThat(reply.field("data")).isEqualTo("""
                        a,b,c,d,e,f,g,h\r
                        18446744073709551615,2026-01-02 03:04:05.123456789,nan,\\N,,"\\N",é表😀,"(1,'a')"\r
                        """);
    }

    @Test
    void bindsBothKindsOfParameterWithEveryDigit() {
        String decimal = "98765432109876543210.0123";
        String integer = "170141183460469231731687303715884105727";
        Map<String, ?> parameters =
                Map.of("d", new BigDecimal(decimal), "i", new BigInteger(integer), "s", "O'Fallon", "f", 100.0);
        String sql = "SELECT {d:Decimal128(4)} AS d, {i:Int128} AS i, %(s)s AS s, {f:UInt8} AS f";
        for (Object sent : List.of(parameters, Json.write(parameters))) {
            assertThat(call("run_query", Map.of("sql", sql, "parameters", sent)).field("data"))
                    .isEqualTo("d,i,s,f\r\n" + decimal + "," + integer + ",O'Fallon,100\r\n");
        }
    }

    @Test
    void marksOnlyACutResultAsTruncated() {
        assertThat(query("SELECT number FROM numbers(500)").fields().keySet()).hasSize(2);
        Reply cut = query("SELECT number FROM numbers(5000000000)");
        assertThat(cut.text()).endsWith("499\\r\\n\",\"row_count\":500,\"truncated\":true,\"row_limit\":500}");
    }

    @Test
    void reportsTotalsAndADroppedFormat() {
        Reply reply = query("SELECT number % 2 AS k, count() FROM numbers(10) GROUP BY k WITH TOTALS FORMAT JSON");
        assertThat(reply.field("row_count")).isEqualTo("2");
        assertThat(reply.field("totals")).isEqualTo("0,10");
        assertThat(reply.field("notes")).contains("FORMAT");
    }

    @Test
    void takesASnapshotThatAnotherProcessCanRead() {
        Reply reply = call("run_query", Map.of("sql", "SELECT number FROM numbers(20000)", "snapshot", true));
        assertThat(reply.text()).endsWith("\"row_count\":10000,\"truncated\":true,\"row_limit\":10000}");
        String csv = read(reply.field("snapshot_uri"));
        assertThat(csv).startsWith("number\r\n0\r\n").endsWith("\r\n9999\r\n");
        assertThat(Path.of(reply.field("snapshot_path")))
                .hasParentRaw(server.home().resolve(".cache/mcp-clickhousex/snapshots"))
                .hasContent(csv);
        try (JarServer other = JarServer.builder().home(server.home()).start()) {
            assertThat(read(other, reply.field("snapshot_uri"))).isEqualTo(csv);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"chx://snapshots/0123abcd", "chx://snapshots/..%2F..", "chx://snapshots/../x", "chx://x"})
    void aMissingResourceHasItsOwnErrorCode(String uri) {
        assertThatThrownBy(() -> read(uri))
                .isInstanceOfSatisfying(
                        McpError.class,
                        error -> assertThat(error.getJsonRpcError().code()).isEqualTo(-32002));
    }

    @Test
    void anErrorAfterRowsIsAnError() {
        String sql = "SELECT repeat('x', 1000), throwIf(number = 9000) FROM numbers(9500)";
        Reply reply = call("run_query", Map.of("sql", sql, "snapshot", true, "profile", "W"));
        assertThat(reply.isError()).isTrue();
        assertThat(reply.text()).contains("throwIf").hasSizeLessThan(1_200);
    }

    @Test
    void explainsASelect() {
        Map<String, Object> arguments = new HashMap<>(Map.of(
                "sql",
                "SELECT net_amt FROM dw.orders FINAL WHERE order_id = {id:UInt64}",
                "parameters",
                Map.of("id", 7)));
        Reply usual = call("analyze_query", arguments);
        assertThat(usual.field("plan")).contains("PrimaryKey", "order_id");
        assertThat(usual.field("pipeline")).contains("Transform");
        assertThat(usual.field("syntax")).isEmpty();

        arguments.put("types", "[\"syntax\"]");
        Reply syntax = call("analyze_query", arguments);
        assertThat(syntax.field("syntax")).startsWith("SELECT");
        assertThat(syntax.field("plan")).isEmpty();
    }

    @Test
    void writesOnlyWithRunCommandOnAProfileThatAllowsIt() {
        Map<String, Object> insert = new HashMap<>(Map.of(
                "sql", "INSERT INTO t VALUES ({id:UInt64}, %(name)s)",
                "parameters", Map.of("id", 1, "name", "a'); --"),
                "database", "tools_it"));
        assertThat(call("run_command", insert).text())
                .isEqualTo("Profile 'default' is read-only. These have allow_write: w.");
        insert.put("profile", "w");
        assertThat(call("run_query", insert).text()).contains("read-only");
        assertThat(engine.query("SELECT count() FROM tools_it.t")).isEqualTo("0\n");

        Reply written = call("run_command", insert);
        assertThat(written.field("written_rows")).isEqualTo("1");
        assertThat(written.field("query_id")).isNotEmpty();
        assertThat(query("SELECT * FROM tools_it.t").field("data")).isEqualTo("id,name\r\n1,a'); --\r\n");
    }

    @Test
    void readsArgumentsAsHostsSendThem() {
        Map<String, Object> arguments =
                new HashMap<>(Map.of("sql", "SELECT {n:UInt8} AS n", "snapshot", "False", "parameters", "{\"n\": 7}"));
        arguments.put("profile", null);
        arguments.put("database", "");
        assertThat(call("run_query", arguments).field("data")).isEqualTo("n\r\n7\r\n");
    }

    @Test
    void anErrorCausedByTheDsnPointsToTheDsn() {
        String dsn =
                TestClickHouse.withOption(TestClickHouse.withOption(engine.dsn(), "max_thread", "1"), "limit", "5");
        try (JarServer other = JarServer.start(Map.of("MCP_CLICKHOUSE_DSN", dsn))) {
            assertThat(other.reply("run_query", Map.of("sql", "SELECT 1")).text())
                    .contains("max_thread", "DSN");
            assertThat(other.stderr()).contains("limit in the dsn of profile 'default' is ignored");
        }
    }

    record Mistake(String tool, Map<String, ?> arguments, String said) {}

    static Stream<Mistake> mistakes() {
        return Stream.of(
                new Mistake("run_query", Map.of(), "'sql' is missing"),
                new Mistake("run_query", Map.of("query", "SELECT 1"), "Unknown argument 'query'. Use: sql,"),
                new Mistake("run_query", Map.of("sql", List.of("SELECT 1")), "'sql' must be a string"),
                new Mistake("run_query", Map.of("sql", "SELECT 1", "snapshot", "maybe"), "true or false"),
                new Mistake("run_query", Map.of("sql", "SELECT 1", "parameters", "{n: 7"), "must be an object"),
                new Mistake("run_query", Map.of("sql", "SELECT 1", "profile", "nope"), "default, w, x"),
                new Mistake("run_query", Map.of("sql", "SELECT 1", "profile", "x"), "MCP_CLICKHOUSE_PROFILES_X_DSN"),
                new Mistake("run_query", Map.of("sql", "SELECT 1", "database", "nowhere"), "nowhere"),
                new Mistake("run_query", Map.of("sql", "SELECT * FROM zeros(1)"), "Use values, numbers"),
                new Mistake("run_query", Map.of("sql", "SELECT 1 +"), "Syntax error"),
                new Mistake(
                        "run_query",
                        Map.of("sql", "SELECT count() FROM system.numbers", "profile", "w"),
                        "query_command_timeout_seconds"),
                new Mistake("analyze_query", Map.of("sql", "SHOW TABLES"), "only a select"),
                new Mistake("analyze_query", Map.of("sql", "SELECT 1", "types", List.of("ast")), "plan, pipeline"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aMistakeGetsAShortErrorAndTheServerGoesOn(Mistake mistake) {
        Reply reply = call(mistake.tool(), mistake.arguments());
        assertThat(reply.isError()).isTrue();
        assertThat(reply.text())
                .contains(mistake.said())
                .doesNotContain("\tat ")
                .hasSizeLessThan(1_200);
        assertThat(query("SELECT 1").field("data")).isEqualTo("1\r\n1\r\n");
    }

    private static Reply query(String sql) {
        return call("run_query", Map.of("sql", sql));
    }

    private static Reply call(String tool, Map<String, ?> arguments) {
        Reply reply = server.reply(tool, arguments);
        if (!reply.isError()) {
            Map<String, Object> schema = server.client().listTools().tools().stream()
                    .filter(listed -> listed.name().equals(tool))
                    .findFirst()
                    .orElseThrow()
                    .outputSchema();
            Map<String, Object> closed =
                    new JsonSchema(schema).with("additionalProperties", false).json();
            assertThat(VALIDATOR.validate(closed, reply.fields()).errorMessage())
                    .isNull();
        }
        return reply;
    }

    private static String read(String uri) {
        return read(server, uri);
    }

    private static String read(JarServer from, String uri) {
        var request = McpSchema.ReadResourceRequest.builder(uri).build();
        return ((McpSchema.TextResourceContents)
                        from.client().readResource(request).contents().get(0))
                .text();
    }
}
