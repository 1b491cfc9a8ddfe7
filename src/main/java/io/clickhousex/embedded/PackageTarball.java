package io.clickhousex.embedded;

import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.zip.GZIPInputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** A package as {@code npm pack} wrote it. */
record PackageTarball(Path file) {
    private static final int BUFFER_BYTES = 1 << 16;

    /** In npm's integrity notation. */
    String digest() throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return "sha512-" + Base64.getEncoder().encodeToString(DigestUtils.sha512(in));
        }
    }

    /** Only the library is taken, so no name in the archive ever becomes a path. */
    void extractLibrary(Path target) throws IOException {
        try (InputStream in = Files.newInputStream(file);
                var tar = new TarArchiveInputStream(new GZIPInputStream(in, BUFFER_BYTES))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                if (entry.getName().matches("package/libchdb\\.(so|dylib)")) {
                    Files.copy(tar, target);
                    try (FileChannel written = FileChannel.open(target, WRITE)) {
                        written.force(true);
                    }
                    return;
                }
            }
        }
        throw new IOException("the package holds no libchdb");
    }
}
