package io.clickhousex.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.clickhousex.results.ResultQueries.Answer;
import io.clickhousex.results.snapshot.Snapshot;
import io.clickhousex.results.snapshot.SnapshotStore;
import io.clickhousex.testing.TestClickHouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass
@MethodSource("io.clickhousex.results.ResultQueries#onEveryRelease")
class CsvValuesTest {
    @Parameter
    private ResultQueries queries;

    @TempDir
    private Path folder;

    static Stream<Arguments> lines() {
        return Stream.of(
                arguments(
                        "toUInt64('18446744073709551615'), [toInt128('9007199254740993')]",
                        "18446744073709551615,[9007199254740993]"),
                arguments("toDecimal128('98765432109876543210.0123', 4)", "98765432109876543210.0123"),
                arguments("0/0, 1/0, -1/0, NULL, '', '\\\\N'", "nan,inf,-inf,\\N,,\"\\N\""),
                arguments("toFloat32(0.2), toFixedString('US', 2), toIPv6('2001:db8::ff')", "0.2,US,2001:db8::ff"),
                arguments("'x,y', 'p\"q', 'l1\\nl2', (1, 'a')", "\"x,y\",\"p\"\"q\",\"l1\nl2\",\"(1,'a')\""),
                arguments("''", "\"\""),
                arguments("NULL", "\\N"),
                arguments("'#1', ' a ', 'it''s', 'C:\\\\new', 'é表😀'", "#1, a ,it's,C:\\new,é表😀"),
                arguments("'\\0\\a\\b\\t\\v\\f', '\\r'", "\0\7\b\t\13\f,\"\r\""),
                arguments("unhex('EFBFBD')", "\uFFFD"),
                arguments("[NULL, 'a\\tb'], toLowCardinality(toNullable('\\\\N'))", "\"[NULL,'a\\tb']\",\"\\N\""));
    }

    @ParameterizedTest
    @MethodSource("lines")
    void valuesAreWrittenTheSameInlineAndInASnapshot(String values, String line) throws IOException {
        Answer<String> inline = queries.inline("SELECT " + values);
        Answer<Snapshot> snapshot = queries.snapshot(new SnapshotStore(folder), "SELECT " + values);

        assertThat(inline.body()).endsWith("\r\n" + line + "\r\n");
        assertThat(ParsedCsv.rows(inline.body())).hasSize(1);
        assertThat(Files.readString(snapshot.body().path())).isEqualTo(inline.body());
        assertThat(inline.notes()).isEmpty();
        assertThat(snapshot.notes()).isEmpty();
    }

    @Test
    void aTimeKeepsItsNanosecondsAndItsZone() {
        String tokyo = TestClickHouse.withOption(TestClickHouse.shared().dsn(), "session_timezone", "Asia/Tokyo");
        try (ResultQueries queries = new ResultQueries(tokyo)) {
            assertThat(queries.inline(
                                    "SELECT toDateTime64('2026-01-02 03:04:05.123456789', 9, 'UTC') a, toDateTime(0) b")
                            .body())
                    .isEqualTo("a,b\r\n2026-01-02 03:04:05.123456789,1970-01-01 09:00:00\r\n");
        }
    }

    @Test
    void bytesThatAreNotUtf8AreEscapedAndTheirColumnIsNamed() throws IOException {
        String sql =
                "SELECT 'é' AS fine, unhex('FF00C0') AS raw, unhex('61E8A1') AS torn, unhex('EDA080') AS surrogate";
        Answer<String> inline = queries.inline(sql);
        Answer<Snapshot> snapshot = queries.snapshot(new SnapshotStore(folder), sql);

        assertThat(inline.body())
                .isEqualTo("fine,raw,torn,surrogate\r\né,\\xFF\0\\xC0,a\\xE8\\xA1,\\xED\\xA0\\x80\r\n")
                .isEqualTo(Files.readString(snapshot.body().path()));
        assertThat(inline.notes())
                .isEqualTo(snapshot.notes())
                .singleElement()
                .asString()
                .contains("in raw, torn, surrogate;");
    }

    @Test
    void anEmptyResultKeepsItsHeader() {
        assertThat(queries.inline("SELECT 1 AS a WHERE 0"))
                .isEqualTo(new Answer<>("a\r\n", Optional.empty(), List.of(), 0, false));
    }

    @Test
    void columnNamesAreQuotedLikeValues() {
        assertThat(queries.inline("SELECT 1 AS `a,b`, 2 AS `t\\tq\"`, 3 AS `\\\\N`, 'x'")
                        .body())
                .isEqualTo("\"a,b\",\"t\tq\"\"\",\"\\N\",'x'\r\n1,2,3,x\r\n");
    }

    @Test
    void formatSettingsInTheDsnChangeNothing() {
        String dsn = TestClickHouse.shared().dsn();
        for (String name :
                List.of("extremes", "output_format_tsv_crlf_end_of_line", "format_tsv_null_representation")) {
            dsn = TestClickHouse.withOption(dsn, name, "1");
        }
        try (ResultQueries queries = new ResultQueries(dsn)) {
            assertThat(queries.inline("SELECT NULL a, 1 b").body()).isEqualTo("a,b\r\n\\N,1\r\n");
        }
    }
}
