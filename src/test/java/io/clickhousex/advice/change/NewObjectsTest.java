package io.clickhousex.advice.change;

import static io.clickhousex.advice.change.ChangeLab.count;
import static io.clickhousex.advice.change.ChangeLab.fails;
import static io.clickhousex.advice.change.ChangeLab.harm;
import static io.clickhousex.advice.change.ChangeLab.note;
import static io.clickhousex.advice.change.ChangeLab.run;
import static io.clickhousex.advice.change.ChangeLab.value;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.NewerServer;
import io.clickhousex.testing.OwnLogins;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each finding on a new view or table is compared with how it then behaves. */
@OwnLogins
@NewerServer
@ExtendWith(ChangeLab.class)
class NewObjectsTest {
    private static final String BY_KIND = "SELECT day, kind, count() AS n FROM src GROUP BY day, kind";

    @BeforeEach
    void fill() {
        run(
                "CREATE TABLE src (user_id UInt64, day Date, kind String) ENGINE = MergeTree ORDER BY day",
                "INSERT INTO src SELECT number, toDate('2026-01-01') + number % 2, toString(number % 3) FROM numbers(300)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TO sums", "ENGINE = SummingMergeTree ORDER BY (day, kind)"})
    void aNewViewStartsEmptyAndItsBackfillFillsIt(String storage) {
        run("CREATE TABLE sums (n UInt64, kind String, day Date) ENGINE = SummingMergeTree ORDER BY (kind, day)");
        String create = "CREATE MATERIALIZED VIEW mv " + storage + " AS " + BY_KIND;
        String finding = note(create);
        assertThat(finding)
                .startsWith("The view starts empty")
                .contains("the 300 rows now in lab.src")
                .hasLineCount(1);
        run(create);
        assertThat(count("mv")).isZero();
        run(finding.substring(finding.indexOf("INSERT INTO")));
        assertThat(value("SELECT sum(n), count() FROM mv")).isEqualTo("300\t6");
    }

    @Test
    void aViewThatMissesNothingGetsNoFinding() {
        assertThat(note("CREATE MATERIALIZED VIEW mv ENGINE = SummingMergeTree ORDER BY (day, kind) POPULATE AS "
                        + BY_KIND))
                .isEmpty();
        run("TRUNCATE src");
        assertThat(
                        note(
                                "CREATE MATERIALIZED VIEW mv ENGINE = SummingMergeTree ORDER BY day AS SELECT day, toStartOfMonth(day) AS month, count() AS n FROM src GROUP BY day, month"))
                .isEmpty();
    }

    @Test
    void columnsAreMatchedWithTheTargetByName() {
        run(
                "CREATE TABLE sums (day Date, hits UInt64, users AggregateFunction(uniq, UInt64)) ENGINE = MergeTree ORDER BY day");
        String create = "CREATE MATERIALIZED VIEW mv TO sums AS SELECT day, %s FROM src GROUP BY day";
        assertThat(harm(create.formatted("count()")))
                .contains("lab.sums has no column named `count()`", "gives no hits, users");
        assertThat(harm(create.formatted("uniq(user_id) AS users")))
                .contains("do not fit lab.sums", "Conversion from UInt64");
        assertThat(List.of(create.formatted("count()"), create.formatted("uniq(user_id) AS users")))
                .allMatch(ChangeLab::fails);
        run(create.formatted("count() AS hits, uniqState(user_id) AS users"));

        String modify = "ALTER TABLE mv MODIFY QUERY SELECT day, uniqState(user_id) AS users FROM src GROUP BY day";
        assertThat(note(modify)).startsWith("The view gives no hits");
        run(modify, "INSERT INTO src VALUES (1, '2026-01-01', 'a')");
        assertThat(value("SELECT hits FROM sums")).isEqualTo("0");
    }

    @Test
    void groupsThatTheTargetsKeyLacksAreMerged() {
        run("CREATE TABLE sums (day Date, kind String, n UInt64) ENGINE = SummingMergeTree ORDER BY day");
        assertThat(harm("CREATE MATERIALIZED VIEW mv TO sums AS " + BY_KIND))
                .contains("groups by kind", "6 groups would become 2");
        run("INSERT INTO sums " + BY_KIND, "OPTIMIZE TABLE sums FINAL");
        assertThat(count("sums")).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            user_id                   | a partition for each value of user_id
            ts                        | at least 8,760 partitions a year
            toDate(ts)                | 365 partitions a year
            (toYYYYMMDD(ts), country) | 365 partitions a year for each value of country
            day                       | 365 partitions a year
            first                     |
            (toMonday(ts), country)   |
            user_id % 16              |
            tuple()                   |
            toDate(ts) TTL ts + INTERVAL 30 DAY |
            """)
    void aPartitionKeyIsNotedIfAYearOfRowsCannotBeInserted(String key, @Nullable String finding) {
        String create =
                "CREATE TABLE t (user_id UInt64, ts DateTime, country String, day MATERIALIZED toDate(ts), first Date MATERIALIZED toStartOfMonth(ts))"
                        + " ENGINE = MergeTree ORDER BY ts PARTITION BY "
                        + key;
        String found = note(create);
        run(create);
        String hours = key.contains("TTL") ? "48" : key.contains("Monday") ? "900" : "8760";
        assertThat(fails("INSERT INTO t SELECT number, now() - number * 3600, 'DE' FROM numbers(" + hours + ")"))
                .isEqualTo(finding != null);
        assertThat(found).matches(finding == null ? "" : "PARTITION BY .* makes " + finding + "\\. .*");
    }

    @Test
    void partitionsAreCountedOnTheRowsThatATableIsMadeFrom() {
        assertThat(note("CREATE TABLE t ENGINE = MergeTree PARTITION BY user_id ORDER BY day AS SELECT * FROM src"))
                .contains("300 partitions of these 300 rows");
        assertThat(note("CREATE TABLE t AS src ENGINE = MergeTree PARTITION BY kind ORDER BY day"))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            (v) ORDER BY (id, v)                              | ORDER BY holds v             | 2
            ORDER BY (id, updated_at)                         | ORDER BY holds updated_at    | 2
            (v) PARTITION BY toYYYYMM(updated_at) ORDER BY id | PARTITION BY uses updated_at | 2
            (v) PARTITION BY toYYYYMM(created_at) ORDER BY id | ''                           | 1
            """)
    void aReplacingTableIsNotedIfTwoVersionsOfARowStay(String design, String finding, long versions) {
        String create =
                "CREATE TABLE t (id UInt8, v UInt8, created_at Date, updated_at Date) ENGINE = ReplacingMergeTree "
                        + design;
        assertThat(note(create).split(", which", 2)[0]).isEqualTo(finding);
        run(
                create,
                "INSERT INTO t VALUES (1, 1, '2026-01-01', '2026-01-01'), (1, 2, '2026-01-01', '2026-02-01')",
                "OPTIMIZE TABLE t FINAL");
        assertThat(count("t")).isEqualTo(versions);
    }

    @Test
    void versionsInDifferentPartitionsAreCountedOnTheRowsGiven() {
        String create =
                "CREATE TABLE t ENGINE = ReplacingMergeTree PARTITION BY toDayOfMonth(day) ORDER BY kind AS SELECT * FROM src";
        assertThat(note(create)).contains("3 old versions");
        run(create, "OPTIMIZE TABLE t FINAL");
        assertThat(value("SELECT count() - uniqExact(kind) FROM t")).isEqualTo("3");
    }
}
