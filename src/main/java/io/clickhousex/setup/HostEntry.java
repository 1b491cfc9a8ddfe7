package io.clickhousex.setup;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * How a host is to start the server.
 *
 * @param variables the names of those that the host is to pass on; their values may be secret
 */
record HostEntry(InstalledJar installation, List<String> flags, List<String> arguments, List<String> variables) {
    static final String NAME = "clickhouse";
    static final String COMPAT = "--compat";

    List<String> command() {
        return installation.command(flags, arguments);
    }

    /** Takes over what the user added to an earlier command for this product: system properties and arguments. */
    HostEntry inheriting(JsonNode earlier) {
        List<String> words = Stream.of("command", "args")
                .flatMap(key -> earlier.path(key).valueStream())
                .map(JsonNode::asText)
                .toList();
        int jar = words.indexOf("-jar") + 1;
        if (jar == 0 || jar == words.size() || !isThisProduct(words.get(jar))) {
            return this;
        }
        List<String> allFlags = new ArrayList<>(flags);
        words.subList(0, jar).stream()
                .filter(word -> word.startsWith("-D") && !flags.contains(word))
                .forEach(allFlags::add);
        return new HostEntry(installation, allFlags, addedTo(words.subList(jar + 1, words.size())), variables);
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

    private boolean isThisProduct(String jar) {
        return jar.equals(installation.jar().toString()) || jar.matches(".*mcp-clickhousex[^/\\\\]*\\.jar");
    }
}
