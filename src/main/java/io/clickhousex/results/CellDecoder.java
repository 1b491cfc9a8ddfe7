package io.clickhousex.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.clickhouse.rows.ResultColumn;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Turns a cell's bytes into text, with {@code \xNN} for those that are not UTF-8, and remembers their columns. */
final class CellDecoder {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    private static final char REPLACEMENT = 0xFFFD;
    private static final int MAX_NAMED_COLUMNS = 5;
    private static final int MAX_NAME_CHARS = 60;

    private final List<ResultColumn> columns;
    private final BitSet binaryInRow = new BitSet();
    private final BitSet binary = new BitSet();

    CellDecoder(List<ResultColumn> columns) {
        this.columns = columns;
    }

    int columnCount() {
        return columns.size();
    }

    String decode(int column, byte[] bytes, int from, int to) {
        String text = new String(bytes, from, to - from, UTF_8);
        return text.indexOf(REPLACEMENT) < 0 ? text : escaping(column, ByteBuffer.wrap(bytes, from, to - from));
    }

    /** A row that is not shown earns no note. */
    void endRow(boolean shown) {
        if (binaryInRow.isEmpty()) {
            return;
        }
        if (shown) {
            binary.or(binaryInRow);
        }
        binaryInRow.clear();
    }

    Optional<String> note() {
        if (binary.isEmpty()) {
            return Optional.empty();
        }
        String names = binary.stream()
                .limit(MAX_NAMED_COLUMNS)
                .mapToObj(column -> MiddleTruncation.middle(columns.get(column).name(), MAX_NAME_CHARS))
                .collect(Collectors.joining(", "));
        int unnamed = binary.cardinality() - MAX_NAMED_COLUMNS;
        return Optional.of("Bytes that are not UTF-8 are shown as \\xNN in " + names
                + (unnamed > 0 ? " and " + unnamed + " more" : "") + "; hex() gives them exactly.");
    }

    private String escaping(int column, ByteBuffer bytes) {
        CharsetDecoder strict = UTF_8.newDecoder();
        CharBuffer text = CharBuffer.allocate(bytes.remaining() * "\\xNN".length());
        while (strict.decode(bytes, text, true).isError()) {
            byte bad = bytes.get();
            text.put("\\x").put(HEX.toHighHexDigit(bad)).put(HEX.toLowHexDigit(bad));
            binaryInRow.set(column);
        }
        return text.flip().toString();
    }
}
