package io.clickhousex.context;

import static io.clickhousex.context.ContextServer.write;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FilterRuleCheckTest {
    @TempDir
    static Path folder;

    private static ContextServer server;

    @BeforeAll
    static void start() {
        ContextServer.writeExample(folder);
        server = new ContextServer(folder);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT sum(fare) FROM team.rides",
                "SELECT status, fare FROM team.rides ORDER BY status LIMIT 1",
                "SELECT count() FROM team.rides WHERE channel != 'status' -- status = 'completed'",
                "SELECT sum(fare) FROM team.every",
                "SELECT count() FROM team.riders WHERE rider_id IN (SELECT rider_id FROM team.rides)",
                "SELECT count() FROM team.rides WHERE status = 'completed' UNION ALL SELECT count() FROM team.rides",
                "SELECT count() FROM team.rides AS a JOIN (SELECT 1 AS ride_id, 'x' AS status) AS b ON a.ride_id = b.ride_id WHERE b.status = 'x'"
            })
    void quotesTheRuleToAQueryThatIgnoresIt(String sql) {
        assertThat(server.tools.notes(sql))
                .containsOnlyOnce(
                        "This reads team.rides without the team's filter `status = 'completed'`. Cancelled rides are never charged.");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT sum(fare) FROM team.rides WHERE status = 'completed'",
                "SELECT count() FROM team.rides PREWHERE lower(status) = 'cancelled'",
                "SELECT status, count() FROM team.rides GROUP BY 1",
                "SELECT status, count() FROM team.rides GROUP BY ALL",
                "SELECT DISTINCT status FROM team.rides",
                "SELECT sumIf(fare, status = 'completed') FROM team.rides",
                "SELECT sum(CASE WHEN status = 'completed' THEN fare ELSE 0 END) FROM team.rides",
                "SELECT sum(fare) FROM team.paid",
                "SELECT sum(fare) FROM team.every WHERE state = 'completed'",
                "WITH r AS (SELECT * FROM team.rides) SELECT count() FROM r WHERE status = 'completed'",
                "SELECT count() FROM team.riders AS r JOIN team.rides AS d ON d.rider_id = r.rider_id AND d.status = 'completed'",
                "WITH rides AS (SELECT 1 AS n) SELECT n FROM rides",
                "SELECT count() FROM team.riders",
                "DESCRIBE team.rides"
            })
    void isSilentOnAQueryThatHeedsIt(String sql) {
        assertThat(server.tools.notes(sql)).noneMatch(note -> note.contains("team's"));
    }

    @Test
    void eachPartOfAConjunctionCountsButOneOfAlternativesIsEnough(@TempDir Path own) {
        write(
                own,
                "rules.md",
                "# rides\n## Rules\n- filter: `status = 'completed' AND is_test = 0` Both.\n- filter: `channel = 'app' OR fare > 1` Either.\n");
        try (ContextServer other = new ContextServer(own)) {
            assertThat(other.tools.notes("SELECT count() FROM team.rides WHERE status = 'completed' AND fare > 0"))
                    .singleElement()
                    .asString()
                    .contains("Both.")
                    .doesNotContain("Either.");
            assertThat(other.tools.notes(
                            "SELECT count() FROM team.rides WHERE status = 'completed' AND NOT is_test AND fare > 0"))
                    .isEmpty();
        }
    }

    @Test
    @OwnLogins
    void goesByTheTextWhereTheServerGivesNoTree() {
        try (ContextServer old = new ContextServer(TestClickHouse.shared().dsn(Login.OLD_ANALYZER), folder)) {
            assertThat(old.tools.notes("SELECT count() FROM team.rides"))
                    .anyMatch(note -> note.contains("team's filter"));
            assertThat(old.tools.notes("SELECT count() FROM team.rides WHERE status = 'completed'"))
                    .noneMatch(note -> note.contains("team's"));
        }
    }
}
