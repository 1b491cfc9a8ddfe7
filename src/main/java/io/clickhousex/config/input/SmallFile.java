package io.clickhousex.config.input;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.core.UserException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads a configuration file whole. Failures leave out the path, which in a wrong field may be a password. */
public final class SmallFile {
    private static final int MAX_BYTES = 1 << 20;

    private SmallFile() {}

    /** UTF-8 or, as Windows PowerShell writes, UTF-16 with a byte order mark. */
    static String text(Path file) {
        return text(read(file));
    }

    /** The same for bytes that are read already. */
    public static String text(byte[] bytes) {
        boolean wide = bytes.length > 1 && (bytes[0] & 0xFE) == 0xFE;
        return decode(bytes, wide ? UTF_16 : UTF_8);
    }

    /** Drops what editors add, and keeps spaces, which a password may hold. */
    public static String password(Path file) {
        return decode(read(file), UTF_8).replaceFirst("(?<![\r\n])[\r\n]++\\z", "");
    }

    private static String decode(byte[] bytes, Charset charset) {
        try {
            return charset.newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString()
                    .replaceFirst("^\\x{FEFF}", "");
        } catch (CharacterCodingException e) {
            throw new UserException("The file is not UTF-8 text. Save it as UTF-8.");
        }
    }

    public static byte[] read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new UserException("The file is over 1 MiB. Check the path.");
            }
            return bytes;
        } catch (NoSuchFileException e) {
            throw new UserException("The file does not exist. Check the path.");
        } catch (AccessDeniedException e) {
            throw new UserException("This account may not read the file. Check its permissions.");
        } catch (IOException e) {
            throw new UserException(
                    (Files.isDirectory(file) ? "It is a folder." : "The file cannot be read.") + " Check the path.");
        }
    }
}
