package io.clickhousex.query.inputs;

import static io.clickhousex.query.inputs.InputProfiles.IDS;
import static io.clickhousex.query.inputs.InputProfiles.SERVER;
import static io.clickhousex.query.inputs.InputProfiles.arguments;
import static io.clickhousex.query.inputs.InputProfiles.input;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.core.Json;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.network.RecordingProxy;
import io.clickhousex.tools.api.ToolReply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@OwnLogins
class InputsTest {
    @RegisterExtension
    static final InputProfiles PROFILES = new InputProfiles();

    @Test
    void joinsAnInputToATableOnAReadOnlyLogin() {
        ToolCaller.Result result = PROFILES.tools()
                .call(
                        "run_query",
                        arguments(
                                "default", "SELECT sum(total) AS s FROM inputs.orders JOIN t USING id", "source", IDS));
        assertThat(result.field("data")).isEqualToIgnoringNewLines("s30");
        assertThat(result.lines("notes")).isEmpty();
        assertThat(PROFILES.data(arguments("narrow", "SELECT count() FROM t WHERE 'é' != ''", "source", IDS)))
                .isEqualTo("3");
    }

    @Test
    void comparesTwoProfilesWithSharedParameters() {
        Map<String, Object> arguments = arguments(
                "default",
                "SELECT number FROM numbers({n:UInt8}) EXCEPT SELECT * FROM t",
                "source",
                "SELECT number FROM numbers({n:UInt8}) WHERE number != %(gone)s");
        arguments.put("parameters", Map.of("n", 9, "gone", 7));
        assertThat(PROFILES.data(arguments)).isEqualTo("7");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0.1 + 0.2, 1.7976931348623157e308, toFloat32(1) / 3, -0.0, nan, toDecimal256('1.000000000000000000000000000001', 30), toUInt256(-1)",
                "unhex('00ff5c4e0a09'), toFixedString('a', 3), toLowCardinality(toNullable('x')), NULL, [], 'a,b'::Enum('a,b' = 1), true",
                "map('a', [NULL, 1]), (1, 'a')::Tuple(`a b` UInt8, c String), toIPv6('::1'), toUUID('61f0c404-5cb3-11e7-907b-a6006ad3dba0')",
                "toDateTime(1792891800, 'Europe/Berlin'), toDateTime64('1960-01-01 00:00:00.123456789', 9, 'UTC'), toDate32('1900-01-01')",
                "'{\"a\": 1, \"b\": \"2020-01-01\"}'::JSON, '1'::Dynamic, '1'::Variant(String, UInt8), uniqState(1)"
            })
    void keepsEveryTypeAndValue(String values) {
        String source = "SELECT " + values;
        String facts = "SELECT * APPLY toTypeName, * APPLY (x -> hex(formatRowNoNewline('RowBinary', x))) FROM ";
        assertThat(PROFILES.data(arguments("default", facts + "t", "source", source)))
                .isEqualTo(PROFILES.data(Map.of("sql", facts + "(" + source + ")")));
    }

    @Test
    void signedIdsAreLedToAJoinWithUnsignedOnes() {
        String signed = "SELECT toInt64(2) AS id";
        String sql = "SELECT count() FROM inputs.orders o JOIN t ON o.id = %s";
        assertThat(PROFILES.tools().error("run_query", arguments("default", sql.formatted("t.id"), "source", signed)))
                .contains("toUInt64", "toInt128");
        for (String mend : List.of("toUInt64(t.id)", "toInt128(t.id)")) {
            assertThat(PROFILES.data(arguments("default", sql.formatted(mend), "source", signed)))
                    .isEqualTo("1");
        }
    }

    @Test
    void aTimeKeepsItsInstantBetweenZones() {
        assertThat(PROFILES.data(arguments(
                        "default",
                        "SELECT toUnixTimestamp(at) FROM t",
                        "berlin",
                        "SELECT toDateTime(1792891800) AS at")))
                .isEqualTo("1792891800");
    }

    @Test
    void takesJoinsTotalsAndListings() {
        assertThat(PROFILES.data(arguments(
                        "default",
                        "SELECT * FROM t",
                        "source",
                        "SELECT a.x, b.x FROM (SELECT 1 AS x) a, (SELECT 2 AS x) b -- end")))
                .isEqualTo("1,2");
        assertThat(PROFILES.data(arguments(
                        "default",
                        "SELECT count() FROM t",
                        "source",
                        "SELECT number, count() FROM numbers(2) GROUP BY 1 WITH TOTALS")))
                .isEqualTo("2");
        assertThat(PROFILES.data(arguments("default", "SELECT max(name) FROM t", "source", "SHOW TABLES FROM inputs")))
                .isEqualTo("users");
    }

    @Test
    void loadsCreatesAndExports() throws IOException {
        assertThat(PROFILES.tools()
                        .call(
                                "run_command",
                                arguments("writer", "INSERT INTO inputs.loaded SELECT id + 500 FROM t", "source", IDS))
                        .field("written_rows"))
                .isEqualTo("3");
        PROFILES.tools()
                .call(
                        "run_command",
                        arguments("writer", "CREATE TABLE inputs.copy ENGINE = Log AS SELECT * FROM t", "source", IDS));
        assertThat(SERVER.query("SELECT (SELECT sum(id) FROM inputs.loaded), sum(id) FROM inputs.copy")
                        .strip())
                .isEqualTo("1503\t3");
        for (String extension : List.of(".csv", ".parquet")) {
            Map<String, Object> export = arguments("default", "SELECT * FROM t", "source", IDS);
            export.put("file", UUID.randomUUID() + extension);
            ToolCaller.Result result = PROFILES.tools().call("export_query", export);
            Files.delete(Path.of(result.field("path")));
            assertThat(result.field("row_count")).isEqualTo("3");
        }
    }

    @Test
    void theChecksBeforeAWriteMeasureTheInput() {
        SERVER.execute("CREATE TABLE inputs.tiny (n UInt8) ENGINE = MergeTree ORDER BY n");
        ToolReply reply = PROFILES.tools()
                .reply(
                        "run_command",
                        arguments("writer", "INSERT INTO inputs.tiny SELECT n FROM t", "source", "SELECT 300 AS n"));
        assertThat(reply.texts().get(0)).contains("300", "UInt8").doesNotContain("Not measured");
    }

    @Test
    void theScanBudgetIsEstimatedWithTheRealInput() {
        String sql = "SELECT count() FROM inputs.orders WHERE id IN t";
        assertThat(PROFILES.data(arguments("budget", sql, "source", IDS))).isEqualTo("3");
        assertThat(PROFILES.tools()
                        .error(
                                "run_query",
                                arguments("budget", sql, "source", "SELECT number * 100 FROM numbers(900)")))
                .contains("max_scan_rows");
    }

    @Test
    void probesReadTheInput() {
        assertThat(PROFILES.tools()
                        .notes(arguments(
                                "default",
                                "SELECT sum(o.total) FROM inputs.orders o JOIN t ON o.id = t.id WHERE o.id < 10",
                                "source",
                                "SELECT number % 2 AS id FROM numbers(6)")))
                .anySatisfy(
                        note -> assertThat(note).containsIgnoringCase("join").doesNotContain("_tmp"));
    }

    @Test
    void anInputHidesATableOfItsNameFromTheChecksToo() {
        assertThat(PROFILES.tools()
                        .notes(Map.of(
                                "database",
                                "inputs",
                                "sql",
                                "SELECT count() FROM users",
                                "inputs",
                                List.of(input("users", "source", IDS)))))
                .isEmpty();
    }

    @Test
    void anInputBringsItsOwnNotes() {
        assertThat(PROFILES.tools()
                        .notes(arguments("default", "SELECT count() FROM t", "source", "SELECT * FROM inputs.users")))
                .singleElement()
                .asString()
                .startsWith("Input t: ")
                .contains("FINAL");
        assertThat(PROFILES.tools()
                        .notes(arguments(
                                "default",
                                "SELECT count() FROM t",
                                "source",
                                "SELECT id FROM inputs.users FINAL WHERE plan = 'Paid'")))
                .contains("Input t: It has no rows.")
                .anySatisfy(note -> assertThat(note).contains("'paid'"));
    }

    @Test
    void aLoginsRowLimitLetsASmallerInputThrough() {
        assertThat(PROFILES.data(arguments("default", "SELECT count() FROM t", "limited", IDS)))
                .isEqualTo("3");
    }

    @Test
    void takesInputsThatAHostSentAsAString() {
        assertThat(PROFILES.data(Map.of(
                        "sql",
                        "SELECT count() FROM t",
                        "chatInput",
                        "hi",
                        "inputs",
                        Json.write(List.of(input("t", "SOURCE", IDS))))))
                .isEqualTo("3");
    }

    @ParameterizedTest
    @CsvSource({"inputs.orders JOIN t, toNullable(toInt64(2)), Int64", "t JOIN inputs.orders, toInt32(2), Int32"})
    void aJoinWithUsingIsLedFromSignedToUnsignedIds(String tables, String id, String type) {
        String sql = "SELECT count() FROM " + tables + " USING id";
        assertThat(PROFILES.tools().error("run_query", arguments("default", sql, "source", "SELECT " + id + " AS id")))
                .contains("Convert the " + type + " side with toUInt64");
        assertThat(PROFILES.data(arguments("default", sql, "source", "SELECT toUInt64(" + id + ") AS id")))
                .isEqualTo("1");
    }

    @Test
    void aComparisonOfSignedWithUnsignedIdsGetsANote() {
        assertThat(PROFILES.tools()
                        .notes(arguments(
                                "default",
                                "SELECT id FROM t EXCEPT SELECT id FROM inputs.orders",
                                "source",
                                "SELECT toInt64(2) AS id")))
                .singleElement()
                .asString()
                .contains("equal numbers do not match");
    }

    @Test
    void theQueryTreeIsFetchedWithoutTheInputsRows() throws IOException {
        try (RecordingProxy proxy = new RecordingProxy(SERVER.dsn(Login.READONLY_1));
                ToolCaller tools = new ToolCaller(proxy.dsn(), Map.of("share_with", "default"))) {
            tools.call(
                    "run_query",
                    arguments(
                            "default", "SELECT * FROM t EXCEPT SELECT 'a'", "default", "SELECT upper('marker') AS s"));
            assertThat(proxy.requests("MARKER")).anyMatch(request -> request.contains("EXCEPT"));
            assertThat(proxy.requests("QUERY TREE"))
                    .singleElement()
                    .asString()
                    .contains("EXCEPT")
                    .doesNotContain("MARKER");
        }
    }
}
