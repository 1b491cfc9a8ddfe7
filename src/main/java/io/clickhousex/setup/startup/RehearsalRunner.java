package io.clickhousex.setup.startup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.core.UserException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Runs this Java on a JAR in a home of its own, and without the user's variables, so that it reaches no real database.
 *
 * @param work an empty folder, in which each run starts
 */
public record RehearsalRunner(Path jar, Path work) {
    private static final int PATIENCE_MINUTES = 3;
    private static final String LOG = "log";

    /** Has the server hold a first conversation. With options, it also loads their parser. */
    public void rehearse(List<String> flags, boolean withOptions) throws IOException, InterruptedException {
        try (CannedClickHouse database = new CannedClickHouse()) {
            Path config = work.resolve(".config/mcp-clickhousex/config.json");
            Files.createDirectories(config.getParent());
            Files.writeString(config, "{\"profiles\": {\"default\": {\"description\": \"A rehearsal\"}}}");
            ProcessBuilder launch = java(flags, withOptions ? List.of("--config", config.toString()) : List.of());
            launch.environment().put("MCP_CLICKHOUSE_DSN", database.dsn());
            Process server = start(launch.redirectError(work.resolve(LOG).toFile()));
            try {
                TrainingRun.playWith(server);
                awaitSuccess(server);
            } finally {
                server.destroyForcibly().waitFor();
            }
        }
    }

    /** For flags with which Java writes an archive in place of running the JAR. */
    public void dump(List<String> flags) throws IOException, InterruptedException {
        awaitSuccess(start(java(flags, List.of())
                .redirectErrorStream(true)
                .redirectOutput(work.resolve(LOG).toFile())));
    }

    private ProcessBuilder java(List<String> flags, List<String> arguments) {
        ProcessBuilder launch = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString())
                .directory(work.toFile());
        launch.command().addAll(flags);
        launch.command().addAll(List.of("-jar", jar.toString()));
        launch.command().addAll(arguments);
        launch.environment().keySet().removeIf(name -> !name.matches("(?i)LANG|LC_.*|SystemRoot"));
        launch.environment().put("HOME", work.toString());
        launch.environment().put("USERPROFILE", work.toString());
        return launch;
    }

    private static Process start(ProcessBuilder launch) throws IOException {
        Process process = launch.start();
        var unused = process.onExit()
                .completeOnTimeout(process, PATIENCE_MINUTES, TimeUnit.MINUTES)
                .thenAccept(late -> late.toHandle().destroyForcibly());
        return process;
    }

    private void awaitSuccess(Process process) throws IOException, InterruptedException {
        if (process.waitFor() != 0) {
            String lastLine = new String(Files.readAllBytes(work.resolve(LOG)), UTF_8)
                    .strip()
                    .lines()
                    .reduce("", (earlier, later) -> later);
            throw new UserException("Java ended with status " + process.exitValue() + ". " + lastLine);
        }
    }
}
