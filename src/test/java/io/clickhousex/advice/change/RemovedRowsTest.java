package io.clickhousex.advice.change;

import static io.clickhousex.advice.change.ChangeLab.count;
import static io.clickhousex.advice.change.ChangeLab.findings;
import static io.clickhousex.advice.change.ChangeLab.harm;
import static io.clickhousex.advice.change.ChangeLab.note;
import static io.clickhousex.advice.change.ChangeLab.run;
import static io.clickhousex.advice.change.ChangeLab.value;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.catalog.CompactText;
import io.clickhousex.testing.NewerServer;
import io.clickhousex.testing.OwnLogins;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each count of rows is compared with what the change then does. */
@OwnLogins
@NewerServer
@ExtendWith(ChangeLab.class)
class RemovedRowsTest {
    @BeforeEach
    void fill() {
        run(
                "CREATE TABLE t (id UInt32, day Date, kind Nullable(String), n UInt32) ENGINE = MergeTree PARTITION BY toYYYYMM(day) ORDER BY id SETTINGS enable_block_number_column = 1, enable_block_offset_column = 1",
                "INSERT INTO t SELECT number % 60, toDate('2020-01-01') + number % 60, if(number % 3 = 0, NULL, 'a'), number + 1 FROM numbers(120)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            delete from t where id < 10 or kind = 'it''s'                          | 20 of
            ALTER TABLE lab.t DELETE IN PARTITION 202002 WHERE kind != 'b'         | 40 of
            ALTER TABLE t DELETE WHERE id IN (SELECT number FROM numbers(5))       | 10 of
            TRUNCATE t                                                             | all
            ALTER TABLE t DROP PARTITION '202001'                                  | 62 of
            ALTER TABLE t DROP PARTITION ID '202002'                               | 58 of
            ALTER TABLE t DROP PARTITION ALL                                       | all
            ALTER TABLE t MODIFY TTL day + INTERVAL 1 DAY                          | all
            ALTER TABLE t MODIFY TTL day + INTERVAL '1 day' WHERE id < 5, day + INTERVAL 70 YEAR | 10 of
            OPTIMIZE TABLE t FINAL DEDUPLICATE BY * EXCEPT n                       | 60 of
            OPTIMIZE TABLE t PARTITION 202001 FINAL DEDUPLICATE BY id, day         | 31 of
            """)
    void theRowsRemovedAreThosePredicted(String sql, String share) {
        assertThat(harm(sql))
                .contains(share + " 120 rows of lab.t")
                .containsPattern("\\d (Ki)?B")
                .doesNotContain("Not ");
        assertThat(count("t")).isEqualTo(120);
        run(sql);
        assertThat(count("t")).isEqualTo(share.equals("all") ? 0 : 120 - Long.parseLong(share.split(" ", 2)[0]));
    }

    @Test
    void aChangeThatRemovesNothingGetsNoFinding() {
        for (String sql : List.of(
                "DELETE FROM t WHERE id > 100",
                "ALTER TABLE t DROP PARTITION 199901",
                "OPTIMIZE TABLE t FINAL DEDUPLICATE",
                "OPTIMIZE TABLE t FINAL",
                "ALTER TABLE t MODIFY TTL day + INTERVAL 70 YEAR",
                "ALTER TABLE t MODIFY TTL day + INTERVAL 1 DAY RECOMPRESS CODEC(ZSTD(3))",
                "ALTER TABLE t ADD COLUMN x UInt8, COMMENT COLUMN n 'A count'",
                "DROP TABLE IF EXISTS absent")) {
            assertThat(findings(sql)).as(sql).isEmpty();
            run(sql);
            assertThat(count("t")).as(sql).isEqualTo(120);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ALTER TABLE t UPDATE n = 0, kind = 'x' WHERE id >= 50     | UPDATE overwrites 20 of 120 | 20
            UPDATE t SET n = 0 IN PARTITION 202001 WHERE id >= 30     | UPDATE overwrites 2 of 120  | 2
            ALTER TABLE t CLEAR COLUMN n IN PARTITION 202002          | removes n from 58 of 120    | 58
            ALTER TABLE t MODIFY COLUMN n UInt32 TTL day + INTERVAL 1 DAY | resets n in all 120     | 120
            """)
    void theValuesOverwrittenAreThosePredicted(String sql, String finding, long rows) {
        assertThat(harm(sql)).contains(finding);
        run(sql);
        assertThat(count("t WHERE n = 0")).isEqualTo(rows);
    }

    @Test
    void theBytesAreThoseOfThePartsThatHoldTheRows() {
        long bytes = Long.parseLong(
                value(
                        "SELECT sum(bytes_on_disk) FROM system.parts WHERE database = 'lab' AND active AND partition = '202001'"));
        assertThat(harm("ALTER TABLE t DELETE WHERE id = 3")).endsWith("It rewrites " + CompactText.bytes(bytes) + ".");
    }

    @Test
    void aDropCountsTheRowsThatItsObjectHolds() {
        run(
                "DELETE FROM t WHERE id < 10",
                "CREATE MATERIALIZED VIEW own ENGINE = MergeTree ORDER BY id POPULATE AS SELECT id FROM t WHERE id < 20",
                "CREATE VIEW v AS SELECT 1");
        assertThat(harm("DROP TABLE t"))
                .contains("DROP removes all 100 rows of lab.t")
                .doesNotContain("Not ");
        assertThat(harm("CREATE OR REPLACE TABLE t (id UInt8) ENGINE = Memory"))
                .contains("REPLACE removes all 100 rows");
        assertThat(harm("DROP VIEW v PARALLEL WITH DROP VIEW own")).contains("all 20 rows of lab.own");
        assertThat(harm("DROP DATABASE lab")).contains("rows of lab", "in t, own");
        assertThat(findings("DROP VIEW v")).isEmpty();
    }

    @Test
    void rowsThatAreDetachedOrRolledUpAreToldApart() {
        assertThat(note("ALTER TABLE t DETACH PARTITION 202001")).contains("takes out 62 of 120");
        String rollUp = "ALTER TABLE t MODIFY TTL day + INTERVAL 1 DAY GROUP BY id SET n = sum(n), kind = max(kind)";
        assertThat(harm(rollUp)).contains("rolls up all 120").doesNotContain("Not ");
        run(rollUp);
        assertThat(count("t")).isEqualTo(60);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ALIAS 0", "UInt32 ALIAS id * 0", "UInt32 EPHEMERAL 0"})
    void aColumnThatIsNoLongerStoredLosesItsValues(String declaration) {
        String alter = "ALTER TABLE t MODIFY COLUMN n " + declaration;
        assertThat(harm(alter)).contains("removes n from all 120 rows");
        run(alter, "OPTIMIZE TABLE t FINAL", "ALTER TABLE t MODIFY COLUMN n UInt32 DEFAULT 0");
        assertThat(count("t WHERE n = 0")).isEqualTo(120);
    }

    @Test
    void aDetachedMemoryTableLosesItsRows() {
        run("CREATE TABLE m ENGINE = Memory AS SELECT id FROM t");
        assertThat(note("DETACH TABLE t")).isEmpty();
        assertThat(harm("DETACH TABLE m")).contains("DETACH removes all 120 rows of lab.m");
        run("DETACH TABLE m SYNC", "ATTACH TABLE m");
        assertThat(count("m")).isZero();
    }

    @Test
    void truncatingByAPatternCountsTheTablesThatMatch() {
        run("CREATE TABLE stage ENGINE = Memory AS SELECT id FROM t LIMIT 7");
        assertThat(harm("TRUNCATE TABLES FROM lab NOT ILIKE 'ST%'")).contains("removes 120 rows of lab", "in t.");
        String truncate = "TRUNCATE TABLES FROM lab LIKE 'st%'";
        assertThat(harm(truncate)).contains("removes 7 rows of lab", "in stage.");
        run(truncate);
        assertThat(List.of(count("stage"), count("t"))).containsExactly(0L, 120L);
    }

    @Test
    void theRowsOfASetAreCountedThoughItCannotBeRead() {
        run("CREATE TABLE s ENGINE = Set AS SELECT arrayJoin(range(120)) AS id");
        assertThat(harm("DROP TABLE s")).contains("removes all 120 rows of lab.s");
        assertThat(harm("TRUNCATE s")).contains("removes all 120 rows of lab.s");
    }
}
