package io.clickhousex.config.input;

import io.clickhousex.core.UserException;
import io.github.cdimascio.dotenv.DotenvEntry;
import io.github.cdimascio.dotenv.DotenvException;
import io.github.cdimascio.dotenv.internal.DotenvParser;
import io.github.cdimascio.dotenv.internal.DotenvReader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Variables from a dotenv file. The library gets one entry at a time, since its errors quote the line, and it is helped
 * where it would silently read a password otherwise than Python's dotenv does.
 */
public final class EnvFile {
    /** Stands in for a # inside a value, where the library would start a comment. It is not a character. */
    private static final String HASH = Character.toString(0xFFFF);

    private static final Pattern SINGLE_QUOTED = Pattern.compile("[^=]*+=\\s*+'");
    private static final Pattern DOUBLE_QUOTED = Pattern.compile("[^=]*+=\\s*+\"");

    /** The library takes a quote in such a comment for a part of the value. */
    private static final Pattern COMMENT_AFTER_QUOTED =
            Pattern.compile("(?s)^([^=]*+=\\s*+(?:\"(?:[^\"\\\\]|\\\\.)*+\"|'[^']*+'))\\s*+#.*");

    private static final Pattern OURS = Pattern.compile("(?i)(MCP_|CLICKHOUSE_|CHDB_).*");

    private EnvFile() {}

    /** The given variables, and from the file those that they lack. */
    public static Environment beneath(Environment process, Path file) {
        try {
            Map<String, String> variables = parse(SmallFile.text(file).lines().toList());
            variables.putAll(process.variables());
            return new Environment(variables);
        } catch (UserException cause) {
            throw new UserException("Cannot use " + file + ". " + cause.getMessage());
        }
    }

    private static Map<String, String> parse(List<String> lines) {
        Map<String, String> variables = new HashMap<>();
        for (int i = 0; i < lines.size(); i++) {
            int number = i + 1;
            String text = lines.get(i).strip().replaceFirst("^export\\s++", "");
            if (text.isEmpty() || text.startsWith("#")) {
                continue;
            }
            Optional<DotenvEntry> entry = entry(text, number);
            while (entry.isEmpty()) {
                if (++i == lines.size()) {
                    throw new UserException("The quote on line " + number + " is not closed.");
                }
                text += "\n" + lines.get(i);
                entry = entry(text, number);
            }
            String name = entry.get().getKey();
            String value = entry.get().getValue().replace(HASH, "#");
            if (SINGLE_QUOTED.matcher(text).lookingAt()) {
                variables.put(name, value.substring(1, value.length() - 1));
            } else if (OURS.matcher(name).matches() && value.contains("${")) {
                throw new UserException("Line " + number
                        + " has ${…}, which is not expanded. Write the value, or put it in single quotes.");
            } else {
                variables.put(
                        name,
                        DOUBLE_QUOTED.matcher(text).lookingAt() ? value.replaceAll("\\\\([\\\\\"])", "$1") : value);
            }
        }
        return variables;
    }

    /** Nothing while a quote is open. */
    private static Optional<DotenvEntry> entry(String text, int line) {
        DotenvReader reader = new DotenvReader("", "") {
            @Override
            public List<String> read() {
                String bare = COMMENT_AFTER_QUOTED.matcher(text).replaceFirst("$1");
                return List.of(bare.replaceAll("(?<=\\S)#", HASH).strip());
            }
        };
        try {
            return new DotenvParser(reader, true, true)
                    .parse().stream()
                            .filter(entry -> !SINGLE_QUOTED.matcher(text).lookingAt()
                                    || entry.getValue().matches("(?s)'.*'"))
                            .findFirst();
        } catch (DotenvException malformed) {
            throw new UserException("Line " + line + " is not NAME=value. Check its quotes.");
        }
    }
}
