package io.clickhousex.advice.check;

import static io.clickhousex.testing.TestClickHouse.withOption;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the checks cost, by the server's own log, and what they say when they cannot measure. */
@OwnLogins
class ProbeBudgetTest {
    private static final TestClickHouse SERVER = TestClickHouse.shared();
    private static final String LAST_DAY = "SELECT count() FROM probed.%s WHERE at <= '1970-01-02'";

    private final String tag = UUID.randomUUID().toString();

    @BeforeAll
    static void createTables() {
        SERVER.execute("CREATE DATABASE probed");
        String table =
                "CREATE TABLE probed.%s (at DateTime('UTC'), kind LowCardinality(String)) ENGINE = MergeTree ORDER BY at"
                        + " AS SELECT number, ['a', 'A'][1 + number %% 2] FROM numbers(%d)";
        SERVER.execute(table.formatted("small", 200_000));
        SERVER.execute(table.formatted("large", 6_000_000));
    }

    @AfterAll
    static void dropTables() {
        SERVER.execute("DROP DATABASE probed SYNC");
    }

    @ParameterizedTest
    @EnumSource(names = {"ADMIN", "READONLY_1"})
    void pastTheBudgetAStrongCheckSaysMayAndAWeakOneIsSilent(Login login) {
        try (ToolCaller tools = new ToolCaller(login)) {
            String marked = " AND '" + tag + "' != ''";
            assertThat(tools.notes(LAST_DAY.formatted("large") + marked))
                    .containsExactly(
                            "at <= '1970-01-02' stops at midnight, and may miss the rest of that day. Compare toDate(at).");
            assertThat(tools.notes("SELECT at FROM probed.large WHERE kind = 'a'" + marked + " LIMIT 1"))
                    .isEmpty();
            assertThat(tools.notes("SELECT at FROM probed.large WHERE kind = 'a' AND at < 100" + marked + " LIMIT 1"))
                    .singleElement()
                    .asString()
                    .contains("50 rows spelt 'A'");
            assertThat(logged(
                            "sum(read_rows) BETWEEN 1 AND 5000000",
                            "position(query, {tag:String}) > 0 AND startsWith(query, '/* mcp-clickhousex probe: ')"))
                    .isEqualTo("1");
        }
    }

    @Test
    void anEmptyResultOnALargeTableIsStillExplained() {
        try (ToolCaller tools = new ToolCaller(Login.ADMIN)) {
            assertThat(tools.notes("SELECT count() FROM probed.large WHERE kind = 'b'"))
                    .singleElement()
                    .asString()
                    .contains("Nearest values: ", "'a'", "'A'");
            assertThat(tools.notes("SELECT count() FROM probed.large WHERE at > '1980-01-01'"))
                    .singleElement()
                    .asString()
                    .contains("range from 1970-01-01 00:00:00 to 1970-03-11");
        }
    }

    @Test
    void aSlowSubqueryIsNotRunAgainByAProbe() {
        try (ToolCaller tools =
                new ToolCaller(withOption(SERVER.dsn(), "log_comment", tag), Map.of("probe_seconds", "3"))) {
            assertThat(tools.notes("SELECT count() FROM probed.small WHERE kind = 'a' AND at >= (SELECT sleep(0.8))"))
                    .singleElement()
                    .asString()
                    .contains("100000 rows spelt 'A'", "ignores a subquery's condition");
            assertThat(logged("sum(ProfileEvents['SleepFunctionCalls'])", "log_comment = {tag:String}"))
                    .isEqualTo("1");
        }
    }

    @Test
    void aProbeIsHeldToTheProfilesScanBudget() {
        try (ToolCaller tools = new ToolCaller(Login.READONLY_1, Map.of("max_scan_rows", "150000"))) {
            assertThat(tools.notes(LAST_DAY.formatted("small")))
                    .singleElement()
                    .asString()
                    .contains("may miss");
        }
    }

    @Test
    void aProbeThatOutlastsItsTimeIsStopped() {
        try (ToolCaller tools =
                new ToolCaller(withOption(SERVER.dsn(), "log_comment", tag), Map.of("probe_seconds", "1"))) {
            // The index spares the query every row of the other days, but the probe reads them.
            assertThat(tools.notes(
                            "SELECT count() FROM probed.small WHERE at = '1970-01-01' AND sleepEachRow(0.00002) = 0"))
                    .singleElement()
                    .asString()
                    .contains("may miss");
            Eventually.holds(
                    "the probe is gone",
                    () -> SERVER.query("SELECT count() FROM system.processes WHERE Settings['log_comment'] = '" + tag
                                    + "'")
                            .equals("0\n"));
        }
    }

    @Test
    void theSchemaModeSendsNoProbe() {
        try (ToolCaller tools = tagged("schema")) {
            assertThat(tools.notes(LAST_DAY.formatted("small")))
                    .singleElement()
                    .asString()
                    .contains("may miss");
            assertThat(tools.notes("SELECT count() FROM probed.small WHERE kind = 'a'"))
                    .isEmpty();
            assertThat(logged("countIf(position(query, 'probe:') > 0)", "log_comment = {tag:String}"))
                    .isEqualTo("0");
        }
    }

    @Test
    void withChecksOffOnlyTheQueryIsSent() {
        try (ToolCaller tools = tagged("off")) {
            assertThat(tools.notes(LAST_DAY.formatted("small"))).isEmpty();
            assertThat(logged("uniqExact(query_id)", "log_comment = {tag:String}"))
                    .isEqualTo("1");
        }
    }

    @Test
    void queriesThatRaiseNoSuspicionCostOnlyTheCatalogue() {
        List<String> queries = List.of(
                "SELECT count(), min(at), max(at) FROM probed.small",
                "SELECT * FROM probed.small WHERE at >= '1970-01-02' AND at < '1970-01-03' ORDER BY at DESC LIMIT 5",
                "SELECT toHour(at) AS hour, count() / 60 FROM probed.large GROUP BY hour ORDER BY hour",
                "SELECT kind, count() FROM probed.small WHERE at = 4 GROUP BY kind",
                "SELECT formatDateTime(at, '%H:%i') FROM probed.small WHERE at <= '1970-01-01 00:00:09'",
                "SELECT max(s.at) FROM probed.small AS s JOIN probed.small AS t USING (at)");
        try (ToolCaller tools = tagged("measure")) {
            assertThat(queries).allSatisfy(sql -> assertThat(tools.notes(sql)).isEmpty());
            assertThat(logged("uniqExact(query_id)", "log_comment = {tag:String}"))
                    .isEqualTo("" + (queries.size() + 1));
        }
    }

    @Test
    void aServerWithoutAQueryTreeSaysWhatWasNotChecked() {
        try (ToolCaller tools = new ToolCaller(Login.OLD_ANALYZER)) {
            assertThat(tools.notes(LAST_DAY.formatted("small")))
                    .containsExactly("Not checked for day boundaries: the query could not be analysed.");
        }
    }

    @Test
    void aParameterStaysAValueInAProbe() {
        try (ToolCaller tools = new ToolCaller(Login.READONLY_1)) {
            assertThat(tools.notes(Map.of(
                            "sql",
                            "SELECT count() FROM probed.small WHERE kind = {kind:String} AND at <= {day:Date}",
                            "parameters",
                            Map.of("kind", "a') OR 1 --\\ %s", "day", "1970-01-02"))))
                    .singleElement()
                    .asString()
                    .contains("No row of probed.small matches kind = ", "Nearest values: 'A', 'a'");
        }
    }

    private ToolCaller tagged(String mode) {
        return new ToolCaller(withOption(SERVER.dsn(), "log_comment", tag), Map.of("checks", mode));
    }

    private String logged(String figure, String condition) {
        SERVER.execute("SYSTEM FLUSH LOGS");
        return SERVER.query(
                        "SELECT " + figure + " FROM system.query_log WHERE startsWith(query_id, 'mcp-clickhousex') AND "
                                + condition,
                        Map.of("param_tag", tag))
                .strip();
    }
}
