package io.clickhousex.advice.errors.text;

import io.clickhousex.sql.lex.SqlQuoting;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns the JSON paths of other databases into the arguments of {@code JSONExtract…}. */
public final class JsonPaths {
    private static final Pattern STEP = Pattern.compile("\\.\"([^\"]+)\"|\\.([^.\\[*\"]+)|\\[(\\d{1,9})]");

    private JsonPaths() {}

    /** The keys of {@code $.a[0]}, of <code>{a,0}</code> or of a bare key, as SQL. Empty for a path with a wildcard. */
    public static Optional<List<String>> keys(String path) {
        if (path.matches("\\{.+}")) {
            return Optional.of(Stream.of(path.substring(1, path.length() - 1).split(" *, *", -1))
                    .map(key -> key.matches("\\d{1,9}") ? position(key) : SqlQuoting.literal(key))
                    .toList());
        } else if (!path.startsWith("$")) {
            return Optional.of(List.of(SqlQuoting.literal(path)));
        }
        return STEP.matcher(path).replaceAll("").equals("$")
                ? Optional.of(STEP.matcher(path)
                        .results()
                        .map(step -> step.group(3) != null
                                ? position(step.group(3))
                                : SqlQuoting.literal(step.group(step.group(1) != null ? 1 : 2)))
                        .toList())
                : Optional.empty();
    }

    /** The others count from 0. */
    public static String position(String index) {
        return String.valueOf(Long.parseLong(index) + 1);
    }
}
