package io.clickhousex.context.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.config.input.SmallFile;
import io.clickhousex.core.UserException;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.Uncheck;

/** One folder of context. Each kind of file is read when it is first needed, so a large manifest delays nothing else. */
public final class ContextFolder {
    public static final String QUERIES = "queries";
    private static final int MAX_FILES = 5_000;
    private static final int MAX_TEXT_MIB = 16;
    private static final int MAX_MANIFEST_MIB = 256;

    private final Path folder;
    private final Consumer<String> warn;
    private final WatchedFiles<String> readme;
    private final WatchedFiles<SavedQuery> queries;
    private final WatchedFiles<ContextSection> markdown;
    private final WatchedFiles<ContextSection> manifest;

    /** Each warning names a file and a line. */
    public ContextFolder(Path folder, boolean allowsFreeSql, Consumer<String> warn) {
        this.folder = folder;
        this.warn = warn;
        SavedQueryReader queryReader = new SavedQueryReader(allowsFreeSql, warn);
        // The README is among the Markdown too, which tells its faults.
        readme = new WatchedFiles<>(
                () -> named("README.md"),
                file -> text(file, warning -> {}).map(String::strip).stream().toList(),
                warning -> {});
        queries = new WatchedFiles<>(
                () -> named(QUERIES).stream()
                        .flatMap(inner -> find(inner, "sql").stream())
                        .toList(),
                file -> text(file, warn)
                        .flatMap(sql -> queryReader.ofFile(PathUtils.getBaseName(file), sql, firstLine(file)))
                        .stream()
                        .toList(),
                warn);
        markdown = new WatchedFiles<>(() -> find(folder, "md", "markdown"), this::sectionsOf, warn);
        manifest = new WatchedFiles<>(() -> named("manifest.json"), this::manifestOf, warn);
    }

    public String readme() {
        return String.join("\n", readme.content());
    }

    public List<SavedQuery> queries() {
        return queries.content();
    }

    /** Those of the Markdown files. */
    public List<ContextSection> sections() {
        return markdown.content();
    }

    public List<ContextSection> dbtSections() {
        return manifest.content();
    }

    public boolean isReadme(ContextSection section) {
        return section.source()
                .file()
                .equalsIgnoreCase(folder.resolve("README.md").toString());
    }

    /** Reads what is new or has changed. */
    public void refresh() {
        Stream.of(readme, queries, markdown, manifest).forEach(WatchedFiles::refresh);
    }

    private List<ContextSection> sectionsOf(Path file) throws IOException {
        return text(file, warn)
                .map(text -> MarkdownReader.sections(PathUtils.getBaseName(file), text, firstLine(file), warn))
                .orElse(List.of());
    }

    private List<ContextSection> manifestOf(Path file) throws IOException {
        requireAtMost(file, MAX_MANIFEST_MIB);
        return DbtManifest.sections(file, firstLine(file), warn);
    }

    private Optional<String> text(Path file, Consumer<String> told) throws IOException {
        // Whoever may commit a link must not thereby publish this machine's files.
        if (!file.toRealPath().startsWith(folder.toRealPath())) {
            throw new UserException("It is a link to a file outside the folder.");
        }
        requireAtMost(file, MAX_TEXT_MIB);
        byte[] bytes = Files.readAllBytes(file);
        try {
            return Optional.of(SmallFile.text(bytes).replaceAll("\r\n?", "\n"));
        } catch (UserException notText) {
            String garbled = new String(bytes, UTF_8);
            told.accept(firstLine(file)
                    .atOffset(garbled, Math.max(0, garbled.indexOf('\uFFFD')))
                    .say("This file is skipped. " + notText.getMessage()));
            return Optional.empty();
        }
    }

    private static void requireAtMost(Path file, int mebibytes) throws IOException {
        if (Files.size(file) > (long) mebibytes << 20) {
            throw new UserException("It is over " + mebibytes + " MiB.");
        }
    }

    /** The entry of that name, in any case. */
    private List<Path> named(String name) {
        return Stream.ofNullable(folder.toFile().list())
                .flatMap(Arrays::stream)
                .filter(name::equalsIgnoreCase)
                .sorted()
                .limit(1)
                .map(folder::resolve)
                .toList();
    }

    /** Leaves out hidden files and folders, and so also what git and editors keep there. */
    private static List<Path> find(Path root, String... extensions) {
        if (!Files.isDirectory(root) || !Files.isReadable(root)) {
            throw new UserException(root + ": This is not a readable folder. Check the field context.");
        }
        List<Path> found = new ArrayList<>();
        long[] bytes = {0};
        Uncheck.run(() ->
                Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), 10, new SimpleFileVisitor<Path>() {
                    @Override
                    public FileVisitResult preVisitDirectory(Path inner, BasicFileAttributes facts) {
                        return !inner.equals(root) && isHidden(inner)
                                ? FileVisitResult.SKIP_SUBTREE
                                : FileVisitResult.CONTINUE;
                    }

                    @Override
                    public FileVisitResult visitFile(Path file, BasicFileAttributes facts) {
                        if (facts.isRegularFile()
                                && !isHidden(file)
                                && FilenameUtils.isExtension(file.toString().toLowerCase(Locale.ROOT), extensions)) {
                            found.add(file);
                            // One that is too large by itself is skipped by itself.
                            bytes[0] += facts.size() > MAX_TEXT_MIB << 20 ? 0 : facts.size();
                        }
                        if (found.size() > MAX_FILES || bytes[0] > (2L * MAX_TEXT_MIB) << 20) {
                            throw new UserException(
                                    root + ": Its ." + extensions[0] + " files are skipped, as they are over "
                                            + MAX_FILES + " or over " + 2 * MAX_TEXT_MIB + " MiB in all.");
                        }
                        return FileVisitResult.CONTINUE;
                    }

                    @Override
                    public FileVisitResult visitFileFailed(Path file, IOException goneOrClosed) {
                        return FileVisitResult.CONTINUE;
                    }
                }));
        return found.stream().sorted().toList();
    }

    private static boolean isHidden(Path path) {
        return String.valueOf(path.getFileName()).matches("(?s)(\\.|~\\$).*");
    }

    private static SourceLine firstLine(Path file) {
        return new SourceLine(file.toString(), 1);
    }
}
