package io.clickhousex.setup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clickhousex.config.input.Environment;
import io.clickhousex.core.Json;
import io.clickhousex.core.UserException;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A host: where its user-wide file is, and what an entry in it looks like. */
enum KnownHost {
    CLAUDE_CODE,
    CLAUDE_DESKTOP,
    CURSOR,
    VSCODE,
    CODEX,
    OPENCODE,
    GEMINI_CLI;

    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{|\\{(env|file):");
    private static final String DESKTOP_FILE = "Claude/claude_desktop_config.json";

    static KnownHost named(String typed) {
        // Gemini CLI also goes by the name of its command.
        String name = typed.strip().replaceFirst("(?i)^gemini$", GEMINI_CLI.toString());
        return Arrays.stream(values())
                .filter(host -> host.toString().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new UserException("Unknown host. Use one of: "
                        + Arrays.stream(values()).map(KnownHost::toString).collect(Collectors.joining(", ")) + "."));
    }

    Path file(Environment environment, String osName) {
        Path home = environment.home();
        return switch (this) {
            case CLAUDE_CODE -> folder(environment, "CLAUDE_CONFIG_DIR", home).resolve(".claude.json");
            case CLAUDE_DESKTOP -> {
                Path usual = applicationData(environment, osName).resolve(DESKTOP_FILE);
                yield osName.startsWith("Windows") ? packagedDesktopFile(environment, usual) : usual;
            }
            case CURSOR -> home.resolve(".cursor/mcp.json");
            case GEMINI_CLI -> folder(environment, "GEMINI_CLI_HOME", home).resolve(".gemini/settings.json");
            case VSCODE -> applicationData(environment, osName).resolve("Code/User/mcp.json");
            case CODEX ->
                folder(environment, "CODEX_HOME", home.resolve(".codex")).resolve("config.toml");
            case OPENCODE -> {
                Path withComments = xdgConfig(environment).resolve("opencode/opencode.jsonc");
                yield Files.exists(withComments) ? withComments : withComments.resolveSibling("opencode.json");
            }
        };
    }

    HostFileSyntax syntax() {
        return switch (this) {
            case CLAUDE_CODE, CLAUDE_DESKTOP -> JsonSyntax.strict();
            case CURSOR, VSCODE, OPENCODE -> JsonSyntax.withComments();
            case GEMINI_CLI -> JsonSyntax.withCommentsOnly();
            case CODEX -> new TomlSyntax();
        };
    }

    /** The keys that lead to our entry in this document. */
    List<String> place(JsonNode document) {
        return switch (this) {
            case CLAUDE_CODE, CLAUDE_DESKTOP, CURSOR, GEMINI_CLI -> List.of("mcpServers", HostEntry.NAME);
            case VSCODE -> List.of("servers", HostEntry.NAME);
            case CODEX -> List.of("mcp_servers", HostEntry.NAME);
            // OpenCode 2 has mcp.servers and also reads the older form, which is all that OpenCode 1 knows.
            case OPENCODE -> {
                JsonNode mcp = document.path("mcp");
                boolean nested = mcp.has("servers") && !mcp.at("/servers/type").isTextual();
                yield nested && (!mcp.has(HostEntry.NAME) || mcp.get("servers").has(HostEntry.NAME))
                        ? List.of("mcp", "servers", HostEntry.NAME)
                        : List.of("mcp", HostEntry.NAME);
            }
        };
    }

    /** The setting in this document that keeps the host from starting our entry. */
    Optional<String> obstacle(JsonNode document) {
        if (this == GEMINI_CLI) {
            JsonNode allowed = document.at("/mcp/allowed");
            if (namesOurEntry(document.at("/mcp/excluded"))) {
                return Optional.of("mcp.excluded names it");
            }
            if (!allowed.isEmpty() && !namesOurEntry(allowed)) {
                return Optional.of("mcp.allowed does not name it");
            }
        }
        JsonNode entry = entryIn(document);
        if (!entry.path("enabled").asBoolean(true)) {
            return Optional.of("its 'enabled' is false");
        }
        return entry.path("disabled").asBoolean() ? Optional.of("its 'disabled' is true") : Optional.empty();
    }

    /** Our entry, or a missing node. */
    JsonNode entryIn(JsonNode document) {
        return document.at("/" + String.join("/", place(document)));
    }

    private static boolean namesOurEntry(JsonNode names) {
        return names.valueStream().anyMatch(name -> name.asText().equals(HostEntry.NAME));
    }

    /** Whether the host would put a variable's value in place of part of this word. */
    boolean expands(String word) {
        return PLACEHOLDER.matcher(word).find() || (this == GEMINI_CLI && word.matches("(?s).*\\$\\w.*"));
    }

    boolean passesVariables() {
        return this != CLAUDE_DESKTOP;
    }

    /** The entry's fields. Variables that the earlier entry sets stay as they are. */
    ObjectNode fields(HostEntry entry, JsonNode earlier) {
        List<String> command = entry.command();
        ObjectNode fields = Json.MAPPER.createObjectNode();
        if (this == OPENCODE) {
            fields.put("type", "local").set("command", Json.MAPPER.valueToTree(command));
        } else {
            if (this != CLAUDE_DESKTOP && this != CODEX && this != GEMINI_CLI) {
                fields.put("type", "stdio");
            }
            fields.put("command", command.get(0))
                    .set("args", Json.MAPPER.valueToTree(command.subList(1, command.size())));
        }
        String key = this == OPENCODE ? "environment" : "env";
        for (String name : entry.variables()) {
            if (!earlier.path(key).has(name)) {
                switch (this) {
                    case CLAUDE_CODE, GEMINI_CLI ->
                        fields.withObjectProperty(key).put(name, "${" + name + ":-}");
                    case CURSOR, VSCODE -> fields.withObjectProperty(key).put(name, "${env:" + name + "}");
                    case OPENCODE -> fields.withObjectProperty(key).put(name, "{env:" + name + "}");
                    case CODEX -> addToEnvVars(fields, earlier, name);
                    case CLAUDE_DESKTOP -> {}
                }
            }
        }
        return fields;
    }

    private static void addToEnvVars(ObjectNode fields, JsonNode earlier, String name) {
        ArrayNode names = fields.withArrayProperty("env_vars");
        if (names.isEmpty()) {
            earlier.path("env_vars").forEach(names::add);
        }
        if (names.valueStream().noneMatch(known -> known.asText().equals(name))) {
            names.add(name);
        }
    }

    /**
     * Windows gives a packaged app a private copy of its data folder. A file there hides the usual one, so none is made
     * while the usual one is what the app reads.
     */
    private static Path packagedDesktopFile(Environment environment, Path usual) {
        File[] packages = folder(environment, "LOCALAPPDATA", environment.home().resolve("AppData/Local"))
                .resolve("Packages")
                .toFile()
                .listFiles(each -> each.getName().startsWith("Claude_") && each.isDirectory());
        return Stream.ofNullable(packages)
                .flatMap(Arrays::stream)
                .sorted()
                .map(each -> new File(each, "LocalCache/Roaming/" + DESKTOP_FILE))
                .max(Comparator.comparingLong(File::lastModified))
                .map(File::toPath)
                .filter(packaged -> Files.exists(packaged) || !Files.exists(usual))
                .orElse(usual);
    }

    private static Path applicationData(Environment environment, String osName) {
        if (osName.startsWith("Windows")) {
            return folder(environment, "APPDATA", environment.home().resolve("AppData/Roaming"));
        }
        return osName.startsWith("Mac")
                ? environment.home().resolve("Library/Application Support")
                : xdgConfig(environment);
    }

    private static Path xdgConfig(Environment environment) {
        return folder(environment, "XDG_CONFIG_HOME", environment.home().resolve(".config"));
    }

    private static Path folder(Environment environment, String variable, Path otherwise) {
        return environment.get(variable).map(environment::path).orElse(otherwise);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
