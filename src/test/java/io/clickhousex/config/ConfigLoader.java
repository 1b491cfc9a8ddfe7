package io.clickhousex.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.config.input.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Loads configuration as the server does, in a home folder of the test's own. */
public final class ConfigLoader {
    private ConfigLoader() {}

    static Path file(Path home) {
        return home.resolve(".config/mcp-clickhousex/config.json");
    }

    public static Environment environment(Path home, Map<String, String> variables) {
        Map<String, String> all = new HashMap<>(variables);
        all.put("HOME", home.toString());
        all.put("USERPROFILE", home.toString());
        return new Environment(all);
    }

    public static Config load(Path home, Map<String, String> variables) {
        return Config.load(environment(home, variables), Optional.empty());
    }

    public static Config load(Path home, String json) throws IOException {
        return load(home, json.getBytes(UTF_8), Map.of());
    }

    public static Config load(Path home, byte[] json, Map<String, String> variables) throws IOException {
        Files.createDirectories(file(home).getParent());
        Files.write(file(home), json);
        return load(home, variables);
    }
}
