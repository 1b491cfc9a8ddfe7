package io.clickhousex.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.JarRun;
import io.clickhousex.testing.jar.JarServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineIT {
    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(strings = {"--version", "-V"})
    void printsTheVersion(String flag) {
        JarRun run = run(flag);
        assertThat(run.exitCode()).isZero();
        assertThat(run.out().strip()).matches("mcp-clickhousex \\d+\\.\\d+\\.\\d+");
    }

    @Test
    void errorsAreReadInALocaleWithOtherDigits() {
        try (JarServer server = JarServer.builder()
                .plainly()
                .jvmFlags("-Duser.language=ar", "-Duser.country=EG", "-Djava.locale.providers=CLDR")
                .env("MCP_CLICKHOUSE_DSN", TestClickHouse.shared().dsn())
                .start()) {
            assertThat(server.reply("run_query", Map.of("sql", "SELECT numbr FROM numbers(1)"))
                            .text())
                    .contains("numbr", "UNKNOWN_IDENTIFIER");
        }
    }

    @Test
    void warnsOnStandardErrorAndExitsAtTheEndOfInput() {
        JarRun run = JarRun.of(JarServer.builder().env("MCP_CLICKHOUSE_PROFILES_A_QUERY_MAX_ROWS", "5000"), home);
        assertThat(run.exitCode()).isZero();
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains("MCP_CLICKHOUSE_PROFILES_A_QUERY_MAX_ROWS", "1000");
    }

    @Test
    void servesTheProfilesOfANamedFileInUtf8WhateverTheLocale() throws IOException {
        Path file = Files.writeString(
                home.resolve("my config.json"),
                "{\"profiles\": {\"Shop\": {\"dsn\": \""
                        + TestClickHouse.shared().dsn() + "\"}}}");
        try (JarServer server = JarServer.builder()
                .plainly()
                .jvmFlags("-Dfile.encoding=windows-1252")
                .arguments("--config", file.toString())
                .start()) {
            var arguments = Map.of("sql", "SELECT hex('é表') AS `é表`", "profile", "shop");
            assertThat(server.reply("run_query", arguments).field("data")).isEqualTo("é表\r\nC3A9E8A1A8\r\n");
            assertThat(server.stderr()).isEmpty();
        }
    }

    private JarRun run(String... arguments) {
        return JarRun.of(JarServer.builder().arguments(arguments), home);
    }
}
