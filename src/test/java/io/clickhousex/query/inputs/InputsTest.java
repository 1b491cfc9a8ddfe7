package io.clickhousex.query.inputs;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.config.setting.Toolset;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Confirmation;
import io.clickhousex.core.Json;
import io.clickhousex.results.snapshot.SnapshotStore;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.tools.StandardTools;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.Toolbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Profiles on several logins of the one server stand for several servers. */
@OwnLogins
class InputsTest {
    private static final TestClickHouse SERVER = TestClickHouse.shared();
    private static final String IDS = "SELECT number AS id FROM numbers(3)";
    private static ToolCaller tools;

    @BeforeAll
    static void start() {
        SERVER.execute("CREATE DATABASE inputs");
        SERVER.execute(
                "CREATE TABLE inputs.orders ENGINE = MergeTree ORDER BY id SETTINGS index_granularity = 100 AS SELECT number AS id, 10 AS total FROM numbers(100000)");
        SERVER.execute("CREATE TABLE inputs.loaded (id UInt64) ENGINE = MergeTree ORDER BY id");
        SERVER.execute("CREATE TABLE inputs.users (id UInt8, plan String) ENGINE = ReplacingMergeTree ORDER BY id");
        SERVER.execute("SYSTEM STOP MERGES inputs.users");
        SERVER.execute("INSERT INTO inputs.users VALUES (1, 'free')");
        SERVER.execute("INSERT INTO inputs.users VALUES (1, 'paid')");
        String all = "Default, writer, budget, small, narrow";
        tools = new ToolCaller(Config.of(List.of(
                profile("default", Login.READONLY_1, Map.of()),
                profile("narrow", Login.READONLY_1_SELECT_ONLY, Map.of()),
                profile("source", Login.READONLY_1, Map.of("share_with", all)),
                profile(
                        "berlin",
                        Login.ADMIN,
                        Map.of(
                                "share_with",
                                all,
                                "dsn",
                                TestClickHouse.withOption(SERVER.dsn(), "session_timezone", "Europe/Berlin"))),
                profile("capped", Login.CONSTRAINED_BREAK, Map.of("share_with", all)),
                profile("limited", Login.LIMIT_20, Map.of("share_with", all)),
                profile("budget", Login.READONLY_1, Map.of("share_with", all, "max_scan_rows", "1000")),
                profile("small", Login.READONLY_1, Map.of("share_with", all, "input_max_bytes", "1000")),
                profile("writer", Login.ADMIN, Map.of("allow_write", "true", "destructive", "confirm")))));
    }

    @AfterAll
    static void stop() {
        tools.close();
        SERVER.execute("DROP DATABASE inputs");
    }

    @Test
    void joinsAnInputToATableOnAReadOnlyLogin() {
        ToolCaller.Result result = tools.call(
                "run_query",
                arguments("default", "SELECT sum(total) AS s FROM inputs.orders JOIN t USING id", "source", IDS));
        assertThat(result.field("data")).isEqualToIgnoringNewLines("s30");
        assertThat(result.lines("notes")).isEmpty();
        assertThat(data(arguments("narrow", "SELECT count() FROM t WHERE 'é' != ''", "source", IDS)))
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
        assertThat(data(arguments)).isEqualTo("7");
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
        assertThat(data(arguments("default", facts + "t", "source", source)))
                .isEqualTo(data(Map.of("sql", facts + "(" + source + ")")));
    }

    @Test
    void aTimeKeepsItsInstantBetweenZones() {
        assertThat(data(arguments(
                        "default",
                        "SELECT toUnixTimestamp(at) FROM t",
                        "berlin",
                        "SELECT toDateTime(1792891800) AS at")))
                .isEqualTo("1792891800");
    }

    @Test
    void takesJoinsTotalsAndListings() {
        assertThat(data(arguments(
                        "default",
                        "SELECT * FROM t",
                        "source",
                        "SELECT a.x, b.x FROM (SELECT 1 AS x) a, (SELECT 2 AS x) b -- end")))
                .isEqualTo("1,2");
        assertThat(data(arguments(
                        "default",
                        "SELECT count() FROM t",
                        "source",
                        "SELECT number, count() FROM numbers(2) GROUP BY 1 WITH TOTALS")))
                .isEqualTo("2");
        assertThat(data(arguments("default", "SELECT max(name) FROM t", "source", "SHOW TABLES FROM inputs")))
                .isEqualTo("users");
    }

    @Test
    void loadsCreatesAndExports() throws IOException {
        assertThat(tools.call(
                                "run_command",
                                arguments("writer", "INSERT INTO inputs.loaded SELECT id + 500 FROM t", "source", IDS))
                        .field("written_rows"))
                .isEqualTo("3");
        tools.call(
                "run_command",
                arguments("writer", "CREATE TABLE inputs.copy ENGINE = Log AS SELECT * FROM t", "source", IDS));
        assertThat(SERVER.query("SELECT (SELECT sum(id) FROM inputs.loaded), sum(id) FROM inputs.copy")
                        .strip())
                .isEqualTo("1503\t3");
        for (String extension : List.of(".csv", ".parquet")) {
            Map<String, Object> export = arguments("default", "SELECT * FROM t", "source", IDS);
            export.put("file", UUID.randomUUID() + extension);
            ToolCaller.Result result = tools.call("export_query", export);
            Files.delete(Path.of(result.field("path")));
            assertThat(result.field("row_count")).isEqualTo("3");
        }
    }

    @Test
    void theScanBudgetIsEstimatedWithTheRealInput() {
        String sql = "SELECT count() FROM inputs.orders WHERE id IN t";
        assertThat(data(arguments("budget", sql, "source", IDS))).isEqualTo("3");
        assertThat(tools.error(
                        "run_query", arguments("budget", sql, "source", "SELECT number * 100 FROM numbers(900)")))
                .contains("max_scan_rows");
    }

    @Test
    void probesReadTheInput() {
        assertThat(tools.notes(arguments(
                        "default",
                        "SELECT sum(o.total) FROM inputs.orders o JOIN t ON o.id = t.id WHERE o.id < 10",
                        "source",
                        "SELECT number % 2 AS id FROM numbers(6)")))
                .anySatisfy(
                        note -> assertThat(note).containsIgnoringCase("join").doesNotContain("_tmp"));
    }

    @Test
    void anInputBringsItsOwnNotes() {
        assertThat(tools.notes(arguments("default", "SELECT count() FROM t", "source", "SELECT * FROM inputs.users")))
                .singleElement()
                .asString()
                .startsWith("Input t: ")
                .contains("FINAL");
        assertThat(tools.notes(arguments(
                        "default",
                        "SELECT count() FROM t",
                        "source",
                        "SELECT id FROM inputs.users FINAL WHERE plan = 'Paid'")))
                .contains("Input t: It has no rows.")
                .anySatisfy(note -> assertThat(note).contains("'paid'"));
    }

    static Stream<Arguments> failingInputs() {
        return Stream.of(
                Arguments.of("source", "SELECT throwIf(number = 900000) + number FROM numbers(1000000)", "throwIf"),
                Arguments.of("source", "DROP TABLE inputs.users", "DROP"),
                Arguments.of("source", "SELECT * FROM file('a.csv')", "refused"),
                Arguments.of("source", "SELECT idd FROM inputs.orders", "idd"),
                Arguments.of("source", "SELECT id, id FROM inputs.orders", "alias"),
                Arguments.of("small", "SELECT number FROM system.numbers", "input_max_bytes of profile 'small'"),
                Arguments.of("budget", "SELECT id FROM inputs.orders", "max_scan_rows"),
                Arguments.of("capped", "SELECT number FROM numbers(200000)", "row limit"),
                Arguments.of("limited", "SELECT number FROM numbers(30)", "row limit"));
    }

    @ParameterizedTest
    @MethodSource("failingInputs")
    void aFailedOrPartialInputStopsTheWrite(String profile, String sql, String cause) {
        assertThat(tools.error(
                        "run_command", arguments("writer", "INSERT INTO inputs.loaded SELECT 7 FROM t", profile, sql)))
                .startsWith("Input t failed, so the statement was not run.")
                .contains(cause);
        assertThat(SERVER.query("SELECT count() FROM inputs.loaded WHERE id = 7")
                        .strip())
                .isEqualTo("0");
    }

    @Test
    void aLoginsRowLimitLetsASmallerInputThrough() {
        assertThat(data(arguments("default", "SELECT count() FROM t", "limited", IDS)))
                .isEqualTo("3");
    }

    @Test
    void theTakerLimitsAllInputsTogether() {
        String hundred = "SELECT number FROM numbers(100)";
        assertThat(tools.error(
                        "run_query",
                        Map.of(
                                "profile",
                                "small",
                                "sql",
                                "SELECT count() FROM a, b",
                                "inputs",
                                List.of(input("a", "source", hundred), input("b", "source", hundred)))))
                .contains("together", "'small'");
    }

    @Test
    void rowsGoOnlyWhereTheirProfileSharesThem() {
        assertThat(tools.error("run_query", arguments("source", "SELECT * FROM t", "default", IDS)))
                .contains("share_with of profile 'default' does not list 'source'", "Swap");
        assertThat(tools.error("run_query", arguments("default", "SELECT * FROM t", "writer", IDS)))
                .contains("Only the user can add it");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "ALTER TABLE inputs.loaded DELETE WHERE id IN (SELECT id FROM t) | Load it into a table",
                "DELETE FROM inputs.loaded WHERE id IN t | Load it into a table",
                "CREATE VIEW inputs.v AS SELECT * FROM t | Load it into a table",
                "INSERT INTO inputs.loaded VALUES (1) | Load it into a table",
                "INSERT INTO t SELECT * FROM t | Rename the input",
                "INSERT INTO inputs.loaded SELECT 1 | is not used"
            })
    void refusesAWriteThatWouldNotReadTheInput(String sql, String mend) {
        assertThat(tools.error("run_command", arguments("writer", sql, "source", IDS)))
                .contains(mend);
    }

    @Test
    void aPersonWhoApprovesAWriteSeesItsInputs() {
        List<String> questions = new ArrayList<>();
        Toolbox toolbox = toolbox(tools);
        toolbox.call(
                toolbox.find("run_command").orElseThrow(),
                arguments(
                        "writer",
                        "CREATE OR REPLACE TABLE inputs.users ENGINE = Log AS SELECT * FROM t",
                        "source",
                        IDS),
                CallContext.detached().with(message -> {}, question -> {
                    questions.add(question);
                    return Confirmation.Answer.DECLINED;
                }));
        assertThat(questions).singleElement().asString().contains("Input t, from profile 'source': " + IDS);
    }

    @Test
    void badArgumentsNameTheirCause() {
        Map<Object, String> causes = Map.of(
                "ids",
                "must be a list",
                List.of(Map.of("name", "t", "sql", IDS)),
                "'profile'",
                List.of(input("a\"b", "source", IDS)),
                "cannot be named",
                List.of(input("t", "nowhere", IDS)),
                "Unknown profile",
                List.of(input("t", "source", IDS), input("t", "source", IDS)),
                "Two inputs",
                List.of(Map.of("name", "t", "database", "x")),
                "no 'database'");
        causes.forEach((inputs, cause) -> assertThat(
                        tools.error("run_query", Map.of("sql", "SELECT * FROM t", "inputs", inputs)))
                .contains(cause));
        assertThat(tools.error("run_query", arguments("default", "SELECT nope FROM t", "source", IDS)))
                .contains("Input t has id.");
        Map<String, Object> ignored = arguments("default", "SELECT {day_format:String} FROM t", "source", IDS);
        ignored.put("parameters", Map.of("day_format", "x"));
        assertThat(tools.error("run_query", ignored)).contains("day_format", "Rename it");
    }

    @Test
    void takesInputsThatAHostSentAsAString() {
        assertThat(data(Map.of(
                        "sql",
                        "SELECT count() FROM t",
                        "chatInput",
                        "hi",
                        "inputs",
                        Json.write(List.of(input("t", "SOURCE", IDS))))))
                .isEqualTo("3");
    }

    @Test
    void theArgumentIsOfferedOnlyWhereAProfileShares() {
        assertThat(takers(tools)).containsExactlyInAnyOrder("run_query", "export_query", "run_command");
        assertThat(tools.reply("list_profiles", Map.of()).texts())
                .anySatisfy(entry -> assertThat(entry).contains("\"share_with\":[\"default\","));
        try (ToolCaller plain = new ToolCaller(Login.ADMIN)) {
            assertThat(takers(plain)).isEmpty();
            assertThat(plain.error("run_query", arguments("default", "SELECT 1", "default", IDS)))
                    .contains("Unknown argument 'inputs'");
        }
    }

    @Test
    void aMisspeltPartnerIsWarnedOf() {
        assertThat(Config.of(List.of(profile("a", Login.ADMIN, Map.of("share_with", "prdo"))))
                        .warnings())
                .singleElement()
                .asString()
                .contains("'prdo', which is no profile");
    }

    private static Toolbox toolbox(ToolCaller caller) {
        Path folder = Path.of("target", "tool-files");
        return StandardTools.toolbox(caller.gateways(), new SnapshotStore(folder), folder, Set.of(Toolset.EXPORT));
    }

    private static List<String> takers(ToolCaller caller) {
        return toolbox(caller).tools().stream()
                .filter(tool -> tool.arguments().stream()
                        .anyMatch(argument -> argument.name().equals("inputs")))
                .map(Tool::name)
                .toList();
    }

    private static Profile profile(String name, Login login, Map<String, String> fields) {
        Map<String, String> all = new HashMap<>(Map.of("dsn", SERVER.dsn(login), "probe_seconds", "30"));
        all.putAll(fields);
        return Profile.of(name, all);
    }

    private static Map<String, String> input(String name, String profile, String sql) {
        return Map.of("name", name, "profile", profile, "sql", sql);
    }

    private static Map<String, Object> arguments(String profile, String sql, String source, String sourceSql) {
        return new HashMap<>(Map.of("profile", profile, "sql", sql, "inputs", List.of(input("t", source, sourceSql))));
    }

    /** The last line of the result. */
    private static String data(Map<String, ?> arguments) {
        List<String> lines =
                tools.call("run_query", arguments).field("data").lines().toList();
        return lines.get(lines.size() - 1);
    }
}
