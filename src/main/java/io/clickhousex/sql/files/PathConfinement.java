package io.clickhousex.sql.files;

import io.clickhousex.config.dsn.EmbeddedDsn;
import io.clickhousex.config.input.Environment;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.SqlQuoting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Holds paths to the profile's folder. The engine does not. */
final class PathConfinement {
    private static final int MAX_PATH_CHARS = 4_000;
    private static final int MAX_ENTRIES = 1_000_000;

    private final EmbeddedDsn dsn;
    private int entries;

    /** A real path inside the folder, and the parts of a pattern that are still to match below it. */
    private record Step(Path at, List<String> parts) {}

    PathConfinement(EmbeddedDsn dsn) {
        this.dsn = dsn;
    }

    /** The absolute path to hand to the engine. Nothing that it can match lies outside the folder. */
    String admit(String typed) {
        if (!dsn.isConfined()) {
            return typed;
        }
        if (typed.isBlank() || typed.length() > MAX_PATH_CHARS || typed.chars().anyMatch(c -> c < ' ' || c == '\\')) {
            throw refused(
                    typed,
                    "it is empty, too long, or holds a backslash or a control character. Write / between folders.");
        }
        Path named = dsn.files().orElseThrow();
        try {
            Path root = named.toRealPath();
            requireOpen(root, typed);
            String base = folderText(root);
            String fromStart = typed.startsWith("/")
                    ? typed
                    : dsn.cwd().map(cwd -> folderText(cwd) + "/" + typed).orElse(typed);
            if (GlobPattern.hasPattern(base) || base.contains("::")) {
                throw new UserException(
                        "The engine would read the name of the profile's folder as a glob. Rename the folder.");
            }
            String relative = Stream.of(base, folderText(named))
                    .flatMap(start -> below(start, fromStart).stream())
                    .findFirst()
                    .orElseThrow(() -> outside(typed));
            // In "a.zip :: b.csv" the engine opens the archive, or the whole as one name.
            for (String opened : new HashSet<>(List.of(relative, relative.split(" *::", 2)[0]))) {
                for (List<String> parts : GlobPattern.alternatives(opened)) {
                    walk(root, parts, typed);
                }
            }
            return base + "/" + relative;
        } catch (IOException | UncheckedIOException e) {
            throw refused(typed, "the profile's folder cannot be read. Check the DSN's files.");
        }
    }

    /** Empty for the root, so that a slash can follow. */
    private static String folderText(Path folder) {
        return folder.getNameCount() == 0 ? "" : EmbeddedDsn.text(folder);
    }

    private void requireOpen(Path real, String typed) {
        if (dsn.isClosed(real)) {
            throw refused(
                    typed, "it could reach a folder that the server keeps to itself. Name other files or folders.");
        }
    }

    /** The path from the folder on, with its dots resolved as the engine does it: by the text alone. */
    private static Optional<String> below(String folder, String typed) {
        Deque<String> parts = new ArrayDeque<>();
        for (String part : (typed.startsWith("/") ? typed : folder + "/" + typed).split("/", -1)) {
            if (part.equals("..")) {
                parts.pollLast();
            } else if (!part.isEmpty() && !part.equals(".")) {
                parts.addLast(part);
            }
        }
        String whole = "/" + String.join("/", parts);
        return (whole + "/").startsWith(folder + "/")
                ? Optional.of(whole.substring(Math.min(folder.length() + 1, whole.length())))
                : Optional.empty();
    }

    private void walk(Path root, List<String> pattern, String typed) throws IOException {
        if (pattern.contains("..")) {
            throw outside(typed);
        }
        Set<Step> seen = new HashSet<>();
        Deque<Step> pending = new ArrayDeque<>(List.of(new Step(root, pattern)));
        while (!pending.isEmpty()) {
            Step step = pending.pop();
            if (!Files.isDirectory(step.at()) || !seen.add(step)) {
                continue;
            }
            // A folder stands for the files in it.
            List<String> parts = step.parts().isEmpty() ? List.of("*") : step.parts();
            String part = parts.get(0);
            List<String> rest = parts.subList(1, parts.size());
            if (!GlobPattern.hasWildcard(part)) {
                follow(root, step.at().resolve(Environment.literalPath(part)), typed)
                        .ifPresent(real -> pending.push(new Step(real, rest)));
                continue;
            }
            boolean descends = part.contains("**");
            if (descends && !rest.isEmpty()) {
                pending.push(new Step(step.at(), rest));
            }
            for (Path entry : linksAndFolders(step.at(), typed)) {
                boolean isFolder = Files.isDirectory(entry);
                boolean matches = GlobPattern.mayMatch(part, name(entry));
                if (isFolder ? descends || (matches && !rest.isEmpty()) : matches && rest.isEmpty()) {
                    follow(root, entry, typed).ifPresent(real -> pending.push(new Step(real, descends ? parts : rest)));
                }
            }
        }
    }

    /** Empty when there is nothing of that name. A broken link is refused, or the error would tell what exists outside. */
    private Optional<Path> follow(Path root, Path entry, String typed) throws IOException {
        requireOpen(entry, typed);
        if (!Files.exists(entry, LinkOption.NOFOLLOW_LINKS)) {
            return Optional.empty();
        }
        if (!Files.exists(entry) || !entry.toRealPath().startsWith(root)) {
            throw refused(
                    typed,
                    "the link " + SqlQuoting.excerpt(name(entry))
                            + " leads to nothing inside the profile's folder. Leave it out of the path.");
        }
        Path real = entry.toRealPath();
        requireOpen(real, typed);
        return Optional.of(real);
    }

    private List<Path> linksAndFolders(Path folder, String typed) throws IOException {
        try (Stream<Path> list = Files.list(folder)) {
            return list.filter(entry -> {
                        if (++entries > MAX_ENTRIES) {
                            throw refused(typed, "it looks through over " + MAX_ENTRIES + " files. Narrow it.");
                        }
                        return !Files.isRegularFile(entry, LinkOption.NOFOLLOW_LINKS);
                    })
                    .toList();
        } catch (AccessDeniedException e) {
            throw refused(
                    typed,
                    "the folder " + SqlQuoting.excerpt(name(folder)) + " cannot be listed. Leave it out of the path.");
        }
    }

    private static String name(Path entry) {
        String text = EmbeddedDsn.text(entry);
        return text.substring(text.lastIndexOf('/') + 1);
    }

    private static UserException outside(String typed) {
        return refused(typed, "it is outside the profile's folder. Give a path relative to that folder.");
    }

    private static UserException refused(String typed, String why) {
        return new UserException("The path " + SqlQuoting.literal(SqlQuoting.excerpt(typed)) + " is refused: " + why);
    }
}
