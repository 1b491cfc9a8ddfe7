package io.clickhousex.catalog.files;

import io.clickhousex.config.dsn.EmbeddedDsn;
import io.clickhousex.config.input.Environment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Spark and its like leave marker and hidden files among the parts of a table, which the engine takes for data. */
final class MarkerFiles {
    private static final Pattern MARKER =
            Pattern.compile("(^|/)(\\.|_(SUCCESS|(common_)?metadata|(started|committed)_\\w+)$|_temporary/|__MACOSX/)");
    private static final Pattern SUFFIX = Pattern.compile("\\.\\w+(\\.(gz|zst|xz|bz2|lz4|br))?$");

    private MarkerFiles() {}

    /** A path for just the data files of a folder or glob, if it differs. The guard has admitted it. */
    static Optional<String> pathWithout(DataFile file) {
        Path start = file.call().embedded().flatMap(EmbeddedDsn::startFolder).orElseThrow();
        boolean folder = Files.isDirectory(start.resolve(Environment.literalPath(file.path())));
        if (!folder && !file.path().matches("(?s).*[*?].*")) {
            return Optional.empty();
        }
        String base = file.path().replaceFirst("/+$", "");
        // A folder stands for the files in it or, where it is partitioned, for those below.
        for (String glob : folder ? List.of(base + "/*", base + "/**/*") : List.of(file.path())) {
            List<String> all = paths(file, glob);
            String shared = sharedFolder(all);
            List<String> data = all.stream()
                    .filter(path ->
                            !MARKER.matcher(path.substring(shared.length())).find())
                    .toList();
            if (data.isEmpty()) {
                continue;
            }
            if ((!folder && data.size() == all.size()) || all.size() == FolderListing.MAX_ENTRIES) {
                break;
            }
            String suffix = SUFFIX.matcher(data.get(0))
                    .results()
                    .map(found -> found.group())
                    .filter(end -> data.stream().allMatch(path -> path.endsWith(end)))
                    .findFirst()
                    .orElse("");
            String names = data.stream()
                    .map(path -> path.substring(shared.length(), path.length() - suffix.length()))
                    .collect(Collectors.joining(","));
            return Stream.of(glob + suffix, shared + (data.size() == 1 ? names : "{" + names + "}") + suffix)
                    .filter(path -> paths(file, path).equals(data))
                    .findFirst();
        }
        return Optional.empty();
    }

    private static List<String> paths(DataFile file, String glob) {
        return file.with(file.read().at(glob)).matches(FolderListing.MAX_ENTRIES).stream()
                .map(DataFile.Match::path)
                .distinct()
                .toList();
    }

    /** With its last slash. The paths are in order. */
    private static String sharedFolder(List<String> paths) {
        String folder = paths.isEmpty() ? "" : paths.get(0).replaceFirst("[^/]*$", "");
        while (!folder.isEmpty() && !paths.get(paths.size() - 1).startsWith(folder)) {
            folder = folder.replaceFirst("[^/]*/$", "");
        }
        return folder;
    }
}
