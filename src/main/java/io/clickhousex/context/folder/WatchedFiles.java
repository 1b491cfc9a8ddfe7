package io.clickhousex.context.folder;

import io.clickhousex.core.UserException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What some files hold. They are read on first use, and after that only when they have changed, so each fault is told once. */
final class WatchedFiles<T> {
    interface FileReader<T> {
        List<T> read(Path file) throws IOException;
    }

    private record ReadFile<T>(String stamp, List<T> content) {}

    private final Supplier<List<Path>> lister;
    private final FileReader<T> reader;
    private final Consumer<String> warn;
    private Map<Path, ReadFile<T>> files = Map.of();
    private String refusal = "";
    private volatile @Nullable List<T> content;

    /** The lister and the reader throw a {@link UserException} for what they refuse. The lister's names its folder. */
    WatchedFiles(Supplier<List<Path>> lister, FileReader<T> reader, Consumer<String> warn) {
        this.lister = lister;
        this.reader = reader;
        this.warn = warn;
    }

    /** The same list until a file changes. */
    List<T> content() {
        List<T> known = content;
        return known == null ? refresh() : known;
    }

    synchronized List<T> refresh() {
        Map<Path, ReadFile<T>> now = new LinkedHashMap<>();
        boolean changed = false;
        for (Path file : list()) {
            String stamp = stamp(file);
            ReadFile<T> known = files.get(file);
            if (known == null || !known.stamp().equals(stamp)) {
                known = new ReadFile<>(stamp, read(file));
                changed = true;
            }
            now.put(file, known);
        }
        List<T> all = content;
        if (all == null || changed || now.size() != files.size()) {
            all = now.values().stream().flatMap(file -> file.content().stream()).toList();
        }
        files = now;
        content = all;
        return all;
    }

    private List<Path> list() {
        try {
            List<Path> listed = lister.get();
            refusal = "";
            return listed;
        } catch (UserException refused) {
            if (!refused.getMessage().equals(refusal)) {
                refusal = refused.getMessage();
                warn.accept(refusal);
            }
            return List.of();
        }
    }

    private List<T> read(Path file) {
        String cause;
        try {
            return reader.read(file);
        } catch (UserException refused) {
            cause = refused.getMessage();
        } catch (IOException unreadable) {
            cause = "It cannot be read. Check its permissions.";
        } catch (StackOverflowError | OutOfMemoryError tooMuch) {
            cause = "It is too large or too deeply nested for this server's memory.";
        }
        warn.accept(new SourceLine(file.toString(), 1).say("This file is skipped. " + cause));
        return List.of();
    }

    private static String stamp(Path file) {
        try {
            BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
            return facts.lastModifiedTime().to(TimeUnit.NANOSECONDS) + " " + facts.size() + " " + facts.fileKey() + " "
                    + Files.isReadable(file);
        } catch (IOException gone) {
            return "";
        }
    }
}
