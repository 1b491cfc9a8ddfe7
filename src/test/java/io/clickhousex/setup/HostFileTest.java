package io.clickhousex.setup;

import static java.nio.file.attribute.PosixFilePermissions.fromString;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.config.input.Environment;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HostFileTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(textBlock = """
            CLAUDE_CODE,    Linux,      NONE,              /h/.claude.json
            CLAUDE_CODE,    Linux,      CLAUDE_CONFIG_DIR, /v/.claude.json
            CLAUDE_DESKTOP, Mac OS X,   XDG_CONFIG_HOME,   /h/Library/Application Support/Claude/claude_desktop_config.json
            CLAUDE_DESKTOP, Windows 11, APPDATA,           /v/Claude/claude_desktop_config.json
            CURSOR,         Linux,      XDG_CONFIG_HOME,   /h/.cursor/mcp.json
            VSCODE,         Linux,      NONE,              /h/.config/Code/User/mcp.json
            CODEX,          Linux,      NONE,              /h/.codex/config.toml
            CODEX,          Linux,      CODEX_HOME,        /v/config.toml
            GEMINI_CLI,     Linux,      XDG_CONFIG_HOME,   /h/.gemini/settings.json
            GEMINI_CLI,     Windows 11, GEMINI_CLI_HOME,   /v/.gemini/settings.json
            OPENCODE,       Mac OS X,   XDG_CONFIG_HOME,   /v/opencode/opencode.json
            """)
    void eachHostsFileIsFoundAtItsUsualPath(KnownHost host, String system, String variable, Path expected) {
        assertThat(host.file(new Environment(Map.of("HOME", "/h", variable, "/v")), system))
                .isEqualTo(expected);
    }

    @Test
    void claudeDesktopOnWindowsGetsTheFileThatItsPackageReads() throws IOException {
        Environment windows = new Environment(Map.of("HOME", folder.toString()));
        Path usual = folder.resolve("AppData/Roaming/Claude/claude_desktop_config.json");
        Path packages = folder.resolve("AppData/Local/Packages");
        Path packaged = packages.resolve("Claude_b2/LocalCache/Roaming/Claude/claude_desktop_config.json");

        Files.createDirectories(packages.resolve("ClaudeHelper_a1"));
        assertThat(KnownHost.CLAUDE_DESKTOP.file(windows, "Windows 11")).isEqualTo(usual);
        Files.createDirectories(packages.resolve("Claude_b2"));
        assertThat(KnownHost.CLAUDE_DESKTOP.file(windows, "Windows 11")).isEqualTo(packaged);
        PathUtils.touch(usual);
        assertThat(KnownHost.CLAUDE_DESKTOP.file(windows, "Windows 11")).isEqualTo(usual);
        PathUtils.touch(packaged);
        Files.createDirectories(packages.resolve("Claude_a0"));
        assertThat(KnownHost.CLAUDE_DESKTOP.file(windows, "Windows 11")).isEqualTo(packaged);

        Environment moved = new Environment(Map.of(
                "HOME", "/h", "LOCALAPPDATA", folder.resolve("AppData/Local").toString()));
        assertThat(KnownHost.CLAUDE_DESKTOP.file(moved, "Windows 10")).isEqualTo(packaged);
    }

    @Test
    void openCodesFileWithCommentsComesFirst() throws IOException {
        Path file = Files.createFile(
                Files.createDirectory(folder.resolve("opencode")).resolve("opencode.jsonc"));
        assertThat(KnownHost.OPENCODE.file(new Environment(Map.of("XDG_CONFIG_HOME", folder.toString())), "Linux"))
                .isEqualTo(file);
    }

    @Test
    void aNewFileIsPrivateAndHasNoBackup() throws IOException {
        Path path = folder.resolve("new/mcp.json");
        assertThat(new HostFile(path).replace("", "text")).isEmpty();
        assertThat(path).hasContent("text");
        assertThat(Files.getPosixFilePermissions(path)).isEqualTo(fromString("rw-------"));
    }

    @Test
    void aLinkItsPermissionsAndEveryBackupAreKept() throws IOException {
        Path real = Files.writeString(
                Files.createDirectory(folder.resolve("dotfiles")).resolve("real"), "first");
        Files.setPosixFilePermissions(real, fromString("rw-r-----"));
        HostFile file = new HostFile(Files.createSymbolicLink(folder.resolve("mcp.json"), Path.of("dotfiles/real")));

        Path backup = file.replace("first", "2nd").orElseThrow();
        assertThat(file.replace("2nd", "third").orElseThrow()).hasContent("2nd");

        assertThat(backup).isEqualTo(folder.resolve("mcp.json.1.bak")).hasContent("first");
        assertThat(file.path()).isSymbolicLink().hasContent("third");
        assertThat(real.getParent().toFile().list()).containsExactly("real");
        assertThat(Files.getPosixFilePermissions(real))
                .isEqualTo(Files.getPosixFilePermissions(backup))
                .isEqualTo(fromString("rw-r-----"));
    }

    @Test
    void whatTheHostWroteMeanwhileIsNotLost() throws IOException {
        Path path = Files.writeString(folder.resolve("mcp.json"), "newer");
        assertThatThrownBy(() -> new HostFile(path).replace("older", "ours")).hasMessageContaining("changed meanwhile");
        assertThat(path).hasContent("newer");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16", "UTF-16LE", "windows-1252"})
    void anotherEncodingIsRefused(Charset charset) throws IOException {
        assertRefused(Files.writeString(folder.resolve("mcp.json"), "{\"é\": 1}", charset), "not UTF-8");
    }

    @Test
    void aFileThatCannotBeReplacedIsRefused() throws IOException {
        assertRefused(folder, "not a file");
        assertRefused(Files.createSymbolicLink(folder.resolve("link"), Path.of("gone")), "link to nothing");
        Path file = Files.createFile(folder.resolve("file"));
        assertRefused(Files.createLink(folder.resolve("twin"), file), "hard link");
        assertRefused(Files.setPosixFilePermissions(file, fromString("r--r--r--")), "read-only");
    }

    private static void assertRefused(Path path, String cause) {
        assertThatThrownBy(new HostFile(path)::read).hasMessageContaining(cause);
    }
}
