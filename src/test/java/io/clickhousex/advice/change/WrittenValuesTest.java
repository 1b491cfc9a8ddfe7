package io.clickhousex.advice.change;

import static io.clickhousex.advice.change.ChangeLab.fails;
import static io.clickhousex.advice.change.ChangeLab.harm;
import static io.clickhousex.advice.change.ChangeLab.note;
import static io.clickhousex.advice.change.ChangeLab.run;
import static io.clickhousex.advice.change.ChangeLab.value;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.NewerServer;
import io.clickhousex.testing.OwnLogins;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Values that a new view or table would write. Each finding is compared with what the write then does. */
@OwnLogins
@NewerServer
@ExtendWith(ChangeLab.class)
class WrittenValuesTest {
    private static final String ROWS = "INSERT INTO src VALUES (1, 1, '1'), (300, NULL, 'n/a')";

    @BeforeEach
    void build() {
        run(
                "CREATE TABLE src (wide UInt32, maybe Nullable(UInt8), text String) ENGINE = Memory",
                "CREATE TABLE dst (n UInt8) ENGINE = Memory",
                ROWS);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {"maybe | are NULL, which n UInt8 cannot hold", "text | do not fit n UInt8, such as 'n/a'"})
    void aViewWhoseValuesItsTargetCannotTakeBreaksInserts(String column, String finding) {
        String create = "CREATE MATERIALIZED VIEW mv TO dst AS SELECT " + column + " AS n FROM src";
        assertThat(harm(create)).contains("1 of 2 values that the view gives", finding);
        run(create);
        assertThat(fails(ROWS)).isTrue();
    }

    @Test
    void aViewIntoANarrowerColumnIsHarmOnlyIfValuesChange() {
        assertThat(note("CREATE MATERIALIZED VIEW mv TO dst AS SELECT length(text) AS n FROM src"))
                .startsWith("The view starts empty")
                .doesNotContain("\n");
        String create = "CREATE MATERIALIZED VIEW mv TO dst AS SELECT wide AS n FROM src";
        assertThat(harm(create)).contains("300 becomes 44");
        run(create, ROWS);
        assertThat(value("SELECT max(n) FROM dst")).isEqualTo("44");
    }

    @Test
    void aTableThatDeclaresItsColumnsIsFilledAsByAnInsert() {
        String create =
                "CREATE TABLE t (wide TINYINT UNSIGNED, twice UInt16 MATERIALIZED wide * 2, a String, text String) ENGINE = Memory %s AS SELECT wide, text, 'x' AS a FROM src";
        assertThat(note(create.formatted("EMPTY"))).isEmpty();
        assertThat(note("CREATE TABLE t (wide INT, text TEXT) ENGINE = Memory AS SELECT wide, text FROM src"))
                .isEmpty();
        assertThat(harm(create.formatted(""))).contains("300 becomes 44", "text goes into a");
        run(create.formatted(""));
        assertThat(value("SELECT * FROM t WHERE wide > 1")).isEqualTo("44\tn/a\tx");
    }

    @Test
    void anInsertWhoseColumnsAreNotNamedIsNotPassedAsHarmless() {
        assertThat(note("INSERT INTO src (* EXCEPT (text)) SELECT 1, 300")).startsWith("Not measured");
    }

    @Test
    void aRefreshGivesDefaultsForNullsAsAnInsertDoes() {
        String create = "CREATE MATERIALIZED VIEW mv REFRESH EVERY 1 DAY TO dst AS SELECT maybe AS n FROM src";
        assertThat(harm(create)).contains("1 of 2 inserted values are NULL, and get the default");
        run(create, "SYSTEM WAIT VIEW mv");
        assertThat(value("SELECT count(), min(n) FROM dst")).isEqualTo("2\t0");
    }
}
