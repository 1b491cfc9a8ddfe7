package io.clickhousex.advice.tuning;

import static io.clickhousex.advice.tuning.AdviceReplay.each;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.clickhousex.testing.Login;
import io.clickhousex.testing.NewerServer;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.ToolCaller.Result;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@OwnLogins
@NewerServer
class SpaceAdviceTest {
    private static final TestClickHouse SERVER = TestClickHouse.shared();
    private static final String SMALL_GRANULES = " SETTINGS index_granularity = 1024, min_bytes_for_wide_part = 0";

    @BeforeAll
    static void create() {
        SERVER.execute("CREATE DATABASE spacious");
    }

    @AfterAll
    static void drop() {
        SERVER.execute("DROP DATABASE spacious SYNC");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            words    | ['/v1/users', '/v1/orders', '/v2/search'][1 + cityHash64(n) % 3]  | LowCardinality(String)
            nulls    | nullIf(concat('page ', toString(cityHash64(n) % 900)), 'page 1')  | LowCardinality(Nullable(String))
            numbers  | toUInt64(cityHash64(n) % 4000)                                              | c UInt16
            uuids    | toString(reinterpretAsUUID(sipHash128(n)))                        | c UUID
            readings | toDateTime64(1767225600 + n * 1.5, 3)                             | Delta, ZSTD(1))
            """)
    void aTypeOrCodecSavesTheSpaceThatItPromises(String name, String value, String change) {
        String table =
                table(name, "MergeTree ORDER BY ()", value + " AS c FROM (SELECT number AS n FROM numbers(250000))");
        AdviceReplay replay =
                new AdviceReplay(SERVER, table, List.of("SELECT sum(cityHash64(toString(c))) FROM " + table));
        double before = replay.tableBytes();
        List<String> answers = replay.answers();

        Result review = replay.review(Login.READONLY_1);
        assertThat(review.lines("advice"))
                .as(review.text())
                .singleElement()
                .asString()
                .contains(change);
        replay.apply(review.lines("advice").get(0));

        assertThat(review.lines("notes")).singleElement().asString().contains("too short to judge");
        assertThat(before - replay.tableBytes())
                .isCloseTo(AdviceReplay.promisedBytes(review.lines("advice").get(0)), withinPercentage(25));
        assertThat(replay.answers()).isEqualTo(answers);
    }

    @Test
    void oneLargeValueOutsideTheSampleRulesOutANarrowerType() {
        String table = table(
                "outlier",
                "MergeTree ORDER BY ()",
                "if(number = 299999, 5000000000, cityHash64(number) % 4000) AS c FROM numbers(300000)");

        assertThat(new AdviceReplay(SERVER, table, List.of())
                        .review(Login.ADMIN)
                        .text())
                .doesNotContain("Narrow");
    }

    @Test
    void whatNothingUsesIsDroppedAndAColumnOnlyOnALongLog() {
        String table = table(
                "idle",
                "MergeTree ORDER BY n",
                "toUInt16(number) AS n, cityHash64(n, 1) AS shown, cityHash64(n, 2) AS sought, cityHash64(n, 3) AS unread, cityHash64(n, 4) AS viewed, cityHash64(n, 5) AS listed FROM numbers(40000)");
        SERVER.query(
                "ALTER TABLE spacious.idle ADD INDEX ix_shown shown TYPE bloom_filter, ADD INDEX ix_sought sought TYPE bloom_filter,"
                        + " MATERIALIZE INDEX ix_shown, MATERIALIZE INDEX ix_sought",
                Map.of("mutations_sync", "1"));
        SERVER.execute("CREATE VIEW spacious.idle_view AS SELECT viewed FROM spacious.idle");
        SERVER.execute(
                "CREATE DICTIONARY spacious.lookup (n UInt64, listed UInt64) PRIMARY KEY n SOURCE(CLICKHOUSE(DB 'spacious' TABLE 'idle')) LAYOUT(FLAT()) LIFETIME(0)");
        AdviceReplay replay = new AdviceReplay(
                SERVER,
                table,
                each(
                        "SELECT shown FROM spacious.idle WHERE sought = %s",
                        IntStream.range(0, 20).boxed().toArray()));
        double rows = replay.run();

        Result early = replay.review(Login.READONLY_1);
        replay.ageLog(6);
        List<String> advice = replay.review(Login.READONLY_1).lines("advice");

        assertThat(early.lines("advice")).singleElement().asString().endsWith("DROP INDEX ix_shown");
        assertThat(early.lines("notes"))
                .singleElement()
                .asString()
                .startsWith("No query read unread, but")
                .contains("too short");
        assertThat(advice).hasSize(2).first().asString().endsWith("DROP COLUMN unread");
        for (String change : advice) {
            double before = replay.tableBytes();
            replay.apply(change);
            assertThat(before - replay.tableBytes())
                    .isCloseTo(AdviceReplay.promisedBytes(change), withinPercentage(10));
        }
        assertThat(replay.run()).isEqualTo(rows);
    }

    private static String table(String name, String engine, String select) {
        SERVER.execute(
                "CREATE TABLE spacious." + name + " ENGINE = " + engine + SMALL_GRANULES + " AS SELECT " + select);
        return "spacious." + name;
    }
}
