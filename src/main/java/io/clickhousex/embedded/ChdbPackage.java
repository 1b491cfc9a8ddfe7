package io.clickhousex.embedded;

import io.clickhousex.core.UserException;
import java.util.Locale;
import java.util.Optional;

/**
 * The npm package in which the chDB project ships the engine for one platform.
 *
 * @param pinnedDigest the tarball's digest in npm's integrity notation; without one, the registry's own is used
 */
record ChdbPackage(String platform, Optional<String> pinnedDigest) {
    static final String VERSION = "26.7.3-stable.1";

    private static final String LINUX_X64_DIGEST =
            "sha512-XP97mMqnc5tZpKQywR8N7cLTsHNiTmHr30pC5mzo3jWmukjKn2IBa60c2B/gWUNcuFjOMjWoorQICCqBVj5wpw==";

    /** Takes the values of {@code os.name} and {@code os.arch}. */
    static ChdbPackage forPlatform(String os, String arch) {
        return switch ((os + "/" + arch).toLowerCase(Locale.ROOT)) {
            case "linux/amd64", "linux/x86_64" -> new ChdbPackage("linux-x64-gnu", Optional.of(LINUX_X64_DIGEST));
            case "linux/aarch64" -> new ChdbPackage("linux-arm64-gnu", Optional.empty());
            case "mac os x/x86_64", "mac os x/amd64" -> new ChdbPackage("darwin-x64", Optional.empty());
            case "mac os x/aarch64" -> new ChdbPackage("darwin-arm64", Optional.empty());
            default ->
                throw new UserException("The embedded engine has no build for " + os + " on " + arch + ". "
                        + (os.startsWith("Windows") ? "Run it under WSL" : "Run it on Linux or macOS (x64 or ARM64)")
                        + ", or connect to a ClickHouse server.");
        };
    }

    String spec() {
        return "@chdb/lib-" + platform + "@" + VERSION;
    }

    String folderName() {
        return VERSION + "-" + platform;
    }
}
