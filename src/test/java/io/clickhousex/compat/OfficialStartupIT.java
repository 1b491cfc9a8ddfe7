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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OfficialStartupIT {
    @TempDir
    Path home;

    @Test
    void everyFaultIsListedAtOnce() {
        JarRun run = JarRun.of(
                OfficialJar.bare()
                        .env("FASTMCP_SERVER_AUTH", "fastmcp.server.auth.providers.azure.AzureProvider")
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

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CA_CERT=ca.pem SECURE=false                   | CLICKHOUSE_CA_CERT needs CLICKHOUSE_SECURE=true and CLICKHOUSE_VERIFY=true
            CA_CERT=ca.pem SECURE=true VERIFY=false       | CLICKHOUSE_CA_CERT needs CLICKHOUSE_SECURE=true and CLICKHOUSE_VERIFY=true
            CLIENT_CERT=c.pem SECURE=false                | CLICKHOUSE_CLIENT_CERT needs CLICKHOUSE_SECURE=true
            CLIENT_CERT=c.pem SECURE=true TLS_MODE=both   | CLICKHOUSE_TLS_MODE must be mutual, proxy or strict
            MCP_SERVER_TRANSPORT=http                     | exactly one of CLICKHOUSE_MCP_AUTH_TOKEN
            MCP_SERVER_TRANSPORT=sse MCP_AUTH_TOKEN=t MCP_AUTH_DISABLED=true         | CLICKHOUSE_MCP_AUTH_DISABLED=true
            MCP_SERVER_TRANSPORT=http MCP_AUTH_DISABLED=true MCP_BIND_HOST=0.0.0.0   | CLICKHOUSE_MCP_ALLOWED_HOSTS
            MCP_SERVER_TRANSPORT=http MCP_AUTH_DISABLED=true MCP_TRUSTED_PROXIES=*   | CLICKHOUSE_MCP_TRUSTED_PROXIES: entry 1
            MCP_SERVER_TRANSPORT=http MCP_AUTH_DISABLED=true MCP_TRUSTED_PROXIES=::1,0.0.0.0/0       | entry 2
            MCP_SERVER_TRANSPORT=http MCP_AUTH_DISABLED=true MCP_TRUSTED_PROXIES=10.0.0.0/8,localhost | entry 2
            """)
    void variablesThatDoNotGoTogetherStopTheStart(String given, String message) {
        JarServer.Builder launch = OfficialJar.launch().env("CLICKHOUSE_MCP_BIND_PORT", "0");
        for (String pair : given.split(" ", -1)) {
            launch.env("CLICKHOUSE_" + pair.split("=", 2)[0], pair.split("=", 2)[1]);
        }
        JarRun run = JarRun.of(launch, home);

        assertThat(run.exitCode()).isOne();
        assertThat(run.err()).contains(message).doesNotContain(Login.PASSWORD);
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

    @ParameterizedTest
    @CsvSource({
        "--env-file ~/absent, 1, does not exist",
        "--env-file, 2, Missing required",
        "--compat other, 2, --compat",
        "demo --compat official, 2, for serving"
    })
    void aWrongOptionGetsOneLine(String arguments, int exitCode, String message) {
        JarRun run = JarRun.of(JarServer.builder().arguments(arguments.split(" ", -1)), home);

        assertThat(run.exitCode()).isEqualTo(exitCode);
        assertThat(run.err().lines()).singleElement().asString().contains(message);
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
