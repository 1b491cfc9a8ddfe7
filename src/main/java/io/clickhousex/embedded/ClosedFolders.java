package io.clickhousex.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.clickhousex.config.dsn.EmbeddedDsn;
import io.clickhousex.core.UserException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What must hold before an engine starts, for the guard to keep reads out of a profile's closed folders. */
final class ClosedFolders {
    private static final Pattern OPENS_FILES = Pattern.compile(
            "(?i)\\b(file\\w*|\\w+Local|sqlite|executable\\w*)\\(|[( ]file, |APPLY\\W+file|file://|ENGINE = Filesystem|(FROM|JOIN|IN) `[^`]*/");

    private ClosedFolders() {}

    static void prepare(EmbeddedDsn dsn) {
        if (dsn.closed().isEmpty()) {
            return;
        }
        dsn.closed().forEach(ClosedFolders::create);
        dsn.dataFolder()
                .map(data -> data.resolve("metadata"))
                .filter(Files::exists)
                .ifPresent(ClosedFolders::requireNoStoredPath);
    }

    /** One that appeared between the check of a glob and its read would be missed. */
    private static void create(Path folder) {
        try {
            PrivateFolders.createPrivate(folder);
        } catch (IOException unwritable) {
            // Then nothing can be saved in it either.
        }
    }

    /** The guard sees a view's name, and not the files that the view opens. */
    private static void requireNoStoredPath(Path metadata) {
        try (Stream<Path> tree = Files.walk(metadata, FileVisitOption.FOLLOW_LINKS)) {
            for (Path definition :
                    tree.filter(file -> file.toString().endsWith(".sql")).toList()) {
                if (OPENS_FILES
                        .matcher(Files.readString(definition, ISO_8859_1))
                        .find()) {
                    throw new UserException(
                            metadata.relativize(definition) + " in its database may open files, and its files"
                                    + " holds the snapshot or export folder. Keep those folders out of its files.");
                }
            }
        } catch (IOException | UncheckedIOException e) {
            throw new UserException(EmbeddedDsn.text(metadata) + " cannot be read. Check the database's folder.");
        }
    }
}
