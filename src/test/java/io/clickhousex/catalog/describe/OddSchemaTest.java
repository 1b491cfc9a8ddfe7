package io.clickhousex.catalog.describe;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.NewerServer;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import io.clickhousex.testing.ToolCaller.Result;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Names, types and engines that the warehouse lacks. */
class OddSchemaTest {
    private static final String TOOL = "describe_schema";
    private static final String DATABASE = "odd. d'b";
    private static final String QUOTED = "`odd. d'b`.";
    private static final TestClickHouse SERVER = TestClickHouse.shared();
    private static ToolCaller caller;

    @BeforeAll
    static void start() {
        SERVER.execute("CREATE DATABASE `odd. d'b`");
        caller = new ToolCaller(Login.ADMIN);
    }

    @AfterAll
    static void stop() {
        caller.close();
        SERVER.execute("DROP DATABASE `odd. d'b` SYNC");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"a.b", "two words", "it's", "back`tick", "say \"x\"", "Größe_注文", "%(x)s", "x; DROP TABLE y --"})
    void anyNameIsDescribedAndSampled(String name) {
        String quoted = SqlQuoting.name(name);
        String table = QUOTED + quoted;
        String view = QUOTED + SqlQuoting.name(name + " view");
        SERVER.execute("CREATE TABLE %s (%s UInt8, INDEX %2$s %2$s TYPE minmax) ENGINE = MergeTree ORDER BY tuple()"
                .formatted(table, quoted));
        SERVER.execute("INSERT INTO " + table + " SELECT 7 FROM numbers(300000)");
        SERVER.execute("CREATE MATERIALIZED VIEW %s TO %s AS SELECT dummy AS %s FROM system.one"
                .formatted(view, table, quoted));

        for (Map<String, ?> arguments : List.of(
                Map.of("table", table, "values", true), Map.of("database", DATABASE, "table", name, "values", true))) {
            Result result = caller.call(TOOL, arguments);
            assertThat(result.lines("columns")).as(result.text()).containsExactly(quoted + " UInt8 | 7 100%");
            assertThat(result.field("sample")).contains("places across the table");
            assertThat(result.lines("indexes")).singleElement().asString().startsWith(quoted + " ");
            assertThat(result.lines("fed_by")).singleElement().asString().startsWith(view + ": ");
        }
        assertThat(caller.call(TOOL, Map.of("database", DATABASE, "search", name))
                        .lines("matches"))
                .contains(table + "." + quoted + " UInt8");
        assertThat(caller.call(TOOL, Map.of("database", DATABASE)).lines("tables"))
                .anyMatch(line -> line.startsWith(table + " MergeTree 300k rows"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            Nullable(Int8)                   | NULL                          | NULL 100%
            String                           | unhex('FF00')                 | x'FF00' 100%
            String                           | repeat('é', 61)               | é'… 100%
            String                           | '{"plan":1}'                  | JSON keys 'plan' 100%
            FixedString(3)                   | 'abc'                         | 'abc' 100%
            Decimal(38, 2)                   | '123456789012345678901234.56' | 123456789012345678901234.56 100%
            Float64                          | nan                           | nan 100%
            Int256                           | -number                       | -19..0; ~20 distinct
            Nullable(Date32)                 | toDate32('1950-01-01') + number | 1950-01-01..1950-01-20
            Enum8('a' = 1)                   | 'a'                           | 'a' 100%
            IPv6                             | '::1'                         | '::1' 100%
            Array(Nullable(UInt8))           | [1, NULL, 1]                  | length 3..3; has
            Array(Array(String))             | [['a']]                       | length 1..1
            Array(Float32)                   | []                            | length 0..0
            Map(UInt8, String)               | map(4, 'a')                   | keys '4' 100%
            Map(String, String)              | map()                         | empty
            Tuple(Nullable(String), UInt8)   | (NULL, 1)                     | (NULL,1) 100%
            Point                            | (1, 2)                        | (1,2)
            LowCardinality(Nullable(String)) | if(number < 5, NULL, '')      | '' 75%; NULL 25%
            """)
    void everyTypeHasASummary(String type, String value, String summary) {
        assertThat(summaryOf(type, value)).contains(summary);
    }

    @NewerServer
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            Dynamic                | if(number < 10, NULL, 'a') | 'a' 50%; NULL 50%
            Variant(String, UInt8) | 'a'                        | 'a' 100%
            Nullable(JSON)         | '{"a":{"b":"c"}}'          | JSON keys a.b String 100%
            """)
    void newerTypesHaveASummary(String type, String value, String summary) {
        assertThat(summaryOf(type, value)).contains(summary);
    }

    @Test
    void columnsThatAreNotStoredAreListed() {
        create(
                "computed (c1 UInt8, c0 UInt8 ALIAS c1 + 1, raw String EPHEMERAL, n Nested(k UInt8), day Date DEFAULT '2100-01-01',"
                        + " PROJECTION by_day (SELECT day, count() GROUP BY day)) ENGINE = MergeTree PRIMARY KEY c1 ORDER BY (c1, day) TTL day + 1");
        SERVER.execute("INSERT INTO " + QUOTED + "computed (c1) VALUES (1)");

        Result result = sample("computed");

        assertThat(result.lines("columns"))
                .contains("c1 UInt8 | 1 100%", "c0 UInt8 ALIAS c1 + 1 | 2 100%", "`n.k` Array(UInt8) | length 0..0");
        assertThat(result.lines("keys")).containsExactly("ORDER BY c1, day", "PRIMARY KEY c1", "TTL day + 1");
        assertThat(result.lines("indexes")).containsExactly("PROJECTION by_day");
    }

    @ParameterizedTest
    @CsvSource({
        "CollapsingMergeTree(sign), sign column",
        "'VersionedCollapsingMergeTree(sign, id)', FINAL",
        "SummingMergeTree, sum()"
    })
    void aViewGetsTheReadingAdviceOfItsOwnTable(String engine, String rule) {
        SERVER.execute("DROP VIEW IF EXISTS " + QUOTED + "own");
        SERVER.execute("CREATE MATERIALIZED VIEW " + QUOTED + "own ENGINE = " + engine
                + " ORDER BY dummy AS SELECT dummy, 1 AS id, toInt8(1) AS sign FROM system.one");

        assertThat(sample("own").field("read")).contains(rule);
        assertThat(caller.call(TOOL, Map.of("database", DATABASE)).text()).doesNotContain(".inner");
    }

    @Test
    void aTableThatCannotBeSampledSaysWhy() {
        create("sink (n UInt8) ENGINE = Null");
        create("`a/b` (n UInt8) ENGINE = Memory");
        SERVER.execute("CREATE VIEW " + QUOTED + "endless AS SELECT count() FROM system.numbers");

        assertThat(sample("sink").lines("notes")).containsExactly("No sample: a Null table is not sampled.");
        assertThat(sample("endless").text())
                .contains("No sample: the view may read over 250k rows", "FROM system.numbers");
        assertThat(sample("a/b").text()).contains("No sample: ", "n UInt8");
    }

    @Test
    void aWideTableIsCutAndCanBeSearched() {
        create("wide ("
                + String.join(
                        ", ",
                        IntStream.range(0, 1200)
                                .mapToObj(i -> "column_" + i + " UInt8")
                                .toList()) + ") ENGINE = Memory");

        Result result = sample("wide");

        assertThat(result.text())
                .hasSizeLessThan(13_000)
                .contains(
                        "first 60 columns",
                        "Not listed: " + (1200 - result.lines("columns").size()) + " more columns");
        assertThat(caller.call(TOOL, Map.of("table", QUOTED + "wide", "search", "column_1199"))
                        .lines("matches"))
                .containsExactly(QUOTED + "wide.column_1199 UInt8");
    }

    @Test
    void aFamilyShowsItsGapsAndAnAmbiguousNameIsRefused() {
        List.of("t_8_x", "t_9_x", "t_11_x").forEach(name -> create(name + " (n UInt8) ENGINE = Null"));
        SERVER.execute("CREATE DATABASE odd_twin");
        try {
            SERVER.execute("CREATE TABLE odd_twin.t_8_x (n UInt8) ENGINE = Null");

            assertThat(caller.call(TOOL, Map.of("database", DATABASE)).lines("tables"))
                    .contains(QUOTED + "t_{8…11}_x 3 tables Null 0 rows");
            assertThat(caller.error(TOOL, Map.of("table", "t_8_x")))
                    .contains("Several", "odd_twin.t_8_x", QUOTED + "t_8_x");
        } finally {
            SERVER.execute("DROP DATABASE odd_twin SYNC");
        }
    }

    private static String summaryOf(String type, String value) {
        SERVER.execute("DROP TABLE IF EXISTS " + QUOTED + "typed");
        create("typed (v " + type + ") ENGINE = Memory AS SELECT " + value + " FROM numbers(20)");
        Result result = sample("typed");
        assertThat(result.lines("notes")).isEmpty();
        return result.lines("columns").get(0).split(" \\| ", 2)[1];
    }

    private static void create(String definition) {
        SERVER.execute("CREATE TABLE " + QUOTED + definition);
    }

    private static Result sample(String table) {
        return caller.call(TOOL, Map.of("database", DATABASE, "table", table, "values", true));
    }
}
