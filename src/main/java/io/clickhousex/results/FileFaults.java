package io.clickhousex.results;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/** The cause of a file system fault in words. Java gives the commonest ones only as a class and a path. */
public final class FileFaults {
    private FileFaults() {}

    public static String cause(IOException fault) {
        if (fault instanceof AccessDeniedException) {
            return "Permission denied";
        }
        if (fault instanceof FileAlreadyExistsException) {
            return "A file is in the way";
        }
        if (fault instanceof NoSuchFileException) {
            return "It was removed meanwhile";
        }
        String reason = fault instanceof FileSystemException named ? named.getReason() : fault.getMessage();
        return Objects.requireNonNullElse(reason, fault.getClass().getSimpleName());
    }
}
