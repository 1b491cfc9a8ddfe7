package io.clickhousex.results.export;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/**
 * The proof that a file is an export of ours, as we left it.
 *
 * @param file its name in the export folder
 * @param keepDays the profile's setting when it was written
 * @param modified in milliseconds since 1970
 * @param inode 0 where the system has none
 */
record ExportReceipt(String file, String profile, long keepDays, long modified, long bytes, long inode, long checksum) {
    static ExportReceipt of(String file, String profile, long keepDays, Path written) throws IOException {
        BasicFileAttributes attributes = attributes(written);
        return new ExportReceipt(
                file,
                profile,
                keepDays,
                attributes.lastModifiedTime().toMillis(),
                attributes.size(),
                inode(written),
                checksum(written));
    }

    /** The content is read too, since a system reuses inodes and some programs keep a file's time. */
    boolean matches(Path path) throws IOException {
        return looksUntouched(path) && checksum(path) == checksum && looksUntouched(path);
    }

    private boolean looksUntouched(Path path) throws IOException {
        BasicFileAttributes now = attributes(path);
        return now.isRegularFile()
                && now.size() == bytes
                && now.lastModifiedTime().toMillis() <= modified
                && inode(path) == inode;
    }

    private static BasicFileAttributes attributes(Path path) throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
    }

    private static long inode(Path path) throws IOException {
        return path.getFileSystem().supportedFileAttributeViews().contains("unix")
                ? (long) Files.getAttribute(path, "unix:ino", NOFOLLOW_LINKS)
                : 0;
    }

    private static long checksum(Path path) throws IOException {
        CRC32C sum = new CRC32C();
        try (InputStream in = new CheckedInputStream(Files.newInputStream(path, NOFOLLOW_LINKS), sum)) {
            in.transferTo(OutputStream.nullOutputStream());
        }
        return sum.getValue();
    }
}
