package io.clickhousex.advice.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import io.clickhousex.testing.NewerServer;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A finding fits the kind of filter, and the index that it names makes the engine read less. */
@NewerServer
class FittingAdviceTest {
    private static final String COLUMNS =
            "id UUID, n UInt32, k UInt32, body String, attrs Map(String, String), tags Array(String)";
    private static final String ROWS = """
            SELECT generateUUIDv4(), number, number % 1000, if(number = 7, 'disk Failure on node seven', 'all is well'),
                map(if(number = 7, 'rare', 'host'), if(number = 7, 'odd', 'usual')), [if(number = 7, 'odd', 'usual')]
            FROM numbers(240000)""";

    private static TestClickHouse server;
    private static ToolCaller tools;

    @BeforeAll
    static void start() {
        server = TestClickHouse.shared();
        server.execute("CREATE DATABASE fitting");
        create("plain", "");
        server.execute(
                "CREATE TABLE fitting.few ENGINE = MergeTree ORDER BY k AS SELECT toUInt32(number) AS k FROM numbers(1000)");
        tools = new ToolCaller(server.dsn());
    }

    @AfterAll
    static void stop() {
        tools.close();
        server.execute("DROP DATABASE fitting SYNC");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT k, count() FROM fitting.plain GROUP BY k",
                "SELECT sum(n) FROM fitting.plain WHERE body <> ''",
                "SELECT sum(n) FROM fitting.plain WHERE k != 0 AND body NOT LIKE '%x%' AND length(tags) > 0",
                "SELECT sum(n) FROM fitting.plain WHERE k < n",
                "SELECT sum(n) FROM fitting.plain WHERE k = 1 OR body != ''",
                "SELECT count() FROM fitting.few f WHERE EXISTS (SELECT * FROM fitting.plain p WHERE p.k = f.k AND p.k < p.n)",
                "SELECT count() FROM fitting.few f WHERE NOT EXISTS (SELECT * FROM fitting.plain p WHERE p.k = f.k)",
                "SELECT count() FROM fitting.few f WHERE k < (SELECT avg(n) FROM fitting.plain p WHERE p.k = f.k)"
            })
    void whatNoIndexWouldServeIsNotCalledAFault(String sql) {
        assertThat(tools.findings(sql)).noneMatch(finding -> finding.contains("filter"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            body LIKE '%Failure%'               | body TYPE ngrambf_v1        |
            position(body, 'Failure') > 0       | body TYPE ngrambf_v1        | body LIKE '%Failure%'
            body ILIKE '%failure%'              | lower(body) TYPE ngrambf_v1 | lower(body) LIKE '%failure%'
            hasToken(body, 'Failure')           | body TYPE tokenbf_v1        |
            body = 'disk Failure on node seven' | body TYPE bloom_filter      |
            attrs['rare'] = 'odd'               | mapValues(attrs) TYPE bloom |
            mapContains(attrs, 'rare')          | mapKeys(attrs) TYPE bloom   |
            has(tags, 'odd') AND body <> ''     | tags TYPE bloom_filter      |
            """)
    void textAndCollectionsGetASkipIndexThatWorks(String filter, String index, @Nullable String rewritten) {
        String finding = only("plain", filter);
        assertThat(finding).contains("skip index " + index).doesNotContain("projection");
        String table = "t" + Integer.toHexString(filter.hashCode());
        create(table, ", INDEX ix " + finding.replaceAll(".*skip index (.*?)(, which.*|\\.)$", "$1"));
        assertReadsLittle(table, rewritten == null ? filter : rewritten);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            body TYPE tokenbf_v1(8192, 3, 0)           | body LIKE '%Failure%'     | hasToken(body, 'word')        | Failure
            lower(body) TYPE tokenbf_v1(8192, 3, 0)    | body ILIKE '%failure%'    | hasToken(lower(body), 'word') | failure
            lower(body) TYPE tokenbf_v1(8192, 3, 0)    | hasToken(body, 'Failure') | hasToken(lower(body), 'word') | failure
            body TYPE ngrambf_v1(4, 8192, 3, 0)        | position(body, 'Failure') | body LIKE '%text%'            | Failure
            body TYPE text(tokenizer = splitByNonAlpha) | position(body, 'Failure') > 0 | hasToken(body, 'word')   | Failure
            """)
    void anIndexThatExistsIsPutToUse(String index, String filter, String mend, String word) {
        String table = "t" + Integer.toHexString((index + filter).hashCode());
        create(table, ", INDEX by_text " + index);
        assertThat(only(table, filter)).contains("skip index by_text", mend).doesNotContain("projection");
        assertReadsLittle(table, mend.replaceAll("word|text", word));
    }

    @Test
    void aMissedKeyIsPrintedOnceInBracketsAndIsNotAddedToTheQuestion() {
        assertThat(only("plain", "body <> '' AND k IN (4, 5)"))
                .contains("the filter on k misses the sorting key (id). Add a projection ordered by k")
                .doesNotContain("Filter on");
    }

    @Test
    void aFilterOnAnExpressionGetsAnIndexOnIt() {
        assertThat(only("plain", "n % 200000 = 100007"))
                .contains("skip index on the compared expression")
                .doesNotContain("projection");
        create("computed", ", INDEX ix n % 200000 TYPE bloom_filter(0.001)");
        assertThat(tools.findings("SELECT sum(n) FROM fitting.computed WHERE n % 200000 = 100007"))
                .isEmpty();
    }

    @Test
    void manyJoinsOfOneTableGiveAShortReply() {
        String sql = "SELECT count() FROM fitting.few f"
                + IntStream.range(0, 8)
                        .mapToObj(" LEFT JOIN fitting.plain p%1$d ON p%1$d.n = f.k + %1$d"::formatted)
                        .collect(Collectors.joining())
                + " WHERE p0.k IN (SELECT k FROM fitting.few) AND p1.k + p2.k + p3.k + p4.k + p5.k + p6.k + p7.k > 0";
        ToolCaller.Result reply = tools.call("analyze_query", Map.of("sql", sql));

        assertThat(reply.text()).hasSizeLessThan(8_000);
        assertThat(reply.field("plan")).contains("ReadFromMergeTree (fitting.few)", "name plan in types");
        assertThat(tools.call("analyze_query", Map.of("sql", sql, "types", "plan"))
                        .field("plan"))
                .contains("Granules")
                .doesNotContain("Abridged", "chars cut");
    }

    @Test
    void aJoinNeverHoldsMoreRowsOfATableThanItHas() {
        String left = "SELECT count() FROM fitting.few f LEFT JOIN ";
        assertThat(tools.findings(left
                        + "(SELECT a.k + b.k AS k FROM fitting.plain a LEFT JOIN fitting.plain b USING n) r USING k"))
                .noneMatch(finding -> finding.contains("480,000"));
        assertThat(
                        tools.findings(
                                "SELECT count() FROM fitting.few f ASOF LEFT JOIN (SELECT k, n FROM fitting.plain UNION ALL SELECT n, k FROM fitting.plain) r ON r.k = f.k AND r.n > f.k"))
                .singleElement()
                .asString()
                .contains("480,000 rows from 2 reads of fitting.plain");
    }

    @Test
    void aCauseIsGivenOnceForATableThatIsReadTwice() {
        assertThat(
                        tools.findings(
                                "SELECT sum(n) FROM fitting.plain WHERE k = 1 UNION ALL SELECT max(n) FROM fitting.plain WHERE k = 2 LIMIT 1"))
                .hasSize(1);
        String join = "SELECT max(n) FROM fitting.few f ASOF LEFT JOIN fitting.plain p ON p.k = f.k AND p.n > f.k";
        assertThat(tools.findings(join + " UNION ALL " + join))
                .singleElement()
                .asString()
                .contains("240,000 rows of fitting.plain");
    }

    private static void create(String table, String index) {
        server.execute("CREATE TABLE fitting." + table + " (" + COLUMNS + index
                + ") ENGINE = MergeTree ORDER BY (id) AS " + ROWS);
    }

    private static String only(String table, String filter) {
        List<String> findings = tools.findings("SELECT sum(n) FROM fitting." + table + " WHERE " + filter);
        assertThat(findings).hasSize(1);
        return findings.get(0);
    }

    private static void assertReadsLittle(String table, String filter) {
        String sql = "SELECT sum(n) FROM fitting." + table + " WHERE " + filter;
        assertThat(tools.findings(sql)).isEmpty();
        JsonNode result = Json.tree(server.query(sql + " FORMAT JSONCompact"));
        assertThat(result.path("data").path(0).path(0).asInt()).isEqualTo(7);
        assertThat(result.path("statistics").required("rows_read").asLong()).isLessThan(24_000);
    }
}
