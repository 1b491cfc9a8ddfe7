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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each prediction of a conversion is compared with what the engine then stores. */
@OwnLogins
@NewerServer
@ExtendWith(ChangeLab.class)
class ConvertedValuesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            UInt32            | (1), (300), (512)          | UInt8             | 2 | 300 becomes 44
            Int32             | (1), (2), (-1)             | UInt32            | 1 | -1 becomes 4294967295
            Float64           | (1), (2.5), (3)            | BIGINT            | 1 | 2.5 becomes 2
            Float64           | (1), (19.99), (0.5)        | Decimal(10, 2)    | 1 | 19.99 becomes 19.98
            Float64           | (1), (16777217), (0.5)     | Float32           | 1 | 16777217 becomes 16777216
            Decimal(9, 3)     | (1.5), (1.234), (2)        | Decimal(9, 1)     | 1 | 1.234 becomes 1.2
            String            | ('007'), ('300'), ('1')    | UInt8             | 2 | '007' becomes 7
            String            | ('x'), ('2'), ('3')        | Int32 NULL        | 1 | becomes NULL as Nullable(Int32)
            Nullable(Int32)   | (NULL), (2), (3)           | Int32 DEFAULT 0   | 1 | which get the default
            Array(UInt16)     | ([1, 256]), ([2]), ([])    | Array(UInt8)      | 1 | [1,256] becomes [1,0]
            Map(String, Int8) | ({'a': -1}), ({}), ({})    | Map(String, UInt8) | 1 | becomes {'a':255}
            Tuple(Int8, Int8) | ((1, -1)), ((1, 1)), ((0, 0)) | Tuple(Int8, UInt8) | 1 | becomes (1,255)
            Date32            | ('1950-01-01'), ('2020-01-01'), ('2021-01-01') | Date | 1 | '1950-01-01' becomes
            Enum8('a' = 1, 'b' = 2) | ('a'), ('b'), ('b')  | Enum8('a' = 1, 'z' = 2) | 2 | 'b' becomes 'z'
            """)
    void theValuesThatChangeAreThosePredicted(String type, String values, String newType, int changed, String example) {
        String alter = table(type, values, newType);
        assertThat(harm(alter))
                .contains(changed + " of 3 rows of lab.t", example)
                .doesNotContain("Not ");
        run(alter);
        assertThat(count("t WHERE ifNull(toString(c), 'NULL') != was")).isEqualTo(changed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            String        | ('1'), ('n/a'), ('2')        | Int32          | in 1 of 3 rows of lab.t, such as 'n/a'
            String        | ('a'), ('b'), ('c')          | Enum8('a' = 1) | in 2 of 3 rows of lab.t, such as 'b'
            String        | ('a'), ('abc'), ('c')        | FixedString(2) | in 1 of 3 rows of lab.t, such as 'abc'
            Int64         | (1), (123456789012), (2)     | Decimal(5, 2)  | in 1 of 3 rows of lab.t, such as 123456789012
            Float64       | (0.5), (nan), (2)            | Int32          | in 1 of 3 rows of lab.t, such as nan
            Array(String) | (['1']), (['x']), ([])       | Array(Int8)    | Cannot parse string 'x'
            Enum8('a' = 1, 'b' = 2) | ('a'), ('b'), ('a') | Enum8('a' = 1) | in 1 of 3 rows of lab.t, such as 'b'
            """)
    void aConversionThatIsPredictedToFailLeavesTheColumnUnreadable(
            String type, String values, String newType, String finding) {
        String alter = table(type, values, newType);
        assertThat(harm(alter)).contains("fails to convert", finding);
        run(alter + " SETTINGS alter_sync = 0, mutations_sync = 0");
        assertThat(fails("SELECT toString(c) FROM t")).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            UInt32          | (1), (255)                 | UInt8                  | toString(c)
            UInt8           | (1), (255)                 | Nullable(Int64)        | toString(c)
            Int32           | (1), (-5)                  | LowCardinality(String) | c
            Nullable(Int32) | (1), (2)                   | Int32 DEFAULT 0        | toString(c)
            String          | ('1.50'), ('20.00')        | Decimal(9, 2)          | toDecimalString(c, 2)
            String          | ('2026-01-01T10:00:00Z')   | DateTime('UTC')        | formatDateTime(c, '%FT%TZ')
            String          | ('a'), ('b')               | Enum('a', 'b')         | toString(c)
            DateTime        | ('2026-01-01 00:00:00')    | Date                   | toString(toDateTime(c))
            UInt32          | (1700000000)               | DateTime               | toString(toUInt32(c))
            Enum8('a' = 1, 'b' = 2) | ('a')              | Enum8('a' = 1)         | toString(c)
            """)
    void aConversionThatKeepsEveryValueGetsNoFinding(String type, String values, String newType, String asText) {
        String alter = table(type, values, newType);
        assertThat(note(alter)).isEmpty();
        run(alter);
        assertThat(count("t WHERE " + asText + " != was")).isZero();
    }

    @Test
    void aTimeThatBecomesADateLosesItsHours() {
        String alter = table("DateTime", "('2026-01-01 10:00:00'), ('2026-01-02 00:00:00')", "Date");
        assertThat(harm(alter)).contains("1 of 2 rows", "'2026-01-01 10:00:00' becomes '2026-01-01'");
        run(alter);
        assertThat(count("t WHERE toString(toDateTime(c)) != was")).isOne();
    }

    @Test
    void anInsertIsWeighedForItsOrderAndItsValues() {
        run(
                "CREATE TABLE src (id UInt64, buyer String, seller String, n Int64) ENGINE = Memory",
                "INSERT INTO src VALUES (1, 'b', 's', 300), (2, 'b', 's', 5)",
                "CREATE TABLE dst (id UInt32, twice UInt64 MATERIALIZED id * 2, seller String, buyer String, n UInt8) ENGINE = Memory");
        assertThat(
                        note(
                                "INSERT INTO dst (id, buyer, seller) SELECT s.id, s.buyer, upper(seller) FROM src s SETTINGS max_threads = 1"))
                .isEmpty();
        assertThat(note("INSERT INTO dst SELECT id FROM src")).contains("gives 1 column for the 4 to fill");
        assertThat(note("INSERT INTO dst (id, n) SELECT id, buyer FROM src"))
                .contains("2 of 2 inserted values do not fit n UInt8, such as 'b'");
        assertThat(fails("INSERT INTO dst (id, n) SELECT id, buyer FROM src")).isTrue();

        String insert = "INSERT INTO dst SELECT * FROM src";
        assertThat(harm(insert))
                .contains(
                        "buyer goes into seller, seller goes into buyer",
                        "1 of 2 inserted values change in n UInt8: 300 becomes 44");
        assertThat(count("dst")).isZero();
        run(insert);
        assertThat(value("SELECT seller, n FROM dst WHERE id = 1")).isEqualTo("b\t44");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            DateTime | toDateTime64('2020-01-01 10:00:00.5', 3) | toDateTime64('1950-01-01 00:00:00', 3)
            Date     | toDateTime64('2020-01-01 23:00:00', 3)   | toDateTime64('2200-01-01 00:00:00', 3)
            Date     | toDateTime64('2020-01-01 23:00:00', 3)   | toDate32('1965-01-01')
            Float32  | 0.1                                      | 1e300
            """)
    void anInsertedValueThatIsOutOfRangeIsNotTakenForRounded(String type, String rounded, String outside) {
        run("CREATE TABLE t (c " + type + ") ENGINE = Memory");
        assertThat(note("INSERT INTO t SELECT " + rounded + " AS v")).contains("1 of 1 inserted values change");
        String insert = "INSERT INTO t SELECT arrayJoin([" + rounded + ", " + outside + "]) AS v";
        String finding = harm(insert);
        run(insert);
        assertThat(finding).contains("1 of 2 inserted values are out of range for c " + type);
        assertThat(value("SELECT c FROM t LIMIT 1, 1")).matches("1970-01-01.*|2149-06-06|inf");
    }

    /** Returns the ALTER. The column {@code was} keeps each value's text. */
    private static String table(String type, String values, String newType) {
        run(
                "CREATE TABLE t (c " + type
                        + ", was String DEFAULT ifNull(toString(c), 'NULL')) ENGINE = MergeTree ORDER BY tuple()",
                "INSERT INTO t (c) VALUES " + values,
                "ALTER TABLE t MODIFY COLUMN was REMOVE DEFAULT");
        return "ALTER TABLE t MODIFY COLUMN c " + newType;
    }
}
