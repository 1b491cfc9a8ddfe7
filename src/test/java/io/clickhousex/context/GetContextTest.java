package io.clickhousex.context;

import static io.clickhousex.context.ContextServer.write;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GetContextTest {
    @TempDir
    Path folder;

    @BeforeEach
    void writeExample() {
        ContextServer.writeExample(folder);
    }

    @Test
    void givesTheReadmeAndAnIndexWithoutATopic() {
        try (ContextServer server = new ContextServer(folder)) {
            ToolCaller.Result overview = server.tools.call("get_context", Map.of());
            assertThat(overview.field("readme")).endsWith("All money is in euros.");
            assertThat(overview.lines("index")).containsExactly("Revenue", "Active rider", "team.rides");
            assertThat(overview.lines("saved_queries")).containsExactly("revenue_by_city");
            assertThat(server.now().instructions()).contains("get_context").endsWith("All money is in euros.");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "takings, Revenue",
        "What is our TURNOVER?, Revenue",
        "revenues, Revenue",
        "active riders, Active rider",
        "cities, Active rider",
        "team.rides, team.rides",
        "выручки, Выручка",
        "ВЫРУЧКА, Выручка",
        "売上, 月次売上高",
        "收入, 指标",
        "umsatze, Umsätze",
        "grosse, Umsätze",
        "รายได้, Thai",
        "राजस्व, Hindi",
        "churnRate, churn_rate"
    })
    void findsATopic(String topic, String title) {
        write(
                folder,
                "more/terms.md",
                "# Выручка\nСумма.\n# 月次売上高\n合計。\n# 指标\n总收入是车费之和。\n# Umsätze\nGröße.\n# Thai\nคือรายได้รวม\n# Hindi\nकुल राजस्व है\n# churn_rate\nLeavers.\n");
        try (ContextServer server = new ContextServer(folder)) {
            assertThat(server.topic(topic).lines("sections").get(0)).startsWith(title + "\n");
        }
    }

    @Test
    void givesSavedQueriesWithTheirArgumentsAndSaysWhenNothingMatches() {
        try (ContextServer server = new ContextServer(folder)) {
            assertThat(server.topic("revenue").lines("saved_queries"))
                    .singleElement()
                    .asString()
                    .contains("revenue_by_city", "top UInt8 = 2");
            assertThat(server.topic("zebra").lines("notes"))
                    .singleElement()
                    .asString()
                    .startsWith("Nothing matches");
        }
    }

    @Test
    void aLargeFolderStaysWithinTheLimitsAndShowsTheMatchingPartOfALongSection() {
        write(folder, "README.md", "\"quoted\"\n".repeat(1_000));
        write(
                folder,
                "many.md",
                IntStream.range(0, 2_000)
                                .mapToObj(i -> "## Term " + i + "\nA \"common\" text.\n")
                                .collect(joining()) + "## Long\n" + "Filler here.\n".repeat(2_000) + "The needle.\n");
        try (ContextServer server = new ContextServer(folder)) {
            for (ToolCaller.Result result : List.of(
                    server.tools.call("get_context", Map.of()),
                    server.topic("common"),
                    server.topic("quoted filler"))) {
                assertThat(result.text()).hasSizeBetween(3_000, 4_000);
            }
            assertThat(server.topic("common").lines("notes"))
                    .singleElement()
                    .asString()
                    .startsWith("Not listed");
            assertThat(server.topic("needle").lines("sections").get(0))
                    .startsWith("Long")
                    .endsWith("… The needle.");
            assertThat(server.topic("term 1234").lines("sections").get(0)).startsWith("Term 1234\n");
            assertThat(StringUtils.countMatches(server.now().instructions(), "\"quoted\""))
                    .isEqualTo(222);
        }
    }

    @Test
    void describeSchemaShowsAndSearchesTheContext() {
        try (ContextServer server = new ContextServer(folder)) {
            assertThat(server.tools
                            .call("describe_schema", Map.of("table", "rides", "database", "team"))
                            .lines("context"))
                    .singleElement()
                    .asString()
                    .contains("One row a ride", "status = 'completed'");
            assertThat(server.tools
                            .result("describe_schema", Map.of("table", "team.riders"))
                            .has("context"))
                    .isFalse();
            ToolCaller.Result found =
                    server.tools.call("describe_schema", Map.of("search", "takings", "database", "team"));
            assertThat(found.lines("context").get(0)).startsWith("Revenue");
            assertThat(found.lines("notes")).isEmpty();
        }
    }

    @Test
    void readsADbtManifest() {
        write(folder, "manifest.json", """
        {"metadata": {"adapter_type": "clickhouse"}, "macros": {"m": {"description": "noise"}}, "nodes": {
          "test.p.r": {"resource_type": "test", "column_name": "rider_id", "attached_node": "model.p.fct_rides",
            "depends_on": {"nodes": ["source.p.raw.people", "model.p.fct_rides"]},
            "test_metadata": {"name": "relationships", "kwargs": {"to": "source('raw', 'people')", "field": "rider_id"}}},
          "test.p.a": {"resource_type": "test", "column_name": "city", "attached_node": null, "depends_on": {"nodes": ["source.p.raw.people"]},
            "test_metadata": {"name": "accepted_values", "kwargs": {"values": ["Lyon", "Oslo"], "model": "{{ get_where_subquery(source('raw', 'people')) }}"}}},
          "model.p.fct_rides": {"resource_type": "model", "name": "fct_rides", "alias": "rides", "database": "", "schema": "team",
            "description": "Journeys.", "raw_code": "noise", "columns": {"fare": {"description": "Gross of VAT."}, "day": {"description": ""}}}},
         "sources": {"source.p.raw.people": {"resource_type": "source", "name": "people", "identifier": "riders", "schema": "team", "description": null, "columns": {}}},
         "metrics": {"metric.p.arpu": {"resource_type": "metric", "name": "arpu", "label": "Yield", "description": "Per head.", "type": "ratio",
           "type_params": {"expr": null, "numerator": {"name": "revenue"}, "denominator": {"name": "heads"}}, "filter": null}}}""");
        try (ContextServer server = new ContextServer(folder)) {
            assertThat(server.topic("VAT").lines("sections"))
                    .containsExactly(
                            "team.rides\nJourneys.\n- fare: Gross of VAT.\n- rider_id: Joins team.riders.rider_id.");
            assertThat(server.tools
                            .call("describe_schema", Map.of("table", "team.riders"))
                            .lines("context"))
                    .containsExactly("team.riders\n- city: One of: Lyon, Oslo.");
            assertThat(server.topic("arpu").lines("sections"))
                    .containsExactly("Yield\nPer head.\ndbt metric (ratio): revenue / heads");
            assertThat(server.topic("noise").lines("sections")).isEmpty();
        }
    }

    @Test
    @OwnLogins
    void readsAgentsRootWithTheCallersRightsAndKeepsItOutOfTheInstructions() {
        TestClickHouse.shared().execute("CREATE DATABASE AGENTS");
        try (ContextServer server = new ContextServer(folder);
                ContextServer narrow = new ContextServer(TestClickHouse.shared().dsn(Login.SELECT_ONLY), folder)) {
            TestClickHouse.shared()
                    .execute(
                            "CREATE TABLE AGENTS.ROOT ENGINE = ReplacingMergeTree ORDER BY key AS SELECT 'acme' AS provider, 'skill/refunds' AS key, 'Refunds take a fortnight.' AS content");
            assertThat(server.topic("refund").lines("sections"))
                    .containsExactly("skill/refunds\nRefunds take a fortnight.");
            assertThat(server.now().instructions()).doesNotContain("fortnight");
            assertThat(narrow.topic("refund").text()).doesNotContain("fortnight");
        } finally {
            TestClickHouse.shared().execute("DROP DATABASE AGENTS SYNC");
        }
    }

    @Test
    void answersFromTheFilesWhileTheDatabaseIsSilent() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
                ContextServer server = new ContextServer(
                        "http://127.0.0.1:" + silent.getLocalPort(), folder, "view_tools", "team.*")) {
            assertThat(server.toolNames()).contains("revenue_by_city");
            assertThat(server.topic("takings").text())
                    .contains("Also called takings", "AGENTS.ROOT, if it exists, was not read");
        }
    }
}
