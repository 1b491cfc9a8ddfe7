package io.clickhousex.context;

import static io.clickhousex.context.ContextServer.write;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.core.Json;
import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SavedQueriesTest {
    @TempDir
    Path folder;

    @BeforeEach
    void writeExample() {
        ContextServer.writeExample(folder);
    }

    @Test
    void aFileBecomesAToolThatReturnsWhatRunQueryDoes() {
        try (ContextServer server = new ContextServer(folder, "query_max_rows", "1")) {
            assertThat(Json.tree(Json.write(server.now()
                            .find("revenue_by_city")
                            .orElseThrow()
                            .inputSchema()
                            .json())))
                    .isEqualTo(Json.tree("""
        {"type": "object", "required": ["month"], "properties": {
          "month": {"type": "string", "description": "Any day of the month (Date)"},
          "top": {"type": "integer", "description": "Cities to return (UInt8, default: 2)"}}}"""));
            assertThat(server.tools
                            .call("revenue_by_city", Map.of("month", "2026-01-09", "top", ""))
                            .text())
                    .contains("Porto", "truncated")
                    .isEqualTo(server.tools
                            .call(
                                    "run_query",
                                    Map.of(
                                            "sql",
                                            ContextServer.BY_CITY,
                                            "parameters",
                                            Map.of("month", "2026-01-09", "top", 2)))
                            .text());
            assertThat(server.tools.error("revenue_by_city", Map.of())).contains("'month' is missing");
            assertThat(server.tools.error("revenue_by_city", Map.of("month", "2026-01-09", "top", 300)))
                    .contains("top", "UInt8");
            assertThat(server.tools.error("revenue_by_city", Map.of("month", "2026-01-09", "tpo", 1)))
                    .contains("Unknown argument");
        }
    }

    @Test
    void valuesOfEveryKindStayValues() {
        write(folder, "queries/kinds.sql", """
        -- @param text (default: 'it''s (so)')
        -- @param list (default: ['a', 'b'])
        SELECT {text:String} AS t, length({list:Array(String)}) AS l, {maybe:Nullable(UInt8)} AS m""");
        try (ContextServer server = new ContextServer(folder)) {
            assertThat(server.data("kinds", Map.of())).isEqualTo("t,l,m it's (so),2,\\N");
            assertThat(server.data("kinds", Map.of("text", "' OR 1 --", "list", "[\"x\"]", "maybe", "7")))
                    .isEqualTo("t,l,m ' OR 1 --,1,7");
        }
    }

    @Test
    void theGuardAndTheScanBudgetApply() {
        write(folder, "queries/outside.sql", "SELECT * FROM file('absent.csv')");
        try (ContextServer server = new ContextServer(folder, "max_scan_rows", "10")) {
            assertThat(server.tools.error("outside", Map.of())).contains("refused");
            assertThat(server.tools.error("revenue_by_city", Map.of("month", "2026-01-09")))
                    .contains("max_scan_rows");
        }
    }

    @Test
    void pastTwentyOneToolTakesTheirPlace() {
        IntStream.range(1, 20)
                .forEach(i -> write(folder, "queries/q" + i + ".sql", "SELECT {n:UInt8} + " + i + " AS n"));
        try (ContextServer server = new ContextServer(folder)) {
            assertThat(server.toolNames()).contains("q19", "revenue_by_city").doesNotContain("run_saved_query");
            write(folder, "queries/q20.sql", "SELECT 1");
            server.context.refresh();
            assertThat(server.toolNames()).endsWith("get_context", "run_saved_query");
            assertThat(server.data("run_saved_query", Map.of("name", "q7", "parameters", Map.of("n", 1))))
                    .isEqualTo("n 8");
            assertThat(server.tools.error("run_saved_query", Map.of("name", "revenue_by_town")))
                    .contains("Nearest: revenue_by_city");
            assertThat(server.tools.error(
                            "run_saved_query", Map.of("name", "q7", "parameters", Map.of("n", 1, "m", 2))))
                    .contains("q7 takes n");
        }
    }

    @Test
    void parameterisedViewsBecomeTools() {
        try (ContextServer server = new ContextServer(folder, "view_tools", "team.*")) {
            Eventually.holds("the views are listed", () -> server.toolNames().contains("riders_in"));
            assertThat(server.toolNames()).doesNotContain("paid");
            assertThat(server.now().find("riders_in").orElseThrow().description())
                    .isEqualTo("[ClickHouse] Riders in some cities.");
            assertThat(server.now().instructions()).doesNotContain("Riders in");
            assertThat(server.data("riders_in", Map.of("cities", List.of("Lyon", "Oslo"))))
                    .isEqualTo("n 20");
            assertThat(server.data("riders_in", Map.of("cities", List.of("Lyon", "it's"), "except", "Person0")))
                    .isEqualTo("n 9");
            assertThat(server.data("rides_by", Map.of("key", "channel", "since", "2026-01-01")))
                    .isEqualTo("n 2");
        }
    }

    @Test
    void profilesShareAToolAndTheCallerChoosesAmongThem() {
        Profile usual =
                ContextServer.config(TestClickHouse.shared().dsn(), folder).profile(null);
        Profile small = Profile.of(
                "small",
                Map.of("dsn", TestClickHouse.shared().dsn(), "context", folder.toString(), "query_max_rows", "1"));
        try (ToolCaller tools = new ToolCaller(Config.of(List.of(usual, small)));
                TeamContext context = TeamContext.start(tools.toolbox(), tools.gateways(), Set.of(), warning -> {
                    throw new AssertionError(warning);
                })) {
            tools.use(context.toolbox());
            assertThat(tools.call("revenue_by_city", Map.of("month", "2026-01-09"))
                            .field("row_count"))
                    .isEqualTo("2");
            assertThat(tools.call("revenue_by_city", Map.of("month", "2026-01-09", "profile", "Small"))
                            .field("row_count"))
                    .isEqualTo("1");
            assertThat(tools.error("revenue_by_city", Map.of("month", "2026-01-09", "profile", "other")))
                    .contains("default, small");
            assertThat(context.toolbox().instructions()).containsOnlyOnce("euros");
        }
    }

    @Test
    void anArgumentThatNamesNoFunctionIsQuotedInTheError() {
        write(folder, "queries/reduce.sql", "SELECT arrayReduce({how:String}, [1])");
        try (ContextServer server = new ContextServer(folder)) {
            assertThat(server.tools.error("reduce", Map.of("how", "nosuch")))
                    .contains("nosuch")
                    .doesNotContain("function .");
        }
    }
}
