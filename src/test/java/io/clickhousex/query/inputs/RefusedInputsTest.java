package io.clickhousex.query.inputs;

import static io.clickhousex.query.inputs.InputProfiles.IDS;
import static io.clickhousex.query.inputs.InputProfiles.SERVER;
import static io.clickhousex.query.inputs.InputProfiles.arguments;
import static io.clickhousex.query.inputs.InputProfiles.input;
import static io.clickhousex.query.inputs.InputProfiles.profile;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.config.Config;
import io.clickhousex.config.setting.Toolset;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Confirmation;
import io.clickhousex.results.snapshot.SnapshotStore;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.tools.StandardTools;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.Toolbox;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

@OwnLogins
class RefusedInputsTest {
    @RegisterExtension
    static final InputProfiles PROFILES = new InputProfiles();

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
        assertThat(PROFILES.tools()
                        .error(
                                "run_command",
                                arguments("writer", "INSERT INTO inputs.loaded SELECT 7 FROM t", profile, sql)))
                .startsWith("Input t failed, so the statement was not run.")
                .contains(cause);
        assertThat(SERVER.query("SELECT count() FROM inputs.loaded WHERE id = 7")
                        .strip())
                .isEqualTo("0");
    }

    @Test
    void theTakerLimitsAllInputsTogether() {
        String hundred = "SELECT number FROM numbers(100)";
        assertThat(PROFILES.tools()
                        .error(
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
    void aProfileWithoutFreeSqlNeitherGivesNorTakes() {
        assertThat(PROFILES.tools().error("run_query", arguments("default", "SELECT * FROM t", "closed", IDS)))
                .contains("free_sql=false");
        assertThat(PROFILES.tools().error("run_query", arguments("closed", "SELECT * FROM t", "source", IDS)))
                .contains("free_sql=false");
    }

    @Test
    void rowsGoOnlyWhereTheirProfileSharesThem() {
        assertThat(PROFILES.tools().error("run_query", arguments("source", "SELECT * FROM t", "default", IDS)))
                .contains("share_with of profile 'default' does not list 'source'", "Swap");
        assertThat(PROFILES.tools().error("run_query", arguments("default", "SELECT * FROM t", "writer", IDS)))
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
        assertThat(PROFILES.tools().error("run_command", arguments("writer", sql, "source", IDS)))
                .contains(mend);
    }

    @Test
    void aPersonWhoApprovesAWriteSeesItsInputs() {
        List<String> questions = new ArrayList<>();
        Toolbox toolbox = toolbox(PROFILES.tools());
        toolbox.call(
                toolbox.find("run_command").orElseThrow(),
                arguments(
                        "writer",
                        "CREATE OR REPLACE TABLE inputs.users ENGINE = Log AS SELECT * FROM t",
                        "source",
                        IDS),
                CallContext.detached().with(message -> {}, (question, findings) -> {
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
                        PROFILES.tools().error("run_query", Map.of("sql", "SELECT * FROM t", "inputs", inputs)))
                .contains(cause));
        assertThat(PROFILES.tools().error("run_query", arguments("default", "SELECT nope FROM t", "source", IDS)))
                .contains("Input t has id.");
        Map<String, Object> ignored = arguments("default", "SELECT {day_format:String} FROM t", "source", IDS);
        ignored.put("parameters", Map.of("day_format", "x"));
        assertThat(PROFILES.tools().error("run_query", ignored)).contains("day_format", "Rename it");
    }

    @Test
    void theArgumentIsOfferedOnlyWhereAProfileShares() {
        assertThat(takers(PROFILES.tools())).containsExactlyInAnyOrder("run_query", "export_query", "run_command");
        assertThat(PROFILES.tools().reply("list_profiles", Map.of()).texts())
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
                .contains("a name that is no profile. The profiles are default, a.");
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
}
