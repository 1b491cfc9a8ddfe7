package io.clickhousex.catalog.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Login;
import io.clickhousex.testing.NewerServer;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

@NewerServer
class TableLineageTest {
    private static final TestClickHouse SERVER = TestClickHouse.shared();
    private static final ToolCaller TOOLS = new ToolCaller(Login.ADMIN);

    @BeforeAll
    static void build() {
        """
        CREATE DATABASE flow
        CREATE TABLE flow.src (id UInt64, n UInt32) ENGINE = MergeTree ORDER BY id
        CREATE TABLE flow.sums AS flow.src
        CREATE TABLE flow.top AS flow.src
        CREATE MATERIALIZED VIEW flow.mv TO flow.sums AS SELECT id, n FROM flow.src
        CREATE MATERIALIZED VIEW flow.hourly REFRESH EVERY 1 YEAR TO flow.top EMPTY AS SELECT * FROM flow.sums
        CREATE VIEW flow.plain AS SELECT 1 WHERE 1 IN (SELECT id FROM flow.src)
        CREATE VIEW flow.asked AS SELECT * FROM flow.src WHERE id = {id:UInt64}
        CREATE DICTIONARY flow.dict (id UInt64, n UInt32) PRIMARY KEY id SOURCE(CLICKHOUSE(QUERY 'select id, n from flow.src')) LAYOUT(FLAT()) LIFETIME(0)
        CREATE VIEW flow.`looked up` AS SELECT dictGet('flow.dict', 'n', number) AS n FROM numbers(1)
        CREATE TABLE flow.merged AS flow.src ENGINE = Merge(flow, '^sr')
        CREATE TABLE flow.buffered AS flow.src ENGINE = Buffer(flow, src, 1, 9, 9, 9, 9, 999, 999)
        CREATE VIEW flow.unrelated AS WITH src AS (SELECT 'flow.src' AS src) SELECT * FROM src
        CREATE TABLE flow.wide (id UInt8) ENGINE = Null
        """.lines().forEach(SERVER::execute);
    }

    @AfterAll
    static void drop() {
        TOOLS.close();
        SERVER.execute("DROP DATABASE flow");
    }

    @Test
    void feedsListsEveryKindOfDependantTheNearestFirst() {
        assertThat(describe("flow.src").lines("feeds"))
                .containsExactly(
                        "flow.asked (parameterised view)",
                        "flow.buffered (Buffer table)",
                        "flow.dict (dictionary)",
                        "flow.merged (Merge table)",
                        "flow.mv",
                        "flow.plain (view)",
                        "flow.`looked up` (view, via flow.dict)",
                        "flow.sums (table, via flow.mv)",
                        "flow.hourly (refreshable view, via flow.sums)",
                        "flow.top (table, via flow.hourly)");
    }

    @Test
    void fedByLeadsBackToTheFirstTable() {
        assertThat(describe("flow.top").lines("fed_by"))
                .containsExactly(
                        "flow.hourly: SELECT * FROM flow.sums",
                        "flow.sums (table, via flow.hourly)",
                        "flow.mv (materialized view, via flow.sums)",
                        "flow.src (table, via flow.mv)");
    }

    @Test
    void aLongListIsCutAndSaysSo() {
        IntStream.range(0, 12)
                .forEach(i -> SERVER.execute(
                        "CREATE VIEW flow.%s%d AS SELECT * FROM flow.wide".formatted("v".repeat(150), i)));
        ToolCaller.Result wide = describe("flow.wide");
        assertThat(wide.lines("notes"))
                .contains("'feeds' is cut: " + (12 - wide.lines("feeds").size()) + " more.");
    }

    private static ToolCaller.Result describe(String table) {
        return TOOLS.call("describe_schema", Map.of("table", table));
    }
}
