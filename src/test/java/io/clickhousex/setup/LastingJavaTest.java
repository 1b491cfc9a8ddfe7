package io.clickhousex.setup;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.config.input.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LastingJavaTest {
    private static final Path HOME = Path.of(System.getProperty("java.home"));
    private static final Path OWN = HOME.resolve("bin/java");
    private static final String FORWARD = "exec '" + OWN + "' \"$@\"";

    @TempDir
    private Path folder;

    @Test
    void aWrapperIsPreferredToTheJdksOwnFolderBeforeIt() throws IOException {
        Path wrapper = script("wrapper", FORWARD);

        assertThat(find(HOME, "PATH", OWN.getParent() + ":" + wrapper.getParent()))
                .isEqualTo(wrapper);
    }

    @Test
    void aLinkIsFoundByWindowsSpellingAndByJavaHome() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("current"), HOME);

        assertThat(find(HOME, "Path", "\"" + link + "/bin\"")).isEqualTo(link.resolve("bin/java"));
        assertThat(find(HOME, "JAVA_HOME", link.toString())).isEqualTo(link.resolve("bin/java"));
    }

    @Test
    void aShimThatAHostCouldNotUseIsPassedOver() throws IOException {
        script("other", "echo '    java.home = /another/jdk' >&2");
        script("local", "[ -f pom.xml ] && " + FORWARD);
        script("chatty", "echo Using Java; " + FORWARD);
        Files.setPosixFilePermissions(script("locked", FORWARD), PosixFilePermissions.fromString("rw-------"));

        assertThat(find(
                        HOME,
                        "PATH",
                        "%1$s/other:%1$s/local:%1$s/chatty:%1$s/locked::.".replace("%1$s", folder.toString())))
                .isEqualTo(OWN);
    }

    @Test
    void homebrewsLinkIsFoundOffThePath() throws IOException {
        Path keg = folder.toRealPath().resolve("Cellar/openjdk@21/21.0.5");
        script("Cellar/openjdk@21/21.0.5/libexec/Home/bin", "");
        Path link = Files.createDirectory(folder.toRealPath().resolve("opt")).resolve("openjdk@21");
        Files.createSymbolicLink(link, keg);

        assertThat(find(keg.resolve("libexec/Home"), "PATH", "")).isEqualTo(link.resolve("libexec/Home/bin/java"));
    }

    @Test
    void misesShimIsFoundOffThePath() throws IOException {
        Path home = folder.toRealPath().resolve("mise/installs/java/21.0.5");
        script("mise/installs/java/21.0.5/bin", "");
        Path shim = script("mise/shims", "echo '    java.home = " + home + "' >&2");

        assertThat(find(home, "PATH", home + "/bin")).isEqualTo(shim.toRealPath());
    }

    private Path find(Path javaHome, String variable, String value) throws IOException {
        return new LastingJava(javaHome, new Environment(Map.of("HOME", folder.toString(), variable, value))).find();
    }

    private Path script(String place, String body) throws IOException {
        Path script = Files.createDirectories(folder.resolve(place)).resolve("java");
        Files.writeString(script, "#!/bin/sh\n" + body + "\n");
        return Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
    }
}
