package io.clickhousex.config.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The process's variables as a value, so that tests can supply their own.
 *
 * @param origins for a variable that was made from others, what the user set
 */
public record Environment(Map<String, String> variables, Map<String, String> origins) {
    private static final boolean WINDOWS = File.separatorChar == '\\';
    private static final char UNDECODED = 0xFFFD;

    public Environment {
        variables = Map.copyOf(variables);
        origins = Map.copyOf(origins);
    }

    public Environment(Map<String, String> variables) {
        this(variables, Map.of());
    }

    /** Hosts often pass no locale, and Java then decodes variables as ASCII. Linux still has their bytes. */
    public static Environment ofProcess() {
        Map<String, String> variables = new HashMap<>(System.getenv());
        if (variables.toString().indexOf(UNDECODED) < 0) {
            return new Environment(variables);
        }
        try {
            for (String entry : new String(Files.readAllBytes(Path.of("/proc/self/environ")), UTF_8).split("\0", -1)) {
                int equals = entry.indexOf('=');
                if (equals > 0) {
                    variables.replace(entry.substring(0, equals), entry.substring(equals + 1));
                }
            }
            return new Environment(variables);
        } catch (IOException notLinux) {
            return new Environment(variables);
        }
    }

    /** The trimmed value. An empty variable counts as unset. */
    public Optional<String> get(String name) {
        return Optional.ofNullable(variables.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    /** Java's {@code user.home} ignores the variables, so it is the last resort. */
    public Path home() {
        return literalPath(get(WINDOWS ? "USERPROFILE" : "HOME").orElse(System.getProperty("user.home")));
    }

    public Path cacheDir() {
        return home().resolve(".cache").resolve("mcp-clickhousex");
    }

    /**
     * A path as the user typed it. No shell stands between a host and us, so {@code ~/} is expanded here.
     *
     * @throws IllegalArgumentException when the text cannot be a path
     */
    public Path path(String typed) {
        if (typed.equals("~") || typed.startsWith("~/") || typed.startsWith("~" + File.separator)) {
            return home().resolve(literalPath(typed.replaceFirst("^~[/\\\\]*", "")));
        }
        return literalPath(typed);
    }

    /** The path of exactly this text, whatever the locale. */
    public static Path literalPath(String text) {
        try {
            return Path.of(text);
        } catch (InvalidPathException e) {
            if (WINDOWS) {
                throw e;
            }
            // Without a locale Java refuses non-ASCII paths, except as the bytes of a URI.
            String escaped = PercentEncoding.encodePath(text);
            Path rooted = Path.of(URI.create("file:///" + escaped.replaceFirst("^/+", "")));
            return text.startsWith("/") ? rooted : rooted.subpath(0, rooted.getNameCount());
        }
    }

    @Override
    public String toString() {
        return "Environment[" + variables.size() + " variables]";
    }
}
