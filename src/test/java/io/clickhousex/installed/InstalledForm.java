package io.clickhousex.installed;

import static io.clickhousex.installed.BuiltFiles.CMD;
import static io.clickhousex.installed.BuiltFiles.WINDOWS;
import static io.clickhousex.installed.BuiltFiles.run;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import io.clickhousex.testing.jar.JarServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Each way to install the server without Java, done once in this JVM with the tools that users have. */
enum InstalledForm {
    /** Started through a link to a link, where there are links. */
    ARCHIVE,
    /** Unpacked by a host that drops the execute bits, and started as the MCPB project's library tells hosts to. */
    BUNDLE,
    NPM,
    FULL_ARCHIVE,
    FULL_BUNDLE;

    private static final String HOSTS_READING = """
            const [folder, answers] = process.argv.slice(2);
            const { getMcpConfigForManifest } = await import('@anthropic-ai/mcpb');
            const { readFileSync } = await import('node:fs');
            console.log(JSON.stringify(await getMcpConfigForManifest({
              manifest: JSON.parse(readFileSync(`${folder}/manifest.json`)), extensionPath: folder,
              userConfig: JSON.parse(readFileSync(answers)), systemDirs: {}, pathSeparator: '/'})));
            """;

    private static final Map<InstalledForm, Path> PLACES = new EnumMap<>(InstalledForm.class);

    /** The one that holds {@code bin}, {@code lib} and {@code runtime}. */
    Path folder() throws IOException {
        String platform = BuiltFiles.platformPackage().getFileName().toString().replaceFirst("-\\d.*", "");
        return place().resolve(this == NPM ? "node_modules/" + platform : "mcp-clickhousex");
    }

    JarServer.Builder launch() throws IOException {
        if (this == BUNDLE || this == FULL_BUNDLE) {
            return launchWith(Map.of());
        }
        Path command = this == NPM
                ? place().resolve("node_modules/.bin/mcp-clickhousex" + CMD)
                : WINDOWS ? folder().resolve("bin/mcp-clickhousex.cmd") : place().resolve("second link");
        return JarServer.builder().launcher(List.of(command.toString())).env("PATH", BuiltFiles.barePath(this == NPM));
    }

    /** A bundle, with these answers in its form. */
    JarServer.Builder launchWith(Map<String, String> answers) throws IOException {
        Path file = Files.writeString(place().resolve("answers.json"), Json.write(answers));
        return launchOf(Json.tree(run(place(), "node", "host.mjs", folder(), file)));
    }

    /** As a host starts an entry. */
    static JarServer.Builder launchOf(JsonNode entry) throws IOException {
        List<String> command = new ArrayList<>(List.of(entry.required("command").asText()));
        entry.required("args").forEach(word -> command.add(word.asText()));
        JarServer.Builder launch = JarServer.builder().launcher(command).env("PATH", BuiltFiles.barePath(false));
        entry.path("env").forEachEntry((name, value) -> launch.env(name, value.asText()));
        return launch;
    }

    private Path place() throws IOException {
        if (!PLACES.containsKey(this)) {
            Path place = BuiltFiles.newFolder();
            String name = "mcp-clickhousex-\\w+-\\w+" + (name().startsWith("FULL") ? "-full" : "");
            switch (this) {
                case ARCHIVE, FULL_ARCHIVE -> unpackArchive(BuiltFiles.named(name + "\\.(tar\\.gz|zip)"), place);
                case BUNDLE, FULL_BUNDLE -> unpackBundle(BuiltFiles.named(name + "\\.mcpb"), place);
                case NPM -> npmInstall(place, "--offline", BuiltFiles.launcherPackage(), BuiltFiles.platformPackage());
            }
            PLACES.put(this, place);
        }
        return PLACES.get(this);
    }

    private static void unpackArchive(Path archive, Path place) throws IOException {
        // Git's tar, which may come first on Windows, reads no zip.
        run(place, WINDOWS ? System.getenv("SystemRoot") + "\\System32\\tar.exe" : "tar", "-xf", archive);
        if (!WINDOWS) {
            Path first = Files.createDirectory(place.resolve("links")).resolve("first");
            Files.createSymbolicLink(first, Path.of("../mcp-clickhousex/bin/mcp-clickhousex"));
            Files.createSymbolicLink(place.resolve("second link"), first);
        }
    }

    private static void unpackBundle(Path bundle, Path place) throws IOException {
        npmInstall(place, "--prefer-offline", System.getProperty("dist.mcpb"));
        Files.writeString(place.resolve("host.mjs"), HOSTS_READING);
        run(place, place.resolve("node_modules/.bin/mcpb" + CMD), "unpack", bundle, "mcp-clickhousex");
        if (!WINDOWS) {
            try (Stream<Path> files = Files.walk(place.resolve("mcp-clickhousex"))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
                }
            }
        }
    }

    private static void npmInstall(Path place, Object... arguments) throws IOException {
        Files.writeString(place.resolve("package.json"), "{}");
        Stream<String> install = Stream.of("npm" + CMD, "install", "--ignore-scripts", "--no-audit");
        run(place, Stream.concat(install, Stream.of(arguments)).toArray());
    }
}
