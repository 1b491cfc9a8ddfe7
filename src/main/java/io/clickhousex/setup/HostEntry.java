package io.clickhousex.setup;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.setup.startup.JvmFlags;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How a host is to start the server.
 *
 * @param variables the names of those that the host is to pass on; their values may be secret
 */
record HostEntry(ServerProgram installation, List<String> flags, List<String> arguments, List<String> variables) {
    static final String NAME = "clickhouse";
    static final String COMPAT = "--compat";

    List<String> command() {
        return installation.command(flags, arguments);
    }

    /** Takes over what the user added to an earlier command for this product: system properties and arguments. */
    HostEntry inheriting(JsonNode earlier) {
        List<String> words = Stream.of("command", "args")
                .map(earlier::path)
                .flatMap(value -> value.isTextual() ? Stream.of(value) : value.valueStream())
                .map(JsonNode::asText)
                .toList();
        // The last, since "npx -p NAME NAME" names it twice.
        int program = IntStream.range(0, words.size())
                .filter(at ->
                        isThisProduct(words.get(at), at > 0 && words.get(at - 1).equals("-jar")))
                .reduce(-1, (first, later) -> later);
        if (program < 0) {
            return this;
        }
        List<String> allFlags = new ArrayList<>(flags);
        // A launcher has its flag after its name.
        int ownArguments = program + (words.indexOf(JvmFlags.SCHEMA_TOOLS) == program + 1 ? 2 : 1);
        words.subList(0, ownArguments).stream()
                .filter(word -> word.startsWith("-D") && !flags.contains(word))
                .forEach(allFlags::add);
        return new HostEntry(installation, allFlags, addedTo(words.subList(ownArguments, words.size())), variables);
    }

    /** Whether an earlier entry leads to a connection by something that it keeps, and that setup was not given. */
    boolean inheritsConnection(JsonNode earlier) {
        // A value that holds its own name only passes that variable on.
        boolean setsDsn = Stream.of("env", "environment")
                .flatMap(key -> earlier.path(key).propertyStream())
                .anyMatch(variable -> variable.getKey().matches("(?i)MCP_CLICKHOUSE_(\\w+_)?DSN")
                        && !variable.getValue().asText().isBlank()
                        && !variable.getValue().asText().contains(variable.getKey()));
        return setsDsn
                || earlier.has("envFile")
                || inheriting(earlier).arguments().stream()
                        .anyMatch(word -> word.matches("--(config|env-file|compat)\\b.*") && !arguments.contains(word));
    }

    /** A new option replaces only its namesake: a plugin that went missing could take access control with it. */
    private List<String> addedTo(List<String> earlier) {
        List<String> all = new ArrayList<>(arguments);
        for (Iterator<String> words = earlier.iterator(); words.hasNext(); ) {
            String word = words.next();
            if (!word.startsWith("--") || !arguments.contains(word.split("=", 2)[0])) {
                all.add(word);
            } else if (!word.contains("=") && words.hasNext()) {
                words.next();
            }
        }
        return all;
    }

    /** Its JAR, its launcher or its npm package. */
    private boolean isThisProduct(String word, boolean isJar) {
        if (!isJar) {
            return word.matches("(.*[/\\\\]\\.?bin[/\\\\])?mcp-clickhousex(\\.cmd|@.+)?");
        }
        return word.matches(".*mcp-clickhousex[^/\\\\]*\\.jar")
                || (installation instanceof InstalledJar own
                        && word.equals(own.jar().toString()));
    }
}
