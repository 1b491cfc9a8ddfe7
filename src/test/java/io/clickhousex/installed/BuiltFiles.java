package io.clickhousex.installed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.SystemUtils;

/** What {@code -Pdist} built, and the tools that install it. They work in a temporary folder outside the checkout. */
final class BuiltFiles {
    static final boolean WINDOWS = SystemUtils.IS_OS_WINDOWS;
    static final String CMD = WINDOWS ? ".cmd" : "";

    private static final Path DIST = Path.of("target/dist").toAbsolutePath();
    private static final Path SCRATCH = scratch();

    private BuiltFiles() {}

    /** The only one whose name fits the pattern. */
    static Path named(String pattern) throws IOException {
        try (Stream<Path> files = Files.walk(DIST)) {
            List<Path> found = files.filter(
                            file -> file.getFileName().toString().matches(pattern))
                    .toList();
            assertThat(found).as(pattern).hasSize(1);
            return found.get(0);
        }
    }

    static Path launcherPackage() throws IOException {
        return named("mcp-clickhousex-\\d.*\\.tgz");
    }

    static Path platformPackage() throws IOException {
        return named("mcp-clickhousex-[a-z].*\\.tgz");
    }

    /** Its name has spaces. It is removed when the tests end. */
    static Path newFolder() throws IOException {
        return Files.createTempDirectory(SCRATCH, "my apps ").toRealPath();
    }

    /** Runs a tool with this machine's own variables, and returns its standard output. */
    static String run(Path folder, Object... words) throws IOException {
        Path errors = Files.createTempFile(SCRATCH, "errors", null);
        Process tool = new ProcessBuilder(Stream.of(words).map(Object::toString).toList())
                .directory(folder.toFile())
                .redirectError(errors.toFile())
                .start();
        tool.getOutputStream().close();
        String output = new String(tool.getInputStream().readAllBytes(), UTF_8);
        assertThat(tool.onExit().join().exitValue())
                .as("%s%n%s", List.of(words), new String(Files.readAllBytes(errors), UTF_8))
                .isZero();
        return output;
    }

    /** A PATH with no Java, no npm, and none of the system's usual tools. */
    static String barePath(boolean withNode) throws IOException {
        Path folder = newFolder();
        if (withNode) {
            Path node = Path.of(run(folder, "node", "-p", "process.execPath").strip());
            if (WINDOWS) {
                Files.copy(node, folder.resolve("node.exe"));
            } else {
                Files.createSymbolicLink(folder.resolve("node"), node);
            }
        }
        return folder + (WINDOWS ? ";" + System.getenv("SystemRoot") + "\\System32" : "");
    }

    private static Path scratch() {
        try {
            Path folder = Files.createTempDirectory("mcp-clickhousex-installed-");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> FileUtils.deleteQuietly(folder.toFile())));
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
