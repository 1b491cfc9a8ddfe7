package io.clickhousex.config.dsn;

import io.clickhousex.config.input.Environment;
import io.clickhousex.config.input.PercentEncoding;
import io.clickhousex.config.input.ScalarParsers;
import io.clickhousex.config.setting.NameRules;
import io.clickhousex.core.UserException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a {@code chdb://} DSN says of its engine. Paths are absolute.
 *
 * @param dataFolder where tables last; without it they go with the process
 * @param files the folder under which reads may open files
 * @param cwd where relative paths start when {@code files} is the root
 * @param maxMemory in bytes
 * @param closed real paths of folders that no read may enter, though {@code files} would allow it
 */
public record EmbeddedDsn(
        Optional<Path> dataFolder,
        Optional<Path> files,
        Optional<Path> cwd,
        boolean network,
        Optional<Long> maxMemory,
        List<Path> closed) {
    static final String SCHEME = "chdb://";
    private static final Set<String> OPTIONS = Set.of("files", "cwd", "network", "max_memory");

    private static final long LEAST_MEMORY = 512L << 20;

    public EmbeddedDsn {
        if (cwd.isPresent() && files.filter(EmbeddedDsn::isRoot).isEmpty()) {
            throw new UserException(
                    "The DSN's cwd needs files=/. Otherwise relative paths start in files. Remove cwd.");
        }
        if (maxMemory.orElse(LEAST_MEMORY) < LEAST_MEMORY) {
            throw new UserException("The DSN's max_memory is too small for the engine to work. Give at least 512M.");
        }
    }

    /** Whether reads may open some files and not others. */
    public boolean isConfined() {
        return !closed.isEmpty() || files.filter(folder -> !isRoot(folder)).isPresent();
    }

    public boolean isClosed(Path realPath) {
        return closed.stream().anyMatch(realPath::startsWith);
    }

    EmbeddedDsn closing(List<Path> folders) {
        return new EmbeddedDsn(dataFolder, files, cwd, network, maxMemory, folders);
    }

    /** Where relative paths start, if files may be read. */
    public Optional<Path> startFolder() {
        return cwd.or(() -> files);
    }

    /** A path's text. By way of the URI, which keeps non-ASCII names whatever the locale. */
    public static String text(Path path) {
        return path.toUri().getPath().replaceFirst("(?<=.)/\\z", "");
    }

    static Dsn parse(String text, Environment environment) {
        String[] folderAndQuery = text.substring(SCHEME.length()).split("\\?", 2);
        Map<String, String> own = new LinkedHashMap<>();
        StringBuilder others = new StringBuilder();
        for (String pair : (folderAndQuery.length == 2 ? folderAndQuery[1] : "").split("&", -1)) {
            String[] parts = pair.split("=", 2);
            String name = NameRules.fold(parts[0]);
            if (parts.length == 2 && OPTIONS.contains(name)) {
                String value = PercentEncoding.decode(parts[1]).strip();
                if (!value.equals(own.computeIfAbsent(name, unused -> value))) {
                    throw DsnQuery.givenTwice(name);
                }
            } else {
                others.append(pair).append('&');
            }
        }
        own.values().removeIf(String::isEmpty);
        DsnQuery query = new DsnQuery(others.toString());
        query.requireOnly("database", "A chdb:// DSN has no server or login.");
        EmbeddedDsn embedded = new EmbeddedDsn(
                dataFolder(PercentEncoding.decode(folderAndQuery[0]), environment),
                Optional.ofNullable(own.get("files")).map(typed -> path(typed, environment)),
                Optional.ofNullable(own.get("cwd")).map(typed -> path(typed, environment)),
                ScalarParsers.bool(own.getOrDefault("network", "false"))
                        .orElseThrow(
                                () -> new UserException("The DSN's network must be " + ScalarParsers.BOOLEANS + ".")),
                Optional.ofNullable(own.get("max_memory")).map(EmbeddedDsn::bytes),
                List.of());
        return new Dsn(
                false,
                "127.0.0.1",
                0,
                "",
                "",
                query.text("database"),
                ConnectionOptions.read(query, false, environment),
                query.settings(),
                Optional.of(embedded));
    }

    private static Optional<Path> dataFolder(String typed, Environment environment) {
        if (typed.isEmpty() || typed.equals("/") || typed.equals(":memory:")) {
            return Optional.empty();
        }
        if (!typed.matches("(?s)(/|~/|\\.\\.?/).*")) {
            throw new UserException(
                    "A chdb:// DSN names a folder, not a host. Write chdb:///path/to/folder, or chdb:// alone.");
        }
        return Optional.of(path(typed, environment));
    }

    private static Path path(String typed, Environment environment) {
        return ScalarParsers.path(DsnQuery.requireOneLine("folder", typed), environment)
                .orElseThrow(() -> new UserException("A folder in the DSN is not a path. Check its characters."))
                .toAbsolutePath()
                .normalize();
    }

    private static long bytes(String text) {
        return ScalarParsers.bytes(text)
                .orElseThrow(() -> new UserException("The DSN's max_memory must be a size such as 2G or 800M."));
    }

    private static boolean isRoot(Path folder) {
        return folder.getNameCount() == 0;
    }

    @Override
    public String toString() {
        return SCHEME + dataFolder.map(EmbeddedDsn::text).orElse("");
    }
}
