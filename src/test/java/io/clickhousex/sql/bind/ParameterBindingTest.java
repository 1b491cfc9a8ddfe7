package io.clickhousex.sql.bind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.Guard;
import io.clickhousex.sql.StatementSender;
import io.clickhousex.testing.NewerServer;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParameterBindingTest {
    private static Map<String, Object> parameter(String json) throws IOException {
        ObjectMapper mapper = new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
        return Collections.singletonMap("a", mapper.readValue(json, Object.class));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            UInt64                    | 18446744073709551615              | 18446744073709551615
            Int128                    | "-9007199254740993"               | -9007199254740993
            Int8                      | -128                              | -128
            UInt16                    | 1.0e3                             | 1000
            UInt8                     | true                              | 1
            Bool                      | false                             | false
            Float64                   | 1.7976931348623157e308            | 1.7976931348623157e308
            Float32                   | 0.2                               | 0.2
            Float64                   | "-Infinity"                       | -inf
            Decimal(38, 4)            | 98765432109876543210.0123         | 98765432109876543210.0123
            Decimal64(9)              | 1e-9                              | 0.000000001
            String                    | 12.50                             | 12.50
            Nullable(String)          | null                              | \\N
            LowCardinality(Nullable(String)) | "NULL"                     | NULL
            FixedString(2)            | "US"                              | US
            Enum8('a' = 1, '}' = 2)   | "}"                               | }
            UUID                      | "61f0c404-5cb3-11e7-907b-a6006ad3dba0" | 61f0c404-5cb3-11e7-907b-a6006ad3dba0
            IPv6                      | "2001:db8::ff"                    | 2001:db8::ff
            Date                      | "2149-06-06"                      | 2149-06-06
            Date32                    | "1900-01-01T00:00:00"             | 1900-01-01
            DateTime('UTC')           | 5                                 | 1970-01-01 00:00:05
            DateTime('UTC')           | "2026-01-02"                      | 2026-01-02 00:00:00
            DateTime('Asia/Tokyo')    | "2026-01-02T03:04"                | 2026-01-02 03:04:00
            DateTime('Asia/Tokyo')    | "2026-01-02T03:04:05.000Z"        | 2026-01-02 12:04:05
            DateTime64(9, 'UTC')      | "2026-01-02 03:04:05.123456789"   | 2026-01-02 03:04:05.123456789
            DateTime64(3, 'UTC')      | "1960-01-02T03:04:05.25+01:00"    | 1960-01-02 02:04:05.250
            DateTime64(3, 'UTC')      | 1767323045                        | 2026-01-02 03:04:05.000
            Array(Nullable(Int8))     | [1, null, "-2"]                   | [1,NULL,-2]
            Array(Array(Date))        | [["2026-01-02"], []]              | [['2026-01-02'],[]]
            Map(UInt8, Array(String)) | {"1": ["a"]}                      | {1:['a']}
            Tuple(Int8, String)       | [1, "a"]                          | (1,'a')
            Tuple(x Int8, y String)   | {"y": "a", "x": 1}                | (1,'a')
            Nested(x UInt8)           | [{"x": 7}]                        | [(7)]
            IntervalDay               | 3                                 | 3
            Float64                   | 0.10000000000000001               | 0.1
            Array(Float32)            | [0.0386455426, -0.012345678901234] | [0.038645543,-0.012345679]
            Float32                   | 16777217                          | 16777216
            Float32                   | -1e-50                            | -0
            Float64                   | 0.12345678901234567890123         | 0.12345678901234568
            Float64                   | 1e-999                            | 0
            Ring                      | [[1, 2.5]]                        | [(1,2.5)]
            """)
    void bindsATypedValue(String type, String json, String expected) throws IOException {
        assertThat(StatementSender.read("SELECT {a:" + type + "}", parameter(json)))
                .isEqualTo(expected);
    }

    @NewerServer
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            JSON        | {"k":{"n":1}} | {"k":{"n":1}}
            Time        | "12:34:56"    | 12:34:56
            Time64(2)   | "-100:00:00.25" | -100:00:00.25
            BFloat16    | 258           | 258
            BFloat16    | 259           | 260
            BFloat16    | 257           | 256
            BFloat16    | 259.5         | 260
            QBit(Float32, 1) | [1.5]    | [1.5]
            Dynamic     | 7             | 7
            """)
    void bindsANewerType(String type, String json, String expected) throws IOException {
        bindsATypedValue(type, json, expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            UInt8               | 256
            UInt64              | -1
            BIGINT              | 9223372036854775808
            Int32               | 1.5
            Int32               | ""
            Int32               | 1e999999999
            Int32               | null
            String              | null
            String              | ["a"]
            String              | "\\ud800"
            Bool                | 2
            Float32             | 1e39
            Float64             | -1e309
            Array(Float32)      | [0.5, 3.5e38]
            BFloat16            | 3.4e38
            IntervalDay         | 18446744073709551617
            Nested(x UInt8)     | [[257]]
            Time                | "12:30"
            Time                | "12:61:00"
            Time64(1)           | "12:00:00.55"
            Decimal(5, 2)       | 1.234
            Decimal(5, 2)       | 1000
            Date                | "2026-02-30"
            Date                | "1969-12-31"
            Date                | "2026-01-02 03:04:05"
            Date                | "01/02/2026"
            DateTime            | 1767323045000
            DateTime            | "2026-01-02 03:04:05.5"
            DateTime('Asia/Tokyo') | "1970-01-01 00:00:00"
            DateTime('Europe/Berlin') | "2026-03-29 02:30:00"
            DateTime64(9)       | "2299-01-01"
            DateTime64(3)       | -0.5
            UUID                | "61f0c404-5cb3-11e7-907b-a6006ad3dbaz"
            Array(UInt8)        | [1, 300]
            Array(UInt8)        | "[300]"
            Map(UInt8, String)  | {"300": "a"}
            Tuple(Int8, Int8)   | [1]
            Identifier          | ""
            """)
    void refusesAValueThatDoesNotFit(String type, String json) {
        assertThatThrownBy(() -> Guard.internal("SELECT {a:" + type + "}", parameter(json)))
                .isInstanceOf(UserException.class)
                .hasMessageStartingWith("Parameter a holds");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            1-%(a)s                  | -5                         | 6
            %(a)s                    | null                       | \\N
            %(a)s                    | true                       | true
            %(a)s                    | 0.1                        | 0.1
            %(a)s                    | 1e300                      | 1e300
            %(a)s                    | -9223372036854775809       | -9223372036854775809
            %(a)s                    | 18446744073709551616       | 18446744073709551616
            %(a)s                    | 98765432109876543210.0123  | 98765432109876543210.0123
            2 IN %(a)s               | [1, 2]                     | 1
            %(a)s['k']               | {"k": [1]}                 | [1]
            7%%(a)s                  | 4                          | 3
            concat('%(b)s{b:Int8}', %(a)s) /* %(b)s */ | "%(b)s"  | %(b)s{b:Int8}%(b)s
            concat(toString(1 AS $t$), %(a)s) | "$t$"             | 1$t$
            """)
    void bindsALiteral(String expression, String json, String expected) throws IOException {
        assertThat(StatementSender.read("SELECT " + expression, parameter(json)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT %(b)s", "SELECT {b:Int8}", "SELECT {b:Nullable(Int8)}"})
    void namesAMissingParameter(String sql) {
        assertThatThrownBy(() -> Guard.internal(sql, Map.of("a", 1)))
                .hasMessageStartingWith("Parameter b has no value");
        assertThatThrownBy(() -> Guard.write(sql, Map.of("a", 1))).hasMessageStartingWith("Parameter b has no value");
    }

    @Test
    void anEmbeddingArrivesAsItsNearestFloats() {
        List<BigDecimal> embedding = new Random(1)
                .doubles(3072, -0.1, 0.1)
                .mapToObj(BigDecimal::valueOf)
                .toList();
        String bits = StatementSender.read(
                "SELECT reinterpretAsInt32(arrayJoin({v:Array(Float32)}))", Map.of("v", embedding));
        assertThat(bits.lines().map(line -> Float.intBitsToFloat(Integer.parseInt(line))))
                .containsExactlyElementsOf(
                        embedding.stream().map(BigDecimal::floatValue).toList());
    }

    @Test
    void bindsAListOfNames() {
        assertThat(StatementSender.run(Guard.internal(
                        "SELECT name FROM system.settings WHERE name IN {names:Array(String)}",
                        Map.of("names", List.of("readonly", "it's")))))
                .isEqualTo("readonly");
    }

    @Test
    void sendsOnlyTheParametersInUse() {
        assertThat(Guard.internal("SELECT { a : Int8 }, %(b)s, '{c:Int8}'", Map.of("a", 1, "b", 2, "c", 3))
                        .parameters())
                .isEqualTo(Map.of("a", "1"));
    }

    @Test
    void refusesOneValueForTypesThatReadItDifferently() {
        assertThatThrownBy(() -> Guard.internal("SELECT {a:String}, {a:Identifier}", Map.of("a", "x\\y")))
                .hasMessageContaining("read it differently");
    }
}
