package io.clickhousex.context;

import static io.clickhousex.context.ContextServer.write;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.doctor.DoctorReport;
import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.tools.api.TextResource;
import io.clickhousex.tools.api.ToolArgument;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NoFreeSqlTest {
    @TempDir
    Path folder;

    @BeforeEach
    void writeExample() {
        ContextServer.writeExample(folder);
    }

    @Test
    void onlyTheSavedQueriesAndTheContextAreOffered() {
        try (ContextServer server = new ContextServer(folder, "free_sql", "false", "allow_write", "true")) {
            assertThat(server.toolNames()).containsExactly("list_profiles", "get_context", "revenue_by_city");
            assertThat(server.now().resources()).extracting(TextResource::uri).containsExactly("chx://profiles");
            assertThat(server.now().instructions()).doesNotContain("run_query", "describe_schema");
            assertThat(server.data("revenue_by_city", Map.of("month", "2026-01-09")))
                    .contains("Porto");
            assertThat(server.tools.error("revenue_by_city", Map.of("month", "2026-01-09", "database", "system")))
                    .contains("Unknown argument");
        }
    }

    /** A tool that is added later is among these by itself. */
    @Test
    void everyOtherToolRefusesTheProfile() {
        String dsn = TestClickHouse.shared().dsn();
        Config config = Config.of(List.of(
                Profile.of("open", Map.of("dsn", dsn, "allow_write", "true")),
                Profile.of("shut", Map.of("dsn", dsn, "allow_write", "true", "free_sql", "false"))));
        try (ToolCaller tools = new ToolCaller(config)) {
            assertThat(tools.toolbox().tools())
                    .filteredOn(tool -> !tool.name().equals("list_profiles"))
                    .hasSizeGreaterThan(5)
                    .allSatisfy(tool -> {
                        Map<String, String> arguments = new HashMap<>(Map.of("profile", "shut"));
                        tool.arguments().stream()
                                .filter(ToolArgument::required)
                                .forEach(argument -> arguments.put(argument.name(), "SELECT 1"));
                        assertThat(tools.error(tool.name(), arguments))
                                .containsAnyOf("free_sql=false", "'shut' is read-only");
                    });
        }
        assertThat(config.profile("default").allowsFreeSql())
                .as("the built-in default profile")
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT {c:Identifier} FROM team.riders",
                "SELECT * FROM merge('team', {t:String})",
                "SELECT dictGet({d:String}, 'name', 1)",
                "WITH {t:String} AS a, lower(a) AS b SELECT * FROM merge('team', b)",
                "SELECT dictGet(d, 'name', 1) FROM (SELECT {d:String} d)",
                "SELECT joinGet('j', concat({c:String}, ''), 1)"
            })
    void aQueryWhoseCallerWouldChooseWhatToReadIsSkipped(String sql) {
        write(folder, "queries/any.sql", sql);
        try (ContextServer server = new ContextServer(folder, "free_sql", "false")) {
            assertThat(server.toolNames()).doesNotContain("any");
            assertThat(server.warnings).singleElement().asString().contains("any.sql:1", "free_sql=false");
        }
    }

    @Test
    void anArgumentMayReachAViewAsAValueButNotAsAName() {
        TestClickHouse.shared()
                .execute(
                        "CREATE OR REPLACE VIEW default.passes_key AS SELECT * FROM team.rides_by(key = {k:String}, since = {d:Date})");
        List<String> refused = List.of(
                "SELECT * FROM team.rides_by(since = '2020-01-01', key = {v:String})",
                "WITH lower({v:String}) AS a SELECT * FROM team.rides_by(key = a, since = '2020-01-01')",
                "SELECT * FROM team.rides_by(equals(key, {v:String}), since = '2020-01-01')",
                "SELECT * FROM default.passes_key(d = '2020-01-01', k = {v:String})");
        for (int i = 0; i < refused.size(); i++) {
            write(folder, "queries/name" + i + ".sql", refused.get(i));
        }
        write(folder, "queries/value.sql", "SELECT * FROM default.passes_key(k = 'status', d = {v:Date})");
        try (ContextServer open = new ContextServer(folder);
                ContextServer shut = new ContextServer(folder, "free_sql", "false")) {
            for (int i = 0; i < refused.size(); i++) {
                assertThat(shut.tools.error("name" + i, Map.of("v", "status")))
                        .contains("'v' goes to a view", "free_sql=false");
            }
            assertThat(shut.data("value", Map.of("v", "2020-01-01")))
                    .isEqualTo(open.data("name0", Map.of("v", "status")));
            assertThat(DoctorReport.of(
                                    ContextServer.config(TestClickHouse.shared().dsn(), folder, "free_sql", "false"))
                            .context()
                            .orElseThrow()
                            .faults())
                    .hasSameSizeAs(refused)
                    .allMatch(fault -> fault.contains(".sql:1: 'v' goes to a view"));
        } finally {
            TestClickHouse.shared().execute("DROP VIEW default.passes_key");
        }
    }

    @Test
    void soIsSuchAView() {
        try (ContextServer server = new ContextServer(folder, "free_sql", "false", "view_tools", "team.*")) {
            Eventually.holds("the views are listed", () -> server.toolNames().contains("riders_in"));
            assertThat(server.toolNames()).doesNotContain("rides_by");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        SELECT name FROM team.riders WHERE city = {v:String}                 | lyon | Lyon
        SELECT toUInt8(name) FROM team.riders WHERE city = {v:String}        | Lyon | Person0
        SELECT toUInt8(assumeNotNull((SELECT min(name) FROM team.riders))), {v:String}        | x    | Person0
        SELECT nam FROM team.riders WHERE city = {v:String}                  | x    | name
        """)
    void noNoteOrErrorQuotesAValueFromOutsideTheResult(String sql, String given, String value) {
        write(folder, "queries/ask.sql", sql);
        try (ContextServer open = new ContextServer(folder);
                ContextServer shut = new ContextServer(folder, "free_sql", "false")) {
            assertThat(open.tools.reply("ask", Map.of("v", given)).texts().get(0))
                    .contains(value);
            assertThat(shut.tools.reply("ask", Map.of("v", given)).texts().get(0))
                    .doesNotContain(value)
                    .containsAnyOf("\"row_count\":0", "The query failed with code");
        }
    }
}
