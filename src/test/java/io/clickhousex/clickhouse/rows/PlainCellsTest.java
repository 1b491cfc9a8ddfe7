package io.clickhousex.clickhouse.rows;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.core.UserException;
import io.clickhousex.results.CsvFile;
import io.clickhousex.results.InlineCsv;
import io.clickhousex.results.TsvFile;
import io.clickhousex.testing.RunSize;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bytes that arrive one at a time never make a run, so they show what cell-by-cell reading gives. */
class PlainCellsTest {
    /** As bytes: an é, and one that is not UTF-8. */
    private static final List<String> AWKWARD =
            List.of("", "\\N", "\\\\N", "a,b", "say \"x\"", "Ã©", "ÿ", "a\\tb\\n", "it\\'s", "\u0001");

    @TempDir
    Path folder;

    @Test
    void everyByteIsClassifiedCorrectlyAtEveryPosition() {
        PlainCells run = new PlainCells(1);
        for (int value = 0; value < 256; value++) {
            boolean isPlain = value >= ' ' && value < 0x80 && ",\"\\".indexOf(value) < 0;
            for (int place = 1; place < 17; place++) {
                byte[] line = ("x".repeat(17) + "\n" + "x".repeat(8)).getBytes(ISO_8859_1);
                line[place] = (byte) value;
                int end = run.findAt(line, 0, line.length, 0, 1) ? run.end(0) : -1;
                assertThat(end).as("%d at %d", value, place).isEqualTo(isPlain ? 17 : value == '\n' ? place : -1);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"1\t2\t3\n", "1\n", "\n", "1\t2\r\n"})
    void aRowOfAnotherShapeAmongPlainOnesIsMalformed(String row) {
        String body = "a\tb\nUInt8\tUInt8\n" + "1\t2\n".repeat(9) + row + "1\t2\n".repeat(9);
        assertThatThrownBy(() -> read(body, Integer.MAX_VALUE, Long.MAX_VALUE, new TextResult()))
                .isInstanceOf(TsvReader.Malformed.class);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7, 1_100})
    void theFastPathGivesTheSameResultAtAnyLimit(int columns) throws IOException {
        Random random = new Random(columns);
        for (int round = 0; round < RunSize.count(8, 300); round++) {
            String body = body(random, columns, 1 + random.nextInt(round % 10 == 0 ? 20_000 : 4_000) / columns);
            long maxRows = random.nextInt(3) == 0 ? 1 + random.nextInt(1_500 / columns + 1) : Long.MAX_VALUE;
            int room = 4 * columns + random.nextInt(body.length() * 3 / 2);
            int packet = random.nextBoolean() ? Integer.MAX_VALUE : 9 + random.nextInt(500);
            assertThat(results(body, packet, maxRows, room))
                    .as("round %d", round)
                    .isEqualTo(results(body, 1, maxRows, room));
        }
    }

    private static String body(Random random, int columns, int rows) {
        int oneAwkwardIn = List.of(2, 30, 5_000).get(random.nextInt(3));
        StringBuilder body = new StringBuilder("c\t".repeat(columns - 1) + "c\n");
        body.append("String\t".repeat(columns - 1)).append("String\n");
        for (int row = 0; row < rows; row++) {
            body.append(Stream.generate(() -> random.nextInt(oneAwkwardIn) == 0
                            ? AWKWARD.get(random.nextInt(AWKWARD.size()))
                            : "0 !#-+[]~abcdefghijklmnopqrstuvwxyz"
                                    .substring(random.nextInt(9), 9 + random.nextInt(26)))
                    .limit(columns)
                    .collect(joining("\t", "", "\n")));
        }
        return body.toString();
    }

    private List<Object> results(String body, int packet, long maxRows, int room) throws IOException {
        Path csvPath = folder.resolve("rows.csv");
        Path tsvPath = folder.resolve("rows.tsv");
        try (FileChannel csvFile = FileChannel.open(csvPath, CREATE, TRUNCATE_EXISTING, READ, WRITE);
                FileChannel tsvFile = FileChannel.open(tsvPath, CREATE, TRUNCATE_EXISTING, READ, WRITE)) {
            CsvFile csv = new CsvFile(csvFile, room, fault -> new UserException(fault.toString()));
            TsvFile tsv = new TsvFile(tsvFile, room, fault -> new UserException(fault.toString()));
            InlineCsv inline = new InlineCsv(room);
            return List.of(
                    read(body, packet, maxRows, csv),
                    read(body, packet, maxRows, tsv),
                    read(body, packet, maxRows, inline),
                    csv.complete(),
                    tsv.complete(),
                    inline.finish(),
                    Files.readString(csvPath),
                    Files.readString(tsvPath, ISO_8859_1));
        }
    }

    /** Reads on past a refusal, which fails unless the reader stopped at a row's end. */
    private static TsvReader.Progress read(String body, int packet, long maxRows, RowSink sink) throws IOException {
        TsvReader reader = new TsvReader(new ByteArrayInputStream(body.getBytes(ISO_8859_1)) {
            @Override
            public synchronized int read(byte[] bytes, int from, int length) {
                return super.read(bytes, from, Math.min(length, packet));
            }
        });
        sink.columns(reader.readHeader());
        TsvReader.Progress total = new TsvReader.Progress(0, false);
        while (!total.refused() && total.kept() < maxRows && reader.hasLine()) {
            TsvReader.Progress step = reader.readRows(sink, maxRows - total.kept());
            total = new TsvReader.Progress(total.kept() + step.kept(), step.refused());
        }
        while (reader.hasLine()) {
            reader.readRows(DiscardingSink.ROWS, Long.MAX_VALUE);
        }
        return total;
    }
}
