package io.clickhousex.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.config.input.Environment;
import io.clickhousex.core.UserException;
import io.clickhousex.testing.Embedded;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A script stands in for npm and the network behind it. */
@Embedded
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EngineLibraryTest {
    private static final String CONTENT = "the library";
    private static final ChdbPackage UNPINNED = new ChdbPackage("test", Optional.empty());
    private static final String NPM = """
            #!/bin/sh
            echo "$1" >> "$HOME/calls"
            while [ -e "$HOME/stalled" ]; do sleep 0.05; done
            if [ -e "$HOME/offline" ]; then echo "npm error code ENOTFOUND" >&2; exit 1; fi
            case "$1" in
              pack) cp "$HOME/package.tgz" . ;;
              view) cat "$HOME/integrity" ;;
            esac
            """;

    private final List<String> progress = new ArrayList<>();
    private Path home;
    private Environment env;
    private ChdbPackage pinned;

    static final class Fetcher {
        private Fetcher() {}

        public static void main(String[] args) throws IOException {
            System.out.println(
                    Files.readString(EngineLibrary.cached(UNPINNED, Environment.ofProcess(), System.out::println)));
        }
    }

    @BeforeEach
    void publishAPackage(@TempDir Path folder) throws Exception {
        home = Files.createDirectory(folder.resolve("my home"));
        Files.setPosixFilePermissions(
                Files.writeString(home.resolve("npm"), NPM), PosixFilePermissions.fromString("rwx------"));
        env = new Environment(Map.of("HOME", home.toString(), "PATH", home + ":" + System.getenv("PATH")));
        Path tarball = home.resolve("package.tgz");
        try (var tar = new TarArchiveOutputStream(new GZIPOutputStream(Files.newOutputStream(tarball)))) {
            add(tar, "package/package.json", "{}");
            add(tar, "package/libchdb.so", CONTENT);
        }
        byte[] hash = MessageDigest.getInstance("SHA-512").digest(Files.readAllBytes(tarball));
        String digest = "sha512-" + Base64.getEncoder().encodeToString(hash);
        Files.writeString(home.resolve("integrity"), digest + "\n");
        pinned = new ChdbPackage("test", Optional.of(digest));
    }

    @Test
    void fetchesOnceAndShowsProgress() {
        assertThat(fetch(pinned)).hasContent(CONTENT).startsWith(env.cacheDir());
        assertThat(fetch(pinned).resolveSibling("download")).doesNotExist();
        assertThat(home.resolve("calls")).hasContent("pack");
        assertThat(progress).map(line -> line.split(" ", 2)[0]).containsExactly("Downloading", "Digest", "Stored");
    }

    @Test
    void refusesWhatDiffersFromThePinWhateverTheRegistrySays() {
        assertFetchFails(new ChdbPackage("test", Optional.of("sha512-other")), "wrong digest");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sha512-other", ""})
    void withoutAPinRefusesWhatDiffersFromTheRegistrysDigest(String published) throws IOException {
        Files.writeString(home.resolve("integrity"), published);
        assertFetchFails(UNPINNED, "wrong digest");
    }

    @Test
    void givesNpmsReasonAndWorksOnTheNextTry() throws IOException {
        Path offline = Files.createFile(home.resolve("offline"));
        assertFetchFails(pinned, "ENOTFOUND");
        Files.delete(offline);
        assertThat(fetch(pinned)).hasContent(CONTENT);
    }

    @Test
    void clearsWhatAKilledDownloadLeft() throws IOException {
        Path staging =
                env.cacheDir().resolve("engine").resolve(pinned.folderName()).resolve("download");
        Files.writeString(Files.createDirectories(staging).resolve("libchdb.so"), "the lib");
        assertThat(fetch(pinned)).hasContent(CONTENT);
    }

    @Test
    void pointsToTheFullFormWhenNpmIsMissing() {
        env = new Environment(
                Map.of("HOME", home.toString(), "PATH", home.resolve("bin").toString()));
        assertFetchFails(pinned, "npm, which is not on the PATH. Install Node.js, or use this server's -full archive");
    }

    @Test
    void saysThatTheCacheCannotBeWritten() throws IOException {
        Files.createFile(home.resolve(".cache"));
        assertThatThrownBy(() -> fetch(pinned))
                .isInstanceOf(UserException.class)
                .hasMessageContaining("is writable");
    }

    @Test
    void twoProcessesShareOneDownload() throws IOException {
        Path stalled = Files.createFile(home.resolve("stalled"));
        try (ChildJvm first = ChildJvm.start(Fetcher.class, List.of(), env.variables())) {
            assertThat(first.nextLine()).startsWith("Downloading");
            try (ChildJvm second = ChildJvm.start(Fetcher.class, List.of(), env.variables())) {
                assertThat(second.nextLine()).startsWith("Waiting for another process");
                assertThat(first.nextLine()).startsWith("Still downloading");
                Files.delete(stalled);
                assertThat(first.output().lines()).endsWith(CONTENT);
                assertThat(second.output().lines()).containsExactly(CONTENT);
            }
        }
        assertThat(home.resolve("calls")).hasContent("pack\nview");
    }

    @Test
    void takesTheNamedFileWithoutFetching() {
        assertThat(locate("~/package.tgz")).isEqualTo(home.resolve("package.tgz"));
        assertThat(env.cacheDir()).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"~", "~/absent.so"})
    void refusesANamedPathThatIsNoFile(String typed) {
        assertThatThrownBy(() -> locate(typed))
                .isInstanceOf(UserException.class)
                .hasMessageContainingAll("CHDB_LIBRARY_PATH names " + home, "not a file");
    }

    @ParameterizedTest
    @CsvSource({
        "Linux, amd64, linux-x64-gnu, true",
        "Linux, aarch64, linux-arm64-gnu, false",
        "Mac OS X, x86_64, darwin-x64, false",
        "Mac OS X, aarch64, darwin-arm64, false"
    })
    void knowsEachPlatformsPackage(String os, String arch, String platform, boolean hasPin) {
        ChdbPackage chdb = ChdbPackage.forPlatform(os, arch);
        assertThat(chdb.spec()).isEqualTo("@chdb/lib-" + platform + "@" + ChdbPackage.VERSION);
        assertThat(chdb.pinnedDigest().isPresent()).isEqualTo(hasPin);
    }

    @ParameterizedTest
    @CsvSource({"Windows 11, amd64, under WSL", "Linux, riscv64, x64 or ARM64"})
    void saysWhatToDoOnAnotherPlatform(String os, String arch, String mend) {
        assertThatThrownBy(() -> ChdbPackage.forPlatform(os, arch))
                .isInstanceOf(UserException.class)
                .hasMessageContainingAll(os, arch, mend);
    }

    private Path fetch(ChdbPackage chdb) {
        return EngineLibrary.cached(chdb, env, progress::add);
    }

    private Path locate(String typed) {
        return EngineLibrary.locate(
                new Environment(Map.of("HOME", home.toString(), "CHDB_LIBRARY_PATH", typed)), progress::add);
    }

    private void assertFetchFails(ChdbPackage chdb, String cause) {
        assertThatThrownBy(() -> fetch(chdb)).isInstanceOf(UserException.class).hasMessageContaining(cause);
        assertThat(env.cacheDir()
                        .resolve("engine")
                        .resolve(chdb.folderName())
                        .toFile()
                        .list())
                .containsExactly("lock");
    }

    private static void add(TarArchiveOutputStream tar, String name, String content) throws IOException {
        TarArchiveEntry entry = new TarArchiveEntry(name);
        entry.setSize(content.length());
        tar.putArchiveEntry(entry);
        tar.write(content.getBytes(UTF_8));
        tar.closeArchiveEntry();
    }
}
