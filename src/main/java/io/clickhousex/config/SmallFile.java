package io.clickhousex.config;

import io.clickhousex.core.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads a configuration file whole. Failures leave out the path, which in a wrong field may be a password. */
public final class SmallFile {
    private static final int MAX_BYTES = 1 << 20;

    private SmallFile() {}

    public static byte[] read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new Failure("The file is over 1 MiB. Check the path.");
            }
            return bytes;
        } catch (NoSuchFileException e) {
            throw new Failure("The file does not exist. Check the path.");
        } catch (AccessDeniedException e) {
            throw new Failure("This account may not read the file. Check its permissions.");
        } catch (IOException e) {
            throw new Failure(
                    (Files.isDirectory(file) ? "It is a folder." : "The file cannot be read.") + " Check the path.");
        }
    }
}
