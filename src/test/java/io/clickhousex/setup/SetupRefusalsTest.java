package io.clickhousex.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.app.CommandRun;
import io.clickhousex.core.UserException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SetupRefusalsTest {
    @TempDir
    Path home;

    @Test
    void aPluginThatCouldNotStartTheServerIsRefused() throws IOException {
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(home.resolve("other.jar")))) {
            jar.putNextEntry(new ZipEntry("readme"));
        }
        for (String plugin : List.of("~/absent.jar", "~/other.jar")) {
            CommandRun run = CommandRun.of(home, Map.of(), "setup", "cursor", "--write", "--plugin", plugin);
            assertThat(run.exitCode()).isOne();
            assertThat(run.err()).startsWith("The plugin ");
            assertThat(home.resolve(".cursor")).doesNotExist();
        }
    }

    @Test
    void aRefusalLeavesEverythingAsItWas() throws IOException {
        SetupSession session = new SetupSession(home);
        Files.delete(home.resolve(".cache"));
        session.host = KnownHost.CLAUDE_CODE;
        Path file = Files.writeString(home.resolve(".claude.json"), "{\n// mine\n}");

        assertThatThrownBy(session.answering()::write)
                .isInstanceOf(UserException.class)
                .hasMessageStartingWith(file + " was not changed.")
                .hasMessageContaining("line 2");
        assertThat(file).hasContent("{\n// mine\n}");
        assertThat(home.toFile().list()).containsExactly(".claude.json");
        assertThat(session.screen()).isEmpty();
    }

    @Test
    void aPathThatOnlyGeminiWouldExpandIsRefusedOnlyThere() throws Exception {
        SetupSession session = new SetupSession(Files.createDirectory(home.resolve("a$USER")));
        session.hasTerminal = false;
        assertThat(session.answering().snippet()).contains("a$USER");
        session.host = KnownHost.named(" Gemini");
        assertThatThrownBy(session::answering).hasMessageContaining("for a variable");
    }
}
