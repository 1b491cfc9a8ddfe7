package io.clickhousex.catalog.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parquet has no type for a duration. Arrow writes a plain integer, and keeps the unit in a schema of its own in the
 * footer: a FlatBuffers message in Base64, which the engine does not show.
 */
final class ArrowDurations {
    private static final int TAIL_BYTES = 256 << 10;
    private static final Pattern SCHEMA =
            Pattern.compile("(?s)ARROW:schema.{1,5}?(/////(?:[A-Za-z0-9+/]{3})(?:[A-Za-z0-9+/=]{4})*+)");
    private static final int DURATION = 18;
    private static final List<String> UNITS = List.of("seconds", "milliseconds", "microseconds", "nanoseconds");

    private final ByteBuffer bytes;

    private ArrowDurations(byte[] message) {
        bytes = ByteBuffer.wrap(message).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** The unit of each duration, by column. The path is one that the engine has matched. */
    static Map<String, String> in(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(Math.max(0, Files.size(file) - TAIL_BYTES));
            Matcher schema = SCHEMA.matcher(new String(in.readNBytes(TAIL_BYTES), ISO_8859_1));
            return schema.find() ? new ArrowDurations(Base64.getDecoder().decode(schema.group(1))).units() : Map.of();
        } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException damaged) {
            return Map.of();
        }
    }

    /** The numbers are the places of fields in Arrow's Message, Schema, Field and Duration tables. */
    private Map<String, String> units() {
        Map<String, String> units = new HashMap<>();
        int fields = target(slot(target(slot(target(8), 2)), 1));
        for (int i = 1; i <= bytes.getInt(fields); i++) {
            int field = target(fields + 4 * i);
            if (bytes.get(slot(field, 2)) == DURATION) {
                int name = target(slot(field, 0));
                int unit = slot(target(slot(field, 3)), 0);
                units.put(
                        new String(bytes.array(), name + 4, bytes.getInt(name), UTF_8),
                        UNITS.get(unit < 0 ? 1 : bytes.getShort(unit)));
            }
        }
        return units;
    }

    private int target(int offset) {
        return offset + bytes.getInt(offset);
    }

    /** Where a table keeps that field, or -1 if it has its default. */
    private int slot(int table, int field) {
        int layout = table - bytes.getInt(table);
        int entry = 4 + 2 * field;
        int offset = entry < bytes.getShort(layout) ? bytes.getShort(layout + entry) : 0;
        return offset == 0 ? -1 : table + offset;
    }
}
