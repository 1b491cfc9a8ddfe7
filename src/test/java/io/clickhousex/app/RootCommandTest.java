package io.clickhousex.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RootCommandTest {
    @TempDir
    Path home;

    @Test
    void printsHelp() {
        CommandRun run = run("--help");
        assertThat(run.exitCode()).isZero();
        assertThat(run.out()).contains("--config", "demo", "MCP_CLICKHOUSE_DSN");
    }

    @ParameterizedTest
    @CsvSource({
        "--nope, Unknown option '--nope'",
        "--password=hunter2, Unknown option '--password'",
        "http://me:hunter2@example.invalid, Unexpected argument",
        "--config, Missing required parameter"
    })
    void refusesAnUnknownArgumentInOneLine(String argument, String reason) {
        CommandRun run = run(argument);
        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).startsWith(reason).doesNotContain("hunter2").hasLineCount(1);
    }

    @Test
    void aNamedFileThatCannotBeReadIsAnError() {
        CommandRun run = run("--config", "~/absent.json");
        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err()).contains(home.resolve("absent.json").toString()).hasLineCount(1);
    }

    @ParameterizedTest
    @CsvSource({
        "--env-file ~/absent, 1, does not exist",
        "--env-file, 2, Missing required",
        "--compat other, 2, --compat",
        "demo --compat official, 2, for serving"
    })
    void aWrongOptionGetsOneLine(String arguments, int exitCode, String message) {
        CommandRun run = run(arguments.split(" ", -1));

        assertThat(run.exitCode()).isEqualTo(exitCode);
        assertThat(run.err().lines()).singleElement().asString().contains(message);
    }

    private CommandRun run(String... arguments) {
        return CommandRun.of(home, Map.of(), arguments);
    }
}
