package io.clickhousex.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.core.UserException;
import io.clickhousex.results.ResultQueries.Answer;
import io.clickhousex.testing.TestClickHouse;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CharacterBudgetTest {
    @AutoClose
    private static final ResultQueries QUERIES =
            new ResultQueries(TestClickHouse.shared().dsn());

    @Test
    void aLongCellKeepsBothEnds() {
        Answer<String> answer = QUERIES.inline("SELECT 'start' || repeat('ab ', 200000) || 'end' AS v");

        assertThat(answer.body())
                .hasSizeBetween(39_990, ResultQueries.BUDGET)
                .startsWith("v\r\nstartab ")
                .endsWith("ab end\r\n")
                .containsOnlyOnce("chars cut]");
        assertThat(answer.truncated()).isFalse();
        assertThat(answer.notes())
                .singleElement()
                .asString()
                .contains("cells were cut", "snapshot=true")
                .doesNotContain("rows");
    }

    @Test
    void onlyTheLongestCellsAreCut() {
        Answer<String> answer = QUERIES.inline("SELECT repeat('m', 1000) a, repeat('x', 9000) b FROM numbers(10)");

        assertThat(ParsedCsv.rows(answer.body())).hasSize(10).allSatisfy(row -> {
            assertThat(row.get(0)).isEqualTo("m".repeat(1000));
            assertThat(row.get(1)).contains("chars cut").hasSizeGreaterThan(2_900);
        });
    }

    @Test
    void rowsAreDroppedOnlyWhenCuttingCellsIsNotEnough() {
        Answer<String> answer = QUERIES.inline("SELECT number, repeat('x', 1000) FROM numbers(500)");

        assertThat(answer.body().length()).isLessThanOrEqualTo(ResultQueries.BUDGET);
        assertThat(answer.rows()).isEqualTo(194);
        assertThat(answer.truncated()).isTrue();
        assertThat(ParsedCsv.rows(answer.body()))
                .map(row -> Integer.valueOf(row.get(0)))
                .isEqualTo(IntStream.range(0, (int) answer.rows()).boxed().toList());
        assertThat(answer.notes()).singleElement().asString().contains("cells were cut to 200", "rows were dropped");
    }

    @Test
    void aResultThatJustFitsIsUntouched() {
        String sql = "SELECT number AS n FROM numbers(3)";
        Answer<String> oneShort = QUERIES.inline(sql, 3, 11);

        assertThat(QUERIES.inline(sql, 3, 12))
                .isEqualTo(new Answer<>("n\r\n0\r\n1\r\n2\r\n", Optional.empty(), List.of(), 3, false));
        assertThat(oneShort.body()).isEqualTo("n\r\n0\r\n1\r\n");
        assertThat(oneShort.truncated()).isTrue();
        assertThat(oneShort.notes())
                .singleElement()
                .asString()
                .contains("rows were dropped")
                .doesNotContain("cells");
    }

    @Test
    void aDroppedRowGetsNoNoteAboutItsBytes() {
        assertThat(QUERIES.inline("SELECT arrayJoin(['a', unhex('FF')]) AS v", 2, 8)
                        .notes())
                .singleElement()
                .asString()
                .contains("rows were dropped");
    }

    @Test
    void namesOverTheBudgetAreRefused() {
        assertThatThrownBy(() -> QUERIES.inline("SELECT 1 AS a_rather_long_name", 1, 10))
                .isInstanceOf(UserException.class)
                .hasMessageContaining("query_max_chars (10)");
    }

    @Test
    void aLongExpressionIsShortenedAsAName() {
        assertThat(QUERIES.inline("SELECT length([" + "0.0386455426, ".repeat(3_071) + "1])")
                        .body())
                .hasSizeLessThan(300)
                .contains("length([0.0386455426", "chars cut]")
                .endsWith("\r\n3072\r\n");
    }

    @Test
    void clippingSplitsNoCharacter() {
        assertThat(MiddleTruncation.middle("short", 5)).isEqualTo("short");
        assertThat(MiddleTruncation.middle("😀".repeat(50), 27)).isEqualTo("😀😀…[90 chars cut]…😀😀😀");
        assertThat(MiddleTruncation.middle("abcdef", 2)).isEqualTo("…[6 chars cut]…");
    }
}
