package io.clickhousex.embedded;

import static java.nio.file.StandardOpenOption.WRITE;

import io.clickhousex.core.UserException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/**
 * The npm package in which the chDB project ships the engine for one platform.
 *
 * @param pinnedDigest the tarball's digest in npm's integrity notation; without one, the registry's own is used
 */
record ChdbPackage(String platform, Optional<String> pinnedDigest) {
    private static final int BUFFER_BYTES = 1 << 16;
    static final String VERSION = "26.7.3-stable.1";

    /** By platform. The release workflow stops until every platform is here, and prints what is missing. */
    private static final Map<String, String> DIGESTS = Map.of(
            "linux-x64-gnu",
            "sha512-XP97mMqnc5tZpKQywR8N7cLTsHNiTmHr30pC5mzo3jWmukjKn2IBa60c2B/gWUNcuFjOMjWoorQICCqBVj5wpw==");

    /** Takes the values of {@code os.name} and {@code os.arch}. */
    static ChdbPackage forPlatform(String os, String arch) {
        String platform = switch ((os + "/" + arch).toLowerCase(Locale.ROOT)) {
            case "linux/amd64", "linux/x86_64" -> "linux-x64-gnu";
            case "linux/aarch64" -> "linux-arm64-gnu";
            case "mac os x/x86_64", "mac os x/amd64" -> "darwin-x64";
            case "mac os x/aarch64" -> "darwin-arm64";
            default ->
                throw new UserException("The embedded engine has no build for " + os + " on " + arch + ". "
                        + (os.startsWith("Windows") ? "Run it under WSL" : "Run it on Linux or macOS (x64 or ARM64)")
                        + ", or connect to a ClickHouse server.");
        };
        return new ChdbPackage(platform, Optional.ofNullable(DIGESTS.get(platform)));
    }

    String spec() {
        return "@chdb/lib-" + platform + "@" + VERSION;
    }

    String folderName() {
        return VERSION + "-" + platform;
    }

    /** Of the package as {@code npm pack} wrote it, in npm's integrity notation. */
    static String digest(Path tarball) throws IOException {
        try (InputStream in = Files.newInputStream(tarball)) {
            return "sha512-" + Base64.getEncoder().encodeToString(DigestUtils.sha512(in));
        }
    }

    /** Only the library is taken, so no name in the archive ever becomes a path. */
    static void extractLibrary(Path tarball, Path target) throws IOException {
        try (InputStream in = Files.newInputStream(tarball);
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
