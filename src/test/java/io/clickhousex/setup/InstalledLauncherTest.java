package io.clickhousex.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.config.input.Environment;
import io.clickhousex.config.input.PackedInstallation;
import io.clickhousex.core.Json;
import io.clickhousex.core.UserException;
import io.clickhousex.setup.startup.JvmFlags;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InstalledLauncherTest {
    private static final Environment USER = new Environment(Map.of("HOME", "/home/me"));
    private static final String LAUNCHER = "/opt/ch/bin/mcp-clickhousex";
    private static final HostEntry ENTRY =
            new HostEntry(launcherIn("/opt/ch"), List.of(JvmFlags.SCHEMA_TOOLS), List.of(), List.of());

    @ParameterizedTest
    @ValueSource(
            strings = {
                "java -Xmx1g -Djava.locale.providers=SPI -Dmcp.clickhouse.schema=true -jar /old/mcp-clickhousex.jar",
                "/old/bin/mcp-clickhousex",
                "/old/bin/mcp-clickhousex -Dmcp.clickhouse.schema=true",
                "cmd /d /c call C:\\old\\bin\\mcp-clickhousex.cmd",
                "npx -y mcp-clickhousex@0.1.0",
                "mcp-clickhousex"
            })
    void anEarlierEntryOfAnyFormKeepsItsArguments(String earlier) {
        assertThat(ENTRY.inheriting(entry(earlier + " --plugin /p.jar")).command())
                .containsExactly(LAUNCHER, JvmFlags.SCHEMA_TOOLS, "--plugin", "/p.jar");
    }

    @Test
    void anotherServersArgumentsAreDropped() {
        assertThat(ENTRY.inheriting(entry("uv --directory /src/mcp-clickhousex run main.py"))
                        .command())
                .containsExactly(LAUNCHER, JvmFlags.SCHEMA_TOOLS);
    }

    @Test
    void thePythonServersArgumentsAreDropped() {
        assertThat(ENTRY.inheriting(entry("uvx --from mcp-clickhousex mcp-clickhousex"))
                        .command())
                .containsExactly(LAUNCHER, JvmFlags.SCHEMA_TOOLS);
    }

    @Test
    void aPropertyOfTheUsersIsNeitherDroppedNorShown() {
        HostEntry merged =
                ENTRY.inheriting(entry("java -Djavax.net.ssl.trustStorePassword=hunter2 -jar /mcp-clickhousex.jar"));
        assertThatThrownBy(merged::command)
                .isInstanceOf(UserException.class)
                .hasMessageContainingAll("-Djavax.net.ssl.trustStorePassword", "_JAVA_OPTIONS")
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource({
        "/home/me/.npm/_npx/1f/node_modules/p, true",
        "/home/me/.cache/pnpm/dlx/1f/2e/node_modules/.pnpm/p/node_modules/p, true",
        "/tmp/bunx-1000-mcp-clickhousex@latest/node_modules/p, true",
        "/usr/lib/node_modules/mcp-clickhousex/node_modules/p, false",
        "/home/me/dlx/mcp-clickhousex, false"
    })
    void onlyAPackageRunnersCacheIsLeftForACopy(String folder, boolean copied) {
        assertThat(launcherIn(folder).command(List.of(), List.of()))
                .singleElement()
                .asString()
                .startsWith(copied ? "/home/me/.local/share/mcp-clickhousex/" : folder);
    }

    private static InstalledLauncher launcherIn(String folder) {
        return InstalledLauncher.of(new PackedInstallation(Path.of(folder)), USER);
    }

    private static JsonNode entry(String command) {
        List<String> words = List.of(command.split(" ", -1));
        return Json.MAPPER.valueToTree(Map.of("command", words.get(0), "args", words.subList(1, words.size())));
    }
}
