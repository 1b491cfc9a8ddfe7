package io.clickhousex.results;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.results.ResultQueries.Answer;
import io.clickhousex.results.snapshot.SnapshotStore;
import io.clickhousex.testing.RunSize;
import io.clickhousex.testing.TestClickHouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded tables of awkward text, some with cells longer than the reader's buffer, through the engine and back. */
class RoundTripPropertyTest {
    private static final List<String> PIECES =
            List.of("a", "N", "n", "\\", "\\N", "é", "表", "😀", " ", "'", "\t", "\0", "\uFFFD", ",", "\"", "\n", "\r");
    private static final int PIECES_WITHOUT_CSV_SYNTAX = PIECES.size() - 4;
    private static final Pattern MARKER = Pattern.compile("…\\[(\\d+) chars cut]…");

    @AutoClose
    private static final ResultQueries QUERIES =
            new ResultQueries(TestClickHouse.shared().dsn());

    private record Text(String unit, int times) {
        static Text random(Random random) {
            int pieces = random.nextBoolean() ? PIECES.size() : PIECES_WITHOUT_CSV_SYNTAX;
            String unit = random.ints(random.nextInt(5), 0, pieces)
                    .mapToObj(PIECES::get)
                    .collect(joining());
            return new Text(unit, random.nextInt(6) > 0 ? 1 : random.nextInt(random.nextBoolean() ? 500 : 60_000));
        }

        String sql() {
            return "repeat(unhex('" + HexFormat.of().formatHex(unit.getBytes(UTF_8)) + "'), " + times + ")";
        }

        String value() {
            return unit.repeat(times);
        }
    }

    static IntStream seeds() {
        return IntStream.range(0, RunSize.count(30, 1_000));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aCsvReaderGetsBackWhatWasSelected(int seed, @TempDir Path folder) throws IOException {
        Random random = new Random(seed * 7919L);
        int columns = 1 + random.nextInt(3);
        List<List<Text>> table = Stream.generate(() -> Stream.generate(() -> Text.random(random))
                        .limit(columns)
                        .toList())
                .limit(1 + random.nextInt(8))
                .toList();
        List<List<String>> expected = table.stream()
                .map(row -> row.stream().map(Text::value).toList())
                .toList();
        String sql = select(table, columns);

        String file = Files.readString(
                QUERIES.snapshot(new SnapshotStore(folder), sql).body().path());
        assertThat(ParsedCsv.rows(file)).isEqualTo(expected);
        assertThat(QUERIES.inline(sql, 100, file.length()).body()).isEqualTo(file);

        int budget = 20 + random.nextInt(random.nextBoolean() ? 600 : 20_000);
        Answer<String> cut = QUERIES.inline(sql, 100, budget);
        List<List<String>> shown = ParsedCsv.rows(cut.body());
        assertThat(cut.body()).hasSizeLessThanOrEqualTo(budget);
        assertThat(shown).hasSize((int) cut.rows());
        assertThat(cut.truncated()).isEqualTo(shown.size() < expected.size());
        assertThat(cut.notes().isEmpty()).isEqualTo(shown.equals(expected));
        for (int row = 0; row < shown.size(); row++) {
            for (int column = 0; column < columns; column++) {
                assertWholeOrHonestlyCut(
                        shown.get(row).get(column), expected.get(row).get(column));
            }
        }
    }

    private static String select(List<List<Text>> table, int columns) {
        return IntStream.range(0, columns)
                .mapToObj(column -> table.stream()
                        .map(row -> row.get(column).sql())
                        .collect(joining(", ", "[", "][number + 1] AS c" + column)))
                .collect(joining(", ", "SELECT ", " FROM numbers(" + table.size() + ")"));
    }

    private static void assertWholeOrHonestlyCut(String shown, String whole) {
        Matcher marker = MARKER.matcher(shown);
        String expected = whole;
        if (marker.find()) {
            int tail = marker.start() + Integer.parseInt(marker.group(1));
            expected = whole.substring(0, marker.start()) + marker.group() + whole.substring(tail);
        }
        assertThat(shown).isEqualTo(expected);
        assertThat(UTF_8.newEncoder().canEncode(shown)).isTrue();
    }
}
