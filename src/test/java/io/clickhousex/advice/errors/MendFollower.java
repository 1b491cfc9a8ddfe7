package io.clickhousex.advice.errors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.ToolCaller;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Does what an error says, as a model would. */
public final class MendFollower {
    private static final Pattern REPLACE = Pattern.compile("Replace `(.*?)` with `(.*?)`\\.");

    private MendFollower() {}

    /** The query with every replacement of the message made. The message must hold one. */
    public static String mended(String sql, String message) {
        String mended = sql;
        for (Matcher mend = REPLACE.matcher(message); mend.find(); ) {
            String old = mend.group(1);
            assertThat(mended).as(message).contains(old);
            mended = mended.replaceAll(
                    (old.matches("\\w.*") ? "\\b" : "") + Pattern.quote(old) + (old.matches(".*\\w") ? "\\b" : ""),
                    Matcher.quoteReplacement((old.startsWith(",") ? " " : "") + mend.group(2)));
        }
        assertThat(mended).as(message).isNotEqualTo(sql);
        return mended;
    }

    /** The rows without their header and CSV quotes, with spaces between them. */
    public static String rows(ToolCaller tools, String sql) {
        return tools.query(sql)
                .path("data")
                .asText()
                .lines()
                .skip(1)
                .map(row -> row.replaceFirst("^\"(.*)\"$", "$1").replace("\"\"", "\""))
                .collect(joining(" "));
    }

    /** The lines of a resource, split at their arrows. */
    public static List<List<String>> examples(String name) throws IOException {
        try (InputStream in = MendFollower.class.getResourceAsStream("/errors/" + name)) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                    .map(line -> List.of(line.split(" ==> ", -1)))
                    .toList();
        }
    }
}
