package io.clickhousex.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import io.clickhousex.testing.jar.JarRun;
import io.clickhousex.testing.jar.JarServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The ways to start the JAR. */
public record JarLauncher(Path home, String dsn, List<String> tunedCommand) {
    /** Where {@code -Pdist} leaves the unpacked archive. */
    public static List<String> packedCommand() {
        Path launcher =
                Path.of("target/dist-work/mcp-clickhousex/bin/mcp-clickhousex").toAbsolutePath();
        assertThat(launcher)
                .as("Build it with ./mvnw -Pdist package -DskipTests")
                .exists();
        return List.of(launcher.toString());
    }

    static JarLauncher bySetup(Path home, String dsn) {
        JarRun setup = JarRun.of(JarServer.builder().plainly().arguments("setup", "cursor"), home);
        assertThat(setup.exitCode()).as(setup.toString()).isZero();
        JsonNode entry = Json.tree(setup.out()).at("/mcpServers/clickhouse");
        List<String> command = new ArrayList<>(List.of(entry.required("command").asText()));
        entry.required("args").forEach(argument -> command.add(argument.asText()));
        return new JarLauncher(home, dsn, command);
    }

    ProcessBuilder plain() {
        return JarServer.builder().plainly().env("MCP_CLICKHOUSE_DSN", dsn).process(home);
    }

    /** With the command that {@code setup} printed. */
    ProcessBuilder tuned(Map<String, String> variables) {
        ProcessBuilder launch = plain().command(tunedCommand);
        launch.environment().putAll(variables);
        return launch;
    }

    ProcessBuilder packed() {
        return plain().command(packedCommand());
    }

    ProcessBuilder javaVersion() {
        return plain().command(tunedCommand.get(0), "-version").redirectError(ProcessBuilder.Redirect.DISCARD);
    }
}
