package io.clickhousex.compat;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import io.clickhousex.testing.TestClickHouse;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A server without write access, though everything but the one variable asks for it. */
class OfficialReadsIT {
    private static OfficialJar jar;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        TestClickHouse.shared().execute("CREATE DATABASE `official é`");
        TestClickHouse.shared()
                .execute(
                        "CREATE TABLE `official é`.t ENGINE = MergeTree ORDER BY n AS SELECT number AS n FROM numbers(3)");
        Files.writeString(
                Files.createDirectories(home.resolve(".config/mcp-clickhousex")).resolve("config.json"), """
                {"profiles": {"default": {"allow_write": true, "password_file": "~/absent"}}}""");
        jar = OfficialJar.start(OfficialJar.launch()
                .home(home)
                .env("CLICKHOUSE_DATABASE", "official é")
                .env("CLICKHOUSE_ALLOW_WRITE_ACCESS", "1")
                .env("CLICKHOUSE_ALLOW_DROP", "true")
                .env("mcp_clickhouse_allow_write", "true")
                .env("CLICKHOUSE_MCP_QUERY_TIMEOUT", "900"));
    }

    @AfterAll
    static void stop() {
        jar.close();
        TestClickHouse.shared().execute("DROP DATABASE `official é`");
    }

    @Test
    void offersTheThreeToolsAndNothingElse() {
        assertThat(jar.tools())
                .extracting(McpSchema.Tool::name)
                .containsExactly("list_databases", "list_tables", "run_query");
        assertThat(jar.tools())
                .extracting(tool -> Json.MAPPER.valueToTree(tool.inputSchema()).path("properties").properties().stream()
                        .map(Map.Entry::getKey)
                        .toList())
                .containsExactly(
                        List.of(),
                        List.of("database", "like", "not_like", "page_token", "page_size", "include_detailed_columns"),
                        List.of("query", "params"));
        assertThat(jar.tools()).allMatch(tool -> tool.annotations().readOnlyHint() && tool.outputSchema() == null);
        assertThat(jar.server().client().getServerCapabilities().prompts()).isNull();
        assertThat(jar.server().client().listResources().resources()).isEmpty();
    }

    @Test
    void answersWithColumnsAndRowsFromTheDefaultDatabase() {
        assertThat(jar.query("SELECT n, 'é\"' AS s FROM t WHERE n < 2 ORDER BY n FORMAT CSV;"))
                .isEqualTo("{\"columns\":[\"n\",\"s\"],\"rows\":[[0,\"é\\\"\"],[1,\"é\\\"\"]]}");
        assertThat(jar.query("SELECT n FROM t WHERE 0")).isEqualTo("{\"columns\":[\"n\"],\"rows\":[]}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            9007199254740991, -9007199254740991                  | 9007199254740991,-9007199254740991
            9007199254740992, -9007199254740992                  | "9007199254740992","-9007199254740992"
            toUInt256(7), toInt128('-170141183460469231731687')  | 7,"-170141183460469231731687"
            [[1, 18446744073709551615]]                          | [[1,"18446744073709551615"]]
            map('k', (1, [9007199254740993]))                    | {"k":[1,["9007199254740993"]]}
            toDecimalString(toDecimal64('13.25', 4), 4)          | "13.2500"
            CAST((1, 2.5), 'Tuple(a UInt8, b Decimal(3, 1))')    | {"a":1,"b":"2.5"}
            true, [false], 0.1, 1e300, toFloat32(0.5)            | true,[false],0.1,1e300,0.5
            toDecimal128('12345678901234567890.123', 3)          | "12345678901234567890.123"
            nan, inf, [-inf]                                     | "nan","inf",["-inf"]
            NULL, '', '\\\\N', [NULL, 'NULL'], '12'              | null,"","\\\\N",[null,"NULL"],"12"
            toDate('2024-02-29'), toDateTime64(0.5, 3, 'UTC')    | "2024-02-29","1970-01-01 00:00:00.500"
            """)
    void keepsValuesExact(String select, String json) {
        assertThat(jar.query("SELECT " + select)).endsWith("\"rows\":[[" + json + "]]}");
    }

    @Test
    void bindsTypedPlaceholdersOnly() {
        Map<String, ?> params = Map.of("s", "a'b", "ids", List.of(1, 2), "t", "t");
        String sql = "SELECT {s:String}, '%(s)s', count() FROM {t:Identifier} WHERE n IN {ids:Array(UInt8)}";

        assertThat(jar.text("run_query", Map.of("query", sql, "params", params)))
                .endsWith("[[\"a'b\",\"%(s)s\",2]]}");
        assertThat(jar.error("run_query", Map.of("query", "SELECT %(s)s", "params", params)))
                .contains("Write {name:Type}");
    }

    @Test
    void describesAQueryAndEstimatesOne() {
        assertThat(jar.rows("DESCRIBE (SELECT n FROM t)")).startsWith("[[\"n\",\"UInt64\"");
        assertThat(jar.rows("EXPLAIN ESTIMATE SELECT n FROM t")).isEqualTo("[[\"official é\",\"t\",1,3,1]]");
    }

    @Test
    void totalsAndBytesAreNotPassedOffAsRowsAndText() {
        assertThat(jar.query("SELECT n % 2 AS k, count() AS c FROM t GROUP BY k WITH TOTALS ORDER BY k"))
                .endsWith("\"rows\":[[0,2],[1,1]],\"totals\":[0,3]}");
        assertThat(jar.query("SELECT unhex('FF') AS raw"))
                .contains("[[\"\\\\xFF\"]],\"notes\":[\"Bytes that are not UTF-8");
    }

    @Test
    void stopsAtTenThousandRows() {
        JsonNode whole = Json.tree(jar.query("SELECT number FROM numbers(10000)"));
        JsonNode cut = Json.tree(jar.query("SELECT number FROM numbers(1e15)"));

        assertThat(whole.has("truncated")).isFalse();
        assertThat(cut.path("truncated").asBoolean()).isTrue();
        assertThat(cut.path("rows")).hasSize(10_000).isEqualTo(whole.path("rows"));
    }

    /** The second fits but for the keys around it. */
    @ParameterizedTest
    @CsvSource({"1000, 5000, 994", "995, 1000, 999", "1000000, 2, 0"})
    void stopsAtAMillionCharacters(int width, int rows, int kept) {
        String text = jar.query("SELECT repeat('x', %d) AS s FROM numbers(%d)".formatted(width, rows));

        assertThat(text.length()).isLessThanOrEqualTo(1_000_000);
        assertThat(Json.tree(text).path("rows").size()).isEqualTo(kept);
        assertThat(Json.tree(text).path("truncated").asBoolean()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            INSERT INTO t VALUES (9)                     | read-only
            DROP TABLE t                                 | read-only
            SELECT 1 SETTINGS max_threads = 1            | SETTINGS
            SELECT * FROM file('absent.csv')             | file
            USE default                                  | Write database.table
            SELECT ca_cert FROM t                        | ca_cert
            """)
    void refusesWithTheCause(String sql, String cause) {
        assertThat(jar.error(sql)).contains(cause);
        assertThat(jar.rows("SELECT count() FROM t")).isEqualTo("[[3]]");
    }

    @Test
    void warnsOfVariablesThatHaveNoEffect() {
        assertThat(jar.server().stderr().lines())
                .containsExactly(
                        "Warning: CLICKHOUSE_ALLOW_WRITE_ACCESS is neither true nor false; using false, as the official server does.",
                        "Warning: CLICKHOUSE_ALLOW_DROP does nothing without CLICKHOUSE_ALLOW_WRITE_ACCESS=true.");
    }

    @Test
    void theTimeoutHasNoCeiling() {
        assertThat(Json.tree(jar.rows("SELECT getSetting('max_execution_time')"))
                        .path(0)
                        .path(0)
                        .asDouble())
                .isBetween(800.0, 901.0);
    }

    @Test
    void listsDatabases() {
        assertThat(Json.tree(jar.text("list_databases", Map.of())))
                .extracting(JsonNode::textValue)
                .contains("system", "official é");
    }
}
