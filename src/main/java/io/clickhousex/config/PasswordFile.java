package io.clickhousex.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.config.input.SmallFile;
import io.clickhousex.core.UserException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;

/** A password kept in a file of its own. */
final class PasswordFile {
    private PasswordFile() {}

    /** Drops what editors add, and keeps spaces, which a password may hold. */
    static String read(Path file) {
        try {
            String text = UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(SmallFile.read(file)))
                    .toString();
            return text.replaceFirst("^\\x{FEFF}", "").replaceFirst("(?<![\r\n])[\r\n]++\\z", "");
        } catch (CharacterCodingException e) {
            throw new UserException("The file is not UTF-8 text. Save it as UTF-8.");
        }
    }
}
