package io.clickhousex.compat;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Login;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.JarRun;
import io.clickhousex.testing.jar.JarServer;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OfficialStartupIT {
    @TempDir
    Path home;

    @Test
    void everyFaultIsListedAtOnce() {
        JarRun run = JarRun.of(
                OfficialJar.bare()
                        .env("FASTMCP_SERVER_AUTH", "fastmcp.server.auth.providers.workos.AuthKitProvider")
                        .env("MCP_MIDDLEWARE_MODULE", "checks")
                        .env("CLICKHOUSE_MCP_QUERY_TIMEOUT", "0")
                        .env("CLICKHOUSE_MCP_MAX_WORKERS", "many")
                        .env("CLICKHOUSE_PORT", "84430")
                        .env("CLICKHOUSE_TLS_MODE", "strict")
                        .env("CLICKHOUSE_MCP_SERVER_TRANSPORT", "websocket"),
                home);

        assertThat(run.exitCode()).isOne();
        assertThat(run.out()).isEmpty();
        assertThat(run.err().lines()).hasSize(10);
        assertThat(run.err())
                .containsSubsequence(
                        "FASTMCP_SERVER_AUTH", "MCP_CLICKHOUSE_HTTP_OAUTH_ISSUER", "MCP_MIDDLEWARE_MODULE", "plugin")
                .contains(
                        "CLICKHOUSE_HOST is not set",
                        "CLICKHOUSE_USER is not set",
                        "CLICKHOUSE_PASSWORD is not set",
                        "CLICKHOUSE_MCP_QUERY_TIMEOUT must be",
                        "CLICKHOUSE_MCP_MAX_WORKERS must be",
                        "CLICKHOUSE_PORT must be",
                        "CLICKHOUSE_TLS_MODE needs CLICKHOUSE_CLIENT_CERT",
                        "must be stdio, http or sse");
    }

    @Test
    void withClickHouseDisabledThereAreNoToolsAndNoVariablesAreNeeded() {
        try (OfficialJar jar = OfficialJar.start(OfficialJar.bare().env("CLICKHOUSE_ENABLED", "false"))) {
            assertThat(jar.tools()).isEmpty();
        }
    }

    @Test
    void withoutTheFlagOfficialVariablesAreIgnoredAndTheEnvFileIsRead() throws IOException {
        Files.writeString(
                home.resolve("ours.env"),
                "MCP_CLICKHOUSE_DSN=" + TestClickHouse.shared().dsn());
        try (JarServer jar = JarServer.builder()
                .home(home)
                .arguments("--env-file=~/ours.env")
                .env(Map.of(
                        "CLICKHOUSE_DATABASE",
                        "absent",
                        "CLICKHOUSE_ALLOW_WRITE_ACCESS",
                        "true",
                        "MCP_MIDDLEWARE_MODULE",
                        "checks"))
                .start()) {
            assertThat(jar.client().listTools().tools())
                    .extracting(McpSchema.Tool::name)
                    .containsExactly("list_profiles", "run_query", "analyze_query");
            assertThat(jar.reply("run_query", Map.of("sql", "SELECT 1 AS n")).field("data"))
                    .isEqualTo("n\r\n1\r\n");
        }
    }

    @Test
    void processVariablesWinOverTheEnvFile() throws IOException {
        Path file = envFile();
        try (OfficialJar jar = OfficialJar.start(
                OfficialJar.bare().arguments("--env-file", file.toString()).env("CLICKHOUSE_DATABASE", "system"))) {
            assertThat(jar.rows("SELECT currentDatabase()")).isEqualTo("[[\"system\"]]");
        }
    }

    @Test
    void doctorTakesTheCompatAndEnvFileOptions() throws IOException {
        JarRun run = JarRun.of(
                JarServer.builder()
                        .arguments("doctor", "--env-file", envFile().toString(), "--compat", "official")
                        .env("CLICKHOUSE_DATABASE", "system")
                        .env("CLICKHOUSE_MCP_MAX_WORKERS", "3"),
                home);

        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.out())
                .contains("/system")
                .containsPattern("allow_write +false +default")
                .containsPattern("max_concurrent_queries +3 +CLICKHOUSE_MCP_MAX_WORKERS")
                .doesNotContain(Login.PASSWORD, "MCP_CLICKHOUSE_DSN");
    }

    @Test
    void setupNamesTheEnvFileAndCopiesNothingFromIt() throws IOException {
        Path file = Files.writeString(
                home.resolve("ours.env"),
                "MCP_CLICKHOUSE_DSN=" + TestClickHouse.shared().dsn());
        // A file in the cache's place spares the making of a class archive.
        Files.createFile(home.resolve(".cache"));
        JarRun run = JarRun.of(JarServer.builder().arguments("setup", "cursor", "--env-file", "~/ours.env"), home);

        assertThat(run.out()).containsSubsequence("--env-file", file.toString()).doesNotContain("MCP_CLICKHOUSE_DSN");
    }

    @Test
    void anEnvFileIsReadOnlyWhenNamed() throws Exception {
        envFile();
        Process process =
                OfficialJar.bare().process(home).directory(home.toFile()).start();
        process.getOutputStream().close();

        assertThat(process.errorReader().lines()).contains("CLICKHOUSE_HOST is not set.");
        assertThat(process.waitFor()).isOne();
    }

    private Path envFile() throws IOException {
        Map<String, String> variables = OfficialJar.variables(Login.ADMIN);
        variables.put("CLICKHOUSE_DATABASE", "absent");
        return Files.writeString(
                home.resolve(".env"),
                variables.entrySet().stream()
                        .map(entry -> entry.getKey() + "='" + entry.getValue() + "'")
                        .collect(joining("\n")));
    }
}
