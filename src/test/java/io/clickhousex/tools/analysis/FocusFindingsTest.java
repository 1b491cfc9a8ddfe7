package io.clickhousex.tools.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Login;
import io.clickhousex.testing.NewerServer;
import io.clickhousex.testing.ToolCaller;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests whose columns are independent, in which each test plants its own cause of failure. */
class FocusFindingsTest {
    private static final String REQUESTS = """
            SELECT toDateTime('2026-03-01', 'UTC') + sipHash64(number, 1) % 86400 AS ts,
              ['api', 'web', 'db'][1 + sipHash64(number, 2) % 3] AS service,
              sipHash64(number, 3) % 200 AS user_id,
              sipHash64(number, 4) % 10000 / 10 AS ms,
              if(sipHash64(number, 5) % 10 = 0, NULL, 'x') AS token,
              mapFilter((k, v) -> k != 'beta' OR sipHash64(number, 6) % 8 = 0,
                map('build', toString(sipHash64(number, 7) % 10), 'beta', toString(number), 'trace', hex(sipHash64(number)))) AS attrs,
              concat('{"device":{"os":"', ['ios', 'web'][1 + sipHash64(number, 8) % 2], '"}}') AS body,
              ['t' || toString(sipHash64(number, 9) % 6), 'all'] AS tags,
              concat(['Read ', 'Wrote ', 'Retried '][1 + sipHash64(number, 10) % 3], toString(number), ' rows') AS message,
              if(sipHash64(number, {seed:UInt8}, 0) % 100 < if(CAUSE, 60, 2), 500, 200) AS status
            FROM numbers(5000)""";

    @AutoClose
    private static final ToolCaller TOOLS = new ToolCaller(Login.READONLY_1).summarizing();

    private static List<String> findings(String cause, int seed) {
        ToolCaller.Result result = TOOLS.call(
                "summarize_query",
                Map.of(
                        "sql",
                        REQUESTS.replace("CAUSE", cause),
                        "focus",
                        "status >= {bad:UInt16}",
                        "parameters",
                        Map.of("seed", seed, "bad", 500)));
        assertThat(result.text()).hasSizeLessThanOrEqualTo(3_000);
        return result.lines("focus");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            service = 'db'                                 | service = 'db':
            user_id = 77                                   | user_id = 77:
            ms >= 900                                      | ms >= [89][\\d.]+:
            toHour(ts) = 14                                | ts >= '2026-03-01 14:00.*' and < '2026-03-01 15:00.*':
            token IS NULL                                  | token IS NULL:
            attrs['build'] = '7'                           | attrs\\['build'] = '7':
            mapContains(attrs, 'beta')                     | attrs\\['beta'] is present:
            JSONExtractString(body, 'device', 'os') = 'ios' | body.device.os = 'ios':
            has(tags, 't2')                                | tags has 't2':
            message LIKE 'Retried%'                        | message is like 'Retried <\\*> rows':
            """)
    void findsThePlantedCauseAndNothingElse(String cause, String finding) {
        assertThat(findings(cause, 0))
                .hasSize(2)
                .last()
                .asString()
                .matches(finding + " [\\d.]+% of focus rows \\(\\d+\\), [<\\d.]+% of the rest");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void saysSoWhenThereIsNoCause(int seed) {
        assertThat(findings("0", seed)).hasSize(2).endsWith("Nothing sets them apart from the rest beyond chance.");
    }

    private static List<String> focus(String sql, String condition) {
        return TOOLS.call("summarize_query", Map.of("sql", sql, "focus", condition))
                .lines("focus");
    }

    @Test
    void givesBothSharesAndLeavesOutWhatTheConditionNames() {
        assertThat(focus(
                        "SELECT map('slow', number < 100, 'zone', number BETWEEN 20 AND 189) AS m FROM numbers(1000)",
                        "WHERE m['slow'] -- why?"))
                .containsExactly(
                        "100 rows match (10.0%). Not compared, as focus names it: m['slow'].",
                        "m['zone'] = 1: 80.0% of focus rows (80), 10.0% of the rest");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        map('bytes', toString(number * 7))             | k['bytes'] >= 6300
        map('load', number / 1000)                     | k['load'] >= 0.9
        map('drift', 899 - toInt32(number))            | k['drift'] < 0
        concat('{"a":{"ms":', toString(number), '}}')  | k.a.ms >= 900
        """)
    void comparesTheNumbersOfAKeyAsRanges(String column, String range) {
        assertThat(focus("SELECT number >= 900 AS slow, " + column + " AS k FROM numbers(1000)", "slow"))
                .endsWith(range + ": 100% of focus rows (100), 0% of the rest");
    }

    @Test
    void findsOneBusyIdAmongVeryMany() {
        assertThat(focus(
                        "SELECT number % 500 = 0 AS failed, if(number % 1000 = 0, 'bot', hex(sipHash64(number))) AS id FROM numbers(106000)",
                        "failed"))
                .endsWith("id = 'bot': 50.0% of focus rows (106), 0% of the rest");
    }

    @Test
    @NewerServer
    void looksInsideTheJsonType() {
        assertThat(focus(
                        "SELECT number < 50 AS failed, concat('{\"a\":{\"b\":', toString(failed + 1), '}}')::JSON AS j FROM numbers(200)",
                        "failed"))
                .endsWith("j.a.b = 2: 100% of focus rows (50), 0% of the rest");
    }

    @ParameterizedTest
    @CsvSource({"n > 9, No row matches", "n < 9, Every row matches", "NULL, No row matches"})
    void saysWhenThereIsNothingToCompare(String condition, String answer) {
        assertThat(focus("SELECT number AS n FROM numbers(5)", condition))
                .singleElement()
                .asString()
                .startsWith(answer);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            statsu = 1           | only status
            count() > 1          | 'focus' must be a condition
            1) OR (1             | Balance the brackets
            arrayJoin([1, 2])    | multiply the rows
            file('a.txt') = ''   | file() is refused
            1; SELECT 2          | more than one statement
            """)
    void refusesAConditionThatIsNone(String condition, String message) {
        assertThat(TOOLS.error("summarize_query", Map.of("sql", "SELECT 1 AS status", "focus", condition)))
                .contains(message);
    }
}
