package io.clickhousex.results;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import io.clickhousex.results.ResultQueries.Answer;
import io.clickhousex.results.snapshot.Snapshot;
import io.clickhousex.results.snapshot.SnapshotStore;
import io.clickhousex.testing.TestClickHouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@MethodSource("io.clickhousex.results.ResultQueries#onEveryRelease")
class TotalsRowTest {
    private static final String ONE_COLUMN = "SELECT toString(number % 2) AS k FROM numbers(4) GROUP BY k WITH TOTALS";

    @Parameter
    private ResultQueries queries;

    @Test
    void totalsAreKeptApartFromTheRows(@TempDir Path folder) throws IOException {
        String sql = "SELECT number % 2 AS k, count() FROM numbers(10) GROUP BY k WITH TOTALS ORDER BY k";
        String csv = "k,count()\r\n0,5\r\n1,5\r\n";
        Answer<Snapshot> snapshot = queries.snapshot(new SnapshotStore(folder), sql);

        assertThat(queries.inline(sql)).isEqualTo(new Answer<>(csv, Optional.of("0,10"), List.of(), 2, false));
        assertThat(Files.readString(snapshot.body().path())).isEqualTo(csv);
        assertThat(snapshot.totals()).contains("0,10");
    }

    @Test
    void thePlanTellsAnEmptyRowFromTheLineBeforeTotals() {
        String rows = "SELECT arrayJoin(['a', '', 'b']) AS v";
        String totals = "SELECT if(count() = 1, 'a', 'b') AS v FROM numbers(2) GROUP BY number WITH TOTALS LIMIT 1";
        assertThat(TestClickHouse.shared().query(rows))
                .isEqualTo(TestClickHouse.shared().query(totals));

        assertThat(queries.inline(rows))
                .isEqualTo(new Answer<>("v\r\na\r\n\"\"\r\nb\r\n", Optional.empty(), List.of(), 3, false));
        assertThat(queries.inline(totals)).isEqualTo(new Answer<>("v\r\na\r\n", Optional.of("b"), List.of(), 1, false));
    }

    /** The JSON format has no ambiguity, so it is the witness. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "$",
                "$ LIMIT 0",
                "$ HAVING k = 'none'",
                "SELECT '' FROM ($)",
                "SELECT DISTINCT k FROM ($)",
                "SELECT k FROM ($) UNION ALL SELECT ''",
                "($) INTERSECT (SELECT '1')",
                "SELECT a FROM (SELECT '1' AS a) AS l JOIN ($) AS r ON a = k",
                "SELECT a FROM (SELECT '1' AS a) AS l, ($) AS r",
                "SELECT toString(row_number() OVER ()) FROM ($)",
                "SELECT arrayJoin([k, '']) FROM ($)",
                "SELECT arrayJoin(['', max(k)]) FROM ($)",
                "SELECT arrayJoin(['', 'b']) WHERE materialize('1') IN ($)",
                "SELECT arrayJoin(['', (SELECT max(k) FROM ($))])",
                "SELECT arrayJoin(['', 'WITH TOTALS'])",
                "SELECT if(count() = 1, 'a', repeat('long', 50000)) FROM numbers(2) GROUP BY number WITH TOTALS",
                "SELECT if(number = 0, '', repeat('long', 50000)) FROM numbers(2) GROUP BY number WITH TOTALS ORDER BY 1"
            })
    void rowsAndTotalsOfOneColumnMatchTheEnginesJson(String shape) {
        String sql = shape.replace("$", ONE_COLUMN);
        JsonNode witness = Json.tree(TestClickHouse.shared().query(sql + " FORMAT JSONCompactStrings"));
        Answer<String> answer = queries.inline(sql, 100, 1_000_000);

        assertThat(ParsedCsv.rows(answer.body()))
                .containsExactlyInAnyOrderElementsOf(witness.path("data")
                        .valueStream()
                        .map(row -> List.of(row.get(0).asText()))
                        .toList());
        assertThat(answer.totals())
                .isEqualTo(Optional.ofNullable(witness.get("totals"))
                        .map(row -> CsvFormat.field(row.get(0).asText(), true)));
    }

    @Test
    void totalsOfAViewAreGivenEvenPastTheRowCap() {
        TestClickHouse.shared()
                .execute("CREATE OR REPLACE VIEW results_totals AS SELECT toString(count()) AS n"
                        + " FROM numbers(2000000) GROUP BY number WITH TOTALS");
        try {
            assertThat(queries.inline("SELECT n FROM results_totals", 2, ResultQueries.BUDGET))
                    .isEqualTo(new Answer<>("n\r\n1\r\n1\r\n", Optional.of("2000000"), List.of(), 2, true));
        } finally {
            TestClickHouse.shared().execute("DROP VIEW results_totals");
        }
    }

    @Test
    void aNoteSaysThatTotalsMayBeMissingWhenThePlanIsTooSlow() {
        String endless = "SELECT number FROM system.numbers WHERE number >= (SELECT sleep(1))";

        assertThat(queries.read(endless, 2, new InlineCsv(ResultQueries.BUDGET)).notes())
                .singleElement()
                .asString()
                .contains("totals are missing");
    }

    @Test
    void totalsSurviveAFullBudgetWithoutCuttingShortCells() {
        Answer<String> answer = queries.inline(
                "SELECT hex(SHA256(toString(number))) AS k, count() AS n FROM numbers(900) GROUP BY k WITH TOTALS");

        assertThat(answer.truncated()).isTrue();
        assertThat(answer.body().length()).isLessThanOrEqualTo(ResultQueries.BUDGET);
        assertThat(answer.totals()).hasValueSatisfying(line -> assertThat(line).endsWith(",900"));
        assertThat(queries.inline(
                        "SELECT repeat('k', 64) AS k FROM numbers(900) GROUP BY number WITH TOTALS", 900, 663))
                .extracting(Answer::body, Answer::totals)
                .containsExactly("k\r\n" + ("k".repeat(64) + "\r\n").repeat(10), Optional.of("k".repeat(64)));
    }

    @Test
    void totalsShareTheBudgetWithLongCells(@TempDir Path folder) {
        String sql = "SELECT number, groupArray(repeat('x', 50000)) FROM numbers(3) GROUP BY number WITH TOTALS";
        Answer<String> inline = queries.inline(sql);
        Answer<Snapshot> snapshot = queries.snapshot(new SnapshotStore(folder), sql);

        assertThat(inline.rows()).isEqualTo(3);
        assertThat(inline.body() + inline.totals().orElseThrow()).hasSizeBetween(39_900, ResultQueries.BUDGET);
        assertThat(snapshot.totals().orElseThrow())
                .contains("chars cut")
                .hasSizeLessThanOrEqualTo(ResultQueries.BUDGET);
        assertThat(snapshot.notes()).singleElement().asString().contains("totals were cut");
    }
}
