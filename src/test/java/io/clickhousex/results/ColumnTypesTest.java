package io.clickhousex.results;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.NewerServer;
import io.clickhousex.testing.TestClickHouse;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each type at its bounds, against the text that the engine itself gives for the value. */
@ParameterizedClass
@MethodSource("io.clickhousex.results.ResultQueries#onEveryRelease")
class ColumnTypesTest {
    private static final String AWKWARD = "'a\\'b\\\\n\\t\\n\\r,\"é'";

    @Parameter
    private ResultQueries queries;

    static Stream<String> integers() {
        return IntStream.of(8, 16, 32, 64, 128, 256)
                .boxed()
                .flatMap(bits -> Stream.of(
                        "bitNot(toUInt%d(0))".formatted(bits),
                        "bitShiftLeft(toInt%1$d(1), %1$d - 1)".formatted(bits),
                        "bitNot(bitShiftLeft(toInt%1$d(1), %1$d - 1))".formatted(bits)));
    }

    static Stream<String> decimals() {
        return IntStream.of(9, 18, 38, 76)
                .boxed()
                .flatMap(digits -> Stream.of(
                        "CAST('-%s' AS Decimal(%d, 0))".formatted("9".repeat(digits), digits),
                        "CAST('0.%s1' AS Decimal(%2$d, %2$d))".formatted("0".repeat(digits - 1), digits)));
    }

    static Stream<String> others() {
        return """
                toFloat32('3.4028235e38')
                toFloat32('1e-45')
                1.7976931348623157e308
                5e-324
                -0.0
                true
                toDate(0)
                toDate(65535)
                toDate32('1900-01-01')
                toDate32('2299-12-31')
                toDateTime(4294967295, 'UTC')
                toDateTime64('1900-01-01 00:00:00.001', 3, 'Asia/Kathmandu')
                toDateTime64('2262-04-11 23:47:16.854775807', 9, 'UTC')
                toIntervalNanosecond(-9223372036854775807)
                toIntervalYear(1)
                toUUID('ffffffff-ffff-ffff-ffff-ffffffffffff')
                toIPv4('255.255.255.255')
                toIPv6('::')
                toIPv6('::ffff:1.2.3.4')
                $
                toFixedString($, 12)
                toLowCardinality(toNullable($))
                CAST(-128 AS Enum8($ = -128))
                CAST(32767 AS Enum16('' = 32767))
                CAST([1] AS Array(Enum8($ = 1)))
                []
                [[$, NULL], []]
                tuple()
                (1, ($, [toDate(0)]))
                CAST((1, $) AS Tuple(`a b` UInt8, c String))
                map($, [$], '', [])
                CAST([(1, $)] AS Nested(a UInt8, b String))
                CAST($ AS SimpleAggregateFunction(any, String))
                CAST([$] AS SimpleAggregateFunction(groupArrayArray, Array(String)))
                initializeAggregation('countState', 1)
                CAST((1.5, -2) AS Point)
                CAST([(0, 0), (1, 1)] AS Ring)
                CAST([(0, 0), (1, 1)] AS LineString)
                CAST([[(0, 0), (1, 1)]] AS Polygon)
                CAST([[[(0, 0), (1, 1)]]] AS MultiPolygon)
                """.replace("$", AWKWARD).lines();
    }

    static Stream<String> newer() {
        return """
                toBFloat16('3.38e38')
                CAST('-999:59:59' AS Time)
                CAST('999:59:59.999999999' AS Time64(9))
                CAST([[(0, 0), (1, 1)]] AS MultiLineString)
                CAST(CAST((1, 2) AS Point) AS Geometry)
                CAST([1, 2] AS QBit(Float32, 2))
                CAST($ AS Variant(String, Array(String)))
                CAST([$] AS Variant(String, Array(String)))
                CAST($ AS Dynamic)
                CAST('' AS Dynamic)
                CAST(map($, 1) AS Dynamic)
                CAST(toJSONString(map('k', $)) AS JSON)
                CAST(CAST(toJSONString(map('k', $)) AS JSON) AS Dynamic)
                [CAST(toJSONString(map('k', $)) AS JSON)]
                (1, CAST(toJSONString(map('k', $)) AS JSON))
                """.replace("$", AWKWARD).lines();
    }

    @ParameterizedTest
    @MethodSource({"integers", "decimals", "others"})
    void valuesKeepTheEnginesText(String value) {
        String hex = TestClickHouse.shared()
                .query("SELECT hex(toString(" + value + "))")
                .strip();
        String expected = new String(HexFormat.of().parseHex(hex), UTF_8);

        assertThat(ParsedCsv.rows(queries.inline("SELECT " + value + " AS v").body()))
                .containsExactly(List.of(expected));
    }

    @NewerServer
    @ParameterizedTest
    @MethodSource("newer")
    void newerTypesKeepTheEnginesText(String value) {
        valuesKeepTheEnginesText(value);
    }

    @NewerServer
    @ParameterizedTest
    @ValueSource(
            strings = {
                "Nullable(Nothing)",
                "LowCardinality(Nullable(String))",
                "Variant(String, UInt8)",
                "Dynamic",
                "Nullable(JSON)"
            })
    void everyKindOfNullIsTheSame(String type) {
        assertThat(queries.inline("SELECT CAST(NULL AS " + type + ") AS v").body())
                .isEqualTo("v\r\n\\N\r\n");
    }
}
