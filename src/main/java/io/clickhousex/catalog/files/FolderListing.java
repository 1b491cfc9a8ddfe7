package io.clickhousex.catalog.files;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import io.clickhousex.catalog.CompactText;
import io.clickhousex.config.dsn.EmbeddedDsn;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.SqlQuoting;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The data files under a folder. Hidden folders are passed over, and no link is followed out of it. */
final class FolderListing extends SimpleFileVisitor<Path> {
    static final int MAX_ENTRIES = 100_000;

    private static final int MAX_UNFOLDED = 12;
    private static final Set<String> EXTENSIONS = Set.of(
            "arrow", "avro", "csv", "json", "jsonl", "ndjson", "npy", "orc", "parquet", "tab", "tsv", "txt", "xls",
            "xlsx", "xlsm", "log", "zip", "tar", "sqlite", "sqlite3", "duckdb", "ods");

    private final Path root;
    private final Predicate<Path> isClosed;
    private final String prefix;
    private final List<Entry> files = new ArrayList<>();
    private int entries;

    /** A file, or a glob of several. */
    record Entry(String name, int files, long bytes) {
        /** The glob for this file and its like in the same folder. */
        String family() {
            return name.replaceFirst("[^/]*?(?=\\.\\w+(\\.(gz|zst|xz|bz2|lz4|br))?$)", "*");
        }

        String line() {
            return SqlQuoting.literal(name) + " " + (files > 1 ? files + " files " : "file ")
                    + CompactText.bytes(bytes);
        }
    }

    private FolderListing(Path root, Predicate<Path> isClosed) {
        this.isClosed = isClosed;
        this.root = root;
        prefix = EmbeddedDsn.text(root) + "/";
    }

    static FolderListing of(EmbeddedDsn dsn) {
        Path folder = dsn.startFolder().orElseThrow();
        try {
            FolderListing listing = new FolderListing(folder.toRealPath(), dsn::isClosed);
            Files.walkFileTree(listing.root, listing);
            return listing;
        } catch (IOException e) {
            throw new UserException(EmbeddedDsn.text(folder) + " cannot be listed. Check the DSN's files.");
        }
    }

    static boolean holdsData(String name) {
        return EXTENSIONS.contains(DataFile.extension(name));
    }

    boolean isWhole() {
        return entries <= MAX_ENTRIES;
    }

    /** Largest first. Many files of one kind in one folder become a glob. */
    List<Entry> folded() {
        return largestFirst(files.stream().collect(groupingBy(Entry::family)).entrySet().stream()
                .flatMap(family -> family.getValue().size() <= MAX_UNFOLDED
                        ? family.getValue().stream()
                        : Stream.of(new Entry(
                                family.getKey(),
                                family.getValue().size(),
                                family.getValue().stream()
                                        .mapToLong(Entry::bytes)
                                        .sum()))));
    }

    /** The files that are called so, with or without their folder and extensions. */
    List<String> called(String name) {
        Pattern like = Pattern.compile("(?iu)(.*/)?" + Pattern.quote(name) + "(\\.\\w+)*");
        return files.stream()
                .map(Entry::name)
                .filter(like.asMatchPredicate())
                .sorted()
                .toList();
    }

    /** Single files, with each family's first before any family's second, since a search may not reach them all. */
    List<Entry> variedFirst() {
        Map<String, Integer> seen = new HashMap<>();
        Map<Entry, Integer> turns = new LinkedHashMap<>();
        largestFirst(files.stream()).forEach(file -> turns.put(file, seen.merge(file.family(), 1, Integer::sum)));
        return turns.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .toList();
    }

    List<Entry> named(Predicate<String> test) {
        return largestFirst(files.stream().filter(file -> test.test(file.name())));
    }

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
        return isClosed.test(folder) || (!folder.equals(root) && isHidden(folder))
                ? FileVisitResult.SKIP_SUBTREE
                : counted();
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
        if (holdsData(file.toString())
                && !isHidden(file)
                && Files.isRegularFile(file)
                && (!attributes.isSymbolicLink() || isInside(file.toRealPath()))) {
            files.add(new Entry(EmbeddedDsn.text(file).substring(prefix.length()), 1, Files.size(file)));
        }
        return counted();
    }

    @Override
    public FileVisitResult visitFileFailed(Path file, IOException unreadable) {
        return counted();
    }

    private boolean isInside(Path real) {
        return real.startsWith(root) && !isClosed.test(real);
    }

    private FileVisitResult counted() {
        return ++entries > MAX_ENTRIES ? FileVisitResult.TERMINATE : FileVisitResult.CONTINUE;
    }

    private static boolean isHidden(Path path) {
        return path.getFileName().toString().matches("\\..*|~\\$.*|node_modules|_temporary|__MACOSX");
    }

    private static List<Entry> largestFirst(Stream<Entry> entries) {
        return entries.sorted(comparing(Entry::bytes).reversed().thenComparing(Entry::name))
                .toList();
    }
}
