package io.clickhousex.clickhouse.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** Jazzer's target: any bytes are rows or malformed, however they are cut into packets, and escaped text survives. */
public final class RowFuzz {
    private RowFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        int packet = 1 + input.length % 7;
        assertThat(read(input, packet)).isEqualTo(read(input, Integer.MAX_VALUE));

        // Now and then the text lies across the border between two parts of a long cell.
        int padding = input.length % 16 == 15 ? TsvReader.PART_BYTES - input.length / 2 : 0;
        String text = "x".repeat(Math.max(padding, 0)) + new String(input, UTF_8);
        String field = text.replace("\\", "\\\\")
                .replace("'", "\\'")
                .replace("\t", "\\t")
                .replace("\n", "\\n")
                .replace("\r", "\\r")
                .replace("\0", "\\0");
        String array = "['" + field + "']";
        String body = "a\tb\tc\nString\tArray(String)\tDynamic\n" + field + "\t" + array + "\t" + field + "\n";
        assertThat(read(body.getBytes(UTF_8), padding > 0 ? packet << 10 : packet))
                .contains(List.of(List.of(text, array, text)));
    }

    private static Optional<List<List<String>>> read(byte[] body, int packet) throws IOException {
        InputStream in = new ByteArrayInputStream(body) {
            @Override
            public synchronized int read(byte[] bytes, int from, int length) {
                return super.read(bytes, from, Math.min(length, packet));
            }
        };
        TsvReader reader = new TsvReader(in);
        TextResult table = new TextResult();
        try {
            int width = reader.readHeader().size();
            while (reader.hasLine()) {
                if (reader.atEmptyLine()
                        && reader.peekPastEmptyLine(TsvReader.PART_BYTES) == TsvReader.Ahead.ONE_LINE) {
                    reader.skipEmptyLine();
                }
                reader.readRows(table, Long.MAX_VALUE);
            }
            assertThat(table.rows()).allMatch(row -> row.size() == width);
            return Optional.of(table.rows());
        } catch (TsvReader.Malformed malformed) {
            return Optional.empty();
        }
    }
}
