package io.clickhousex.advice.errors;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

@OwnLogins
class WrongQueriesTest {
    private static final ToolCaller ADMIN = new ToolCaller(Login.ADMIN);
    private static final ToolCaller READ_ONLY = new ToolCaller(Login.READONLY_1);

    @BeforeAll
    static void load() throws IOException {
        MendFollower.examples("library.sql")
                .forEach(line -> TestClickHouse.shared().execute(line.get(0)));
    }

    @AfterAll
    static void close() {
        ADMIN.close();
        READ_ONLY.close();
        TestClickHouse.shared().execute("DROP DATABASE lib SYNC");
    }

    static List<List<String>> examples() throws IOException {
        return MendFollower.examples("wrong-queries.txt");
    }

    @ParameterizedTest
    @MethodSource("examples")
    void theMessageLeadsToTheRightRows(List<String> example) {
        String message = READ_ONLY.error(example.get(0));

        assertThat(message)
                .contains(example.get(1))
                .doesNotContain("n scope", "__table", "size = ")
                .hasSizeLessThan(400)
                .isEqualTo(ADMIN.error(example.get(0)));
        assertThat(MendFollower.rows(
                        READ_ONLY, example.size() > 3 ? example.get(3) : MendFollower.mended(example.get(0), message)))
                .as(message)
                .isEqualTo(example.get(2));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT COUNTIF(fee > 0) FROM lib.loans             | `count`
            SELECT safeDivide(1, 2)                            | tupleDivide
            SELECT to_char(now(), 'YYYY')                      | toYear
            SELECT sinc(1)                                     | Replace
            SELECT array_join(['a'], ',')                      | arrayJoin
            SELECT town FROM (SELECT name FROM lib.readers)    | Nearest
            SELECT sum(fee) AS fee FROM lib.loans WHERE fee > 0 | HAVING
            SELECT dateDiff('day', at, day) FROM lib.loans     | Replace
            SELECT toYear(at), nope ? 'a' : 'b' FROM lib.loans | Replace
            SELECT 'to_char(a, b) ~ c', nope FROM lib.loans    | Replace
            """)
    void nothingOfAnotherMeaningIsOffered(String sql, String wrong) {
        assertThat(ADMIN.error(sql)).doesNotContain(wrong);
    }

    /** Under this option the server refuses the query for its functions, and runs the others. */
    @Test
    void aLoginThatCannotReadTheFunctionsStillGetsTheCauseAndTheMends() {
        try (ToolCaller tools = new ToolCaller(TestClickHouse.withOption(
                TestClickHouse.shared().dsn(),
                "additional_table_filters",
                "{'system.functions': 'throwIf(notEmpty(name)) = 0'}"))) {
            assertThat(tools.error("SELECT name FROM system.functions")).contains("throwIf");
            assertThat(tools.error("SELECT addDays(now())"))
                    .contains("addDays", "should be 2")
                    .doesNotContain("Syntax", "scope");
            assertThat(tools.error("SELECT COUNTIF(1)")).contains("`countIf(1)`");
            assertThat(tools.error("SELECT tostartofmonth(now())")).contains("`toStartOfMonth`");
        }
    }

    @Test
    void aFunctionThatTheServerDoesNotDocumentGetsNoSyntax() {
        assertThat(ADMIN.error("SELECT caseWithExpression()"))
                .contains("caseWithExpression")
                .doesNotContain("Syntax");
    }

    @Test
    void analyzeQueryGivesTheSameMends() {
        for (String sql : List.of(
                "SELECT 'a' ~ 'b'",
                "SELECT 1 FROM lib.loans, unnest(genres) g",
                "SELECT doc->>'a' FROM lib.loans",
                "SELECT 1 LIMIT 1 LIMIT 2")) {
            assertThat(ADMIN.error("analyze_query", Map.of("sql", sql))).isEqualTo(ADMIN.error(sql));
        }
    }

    @Test
    void columnsOfOtherDatabasesDoNotCrowdOutTheOneThatIsRead() {
        TestClickHouse.shared().execute("CREATE DATABASE annex ENGINE = Memory");
        try {
            for (int i = 0; i < 6; i++) {
                TestClickHouse.shared()
                        .execute("CREATE TABLE annex.t" + i + " (town String, trips UInt8) ENGINE = Null");
            }
            assertThat(ADMIN.error("SELECT town FROM lib.loans"))
                    .contains("lib.readers")
                    .doesNotContain("annex");
            assertThat(ADMIN.error("SELECT 1 FROM lib.trips"))
                    .contains("loans, readers")
                    .doesNotContain("annex");
        } finally {
            TestClickHouse.shared().execute("DROP DATABASE annex");
        }
    }

    @Test
    void aRefusalThatNoMendFitsStaysAsItIs() {
        assertThat(ADMIN.error("SELECT 1 FROM nothing_known(1)")).startsWith("nothing_known() is refused");
        assertThat(ADMIN.error("SELECT § FROM lib.loans")).startsWith("Unexpected character §");
    }

    @Test
    void aLongArgumentIsNotRepeated() {
        assertThat(ADMIN.error("SELECT safe_divide(" + "fee + ".repeat(50) + "1,\n  /* half */ 2) FROM lib.loans"))
                .contains("Replace `safe_divide(<a>, 2)` with `(<a>) / nullIf(2, 0)`.");
    }
}
