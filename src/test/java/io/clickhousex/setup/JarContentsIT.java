package io.clickhousex.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import io.clickhousex.setup.startup.JvmFlags;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What the JAR holds, and what describes it. */
class JarContentsIT {
    private static final Path PATH = Path.of("target/mcp-clickhousex.jar");
    private static final String LICENCES = "META-INF/licenses/";

    @AutoClose
    private final JarFile jar;

    private final List<String> names;

    JarContentsIT() throws IOException {
        jar = new JarFile(PATH.toFile());
        names = jar.stream().map(JarEntry::getName).toList();
    }

    @Test
    void theChecksumIsTheJars() throws IOException {
        assertThat(Path.of(PATH + ".sha256"))
                .hasContent(DigestUtils.sha256Hex(Files.readAllBytes(PATH)) + " *" + PATH.getFileName());
    }

    @Test
    void noEntryBearsTheTimeOfTheBuild() {
        assertThat(jar.stream().filter(entry -> entry.getName().startsWith("io/clickhousex/")))
                .isNotEmpty()
                .allSatisfy(entry -> assertThat(entry.getTimeLocal()).hasToString("2026-01-01T00:00"));
    }

    @Test
    void onlyWhatAStartLoadsIsLeftUncompressed() {
        assertThat(names).startsWith(JarFile.MANIFEST_NAME).doesNotHaveDuplicates();
        assertThat(jar.getEntry("reactor/core/publisher/Mono.class").getMethod())
                .isEqualTo(JarEntry.STORED);
        assertThat(jar.getEntry("picocli/CommandLine.class").getMethod()).isEqualTo(JarEntry.DEFLATED);
    }

    /** A new library that ships no licence text, and is not under Apache's, needs a paragraph in the README.txt. */
    @Test
    void everyLibraryHasItsLicenceText() throws IOException {
        String readme = text(LICENCES + "README.txt");
        assertThat(text(LICENCES + "commons-csv/META-INF/LICENSE.txt")).contains("Apache License", "Version 2.0");
        assertThat(text(LICENCES + "mcp-clickhousex/LICENSE")).startsWith("MIT License");
        assertThat(text(LICENCES + "THIRD-PARTY.txt").lines().filter(line -> line.contains("(")))
                .anyMatch(line -> line.contains("com.clickhouse:client-v2"))
                .allMatch(line -> {
                    String[] coordinates =
                            line.substring(line.lastIndexOf('(') + 1).split(":", 3);
                    return line.matches(" *\\(([^)]*Apache[^)]*|MIT-0)\\).*")
                            || readme.contains("(" + coordinates[0] + ")")
                            || names.stream()
                                    .anyMatch(name -> name.matches(LICENCES + coordinates[1] + "/.*LICENSE.*"));
                });
    }

    @Test
    void nativeCodeIsThereOnlyForTheEmbeddedEngine() {
        assertThat(names)
                .filteredOn(name -> name.matches(".*\\.(so|dll|dylib|jnilib|a)"))
                .containsExactlyInAnyOrder(
                        "com/sun/jna/linux-x86-64/libjnidispatch.so",
                        "com/sun/jna/linux-aarch64/libjnidispatch.so",
                        "com/sun/jna/darwin-x86-64/libjnidispatch.jnilib",
                        "com/sun/jna/darwin-aarch64/libjnidispatch.jnilib");
    }

    @Test
    void everyServiceHasItsClass() throws IOException {
        List<String> services = names.stream()
                .filter(name -> name.matches("META-INF/services/.+"))
                .toList();
        assertThat(services).isNotEmpty();
        for (String service : services) {
            assertThat(text(service).replaceAll("#.*", "").lines().filter(line -> !line.isBlank()))
                    .allMatch(provider -> names.contains(provider.strip().replace('.', '/') + ".class"));
        }
    }

    @Test
    void theJbangAliasHasThisVersionAndTheTunedFlags() throws IOException {
        JsonNode alias =
                Json.tree(Files.readString(Path.of("jbang-catalog.json"))).at("/aliases/mcp-clickhousex");
        String version = jar.getManifest().getMainAttributes().getValue("Implementation-Version");
        assertThat(alias.path("script-ref").asText()).isEqualTo("io.clickhousex:mcp-clickhousex:" + version);
        assertThat(alias.path("runtime-options")).map(JsonNode::asText).isEqualTo(JvmFlags.withoutArchive());
    }

    private String text(String name) throws IOException {
        assertThat(names).contains(name);
        return new String(jar.getInputStream(jar.getEntry(name)).readAllBytes(), UTF_8);
    }
}
