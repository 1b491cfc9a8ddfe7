package io.clickhousex.sql.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.config.input.Environment;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Excel starts a UTF-8 file with a byte order mark, which the engine passes only if the format promises a header. */
final class ByteOrderMark {
    private static final int HEAD_BYTES = 64 << 10;
    private static final char MARK = 0xFEFF;
    private static final Pattern NUMBER_CELL = Pattern.compile("(^|[,\t])[\" ]?-?\\d");

    private ByteOrderMark() {}

    /** The format to name for a marked file whose header is plain: a row without numbers above one with some. */
    static Optional<String> format(Path start, String path) {
        String extension = path.substring(path.lastIndexOf('.') + 1).toUpperCase(Locale.ROOT);
        if (!List.of("CSV", "TSV").contains(extension) || path.indexOf('\0') >= 0) {
            return Optional.empty();
        }
        List<String> lines = head(start.resolve(Environment.literalPath(path)))
                .lines()
                .limit(2)
                .toList();
        boolean marked = lines.size() == 2
                && lines.get(0).indexOf(MARK) == 0
                && !NUMBER_CELL.matcher(lines.get(0).substring(1)).find()
                && NUMBER_CELL.matcher(lines.get(1)).find();
        return marked ? Optional.of(extension + "WithNames") : Optional.empty();
    }

    /** What cannot be read is left for the engine to report. */
    private static String head(Path file) {
        try (InputStream in = Files.isRegularFile(file) ? Files.newInputStream(file) : InputStream.nullInputStream()) {
            return new String(in.readNBytes(HEAD_BYTES), UTF_8);
        } catch (IOException unreadable) {
            return "";
        }
    }
}
