package io.clickhousex.compat;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.app.CommandRun;
import io.clickhousex.testing.Login;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A wrong variable that went unnoticed would start a server, so the tests have a time limit. */
@Timeout(60)
class OfficialVariablesTest {
    @TempDir
    Path home;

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
        Map<String, String> variables = OfficialJar.variables(Login.ADMIN);
        variables.put("CLICKHOUSE_MCP_BIND_PORT", "0");
        for (String pair : given.split(" ", -1)) {
            variables.put("CLICKHOUSE_" + pair.split("=", 2)[0], pair.split("=", 2)[1]);
        }
        CommandRun run = CommandRun.of(home, variables, "--compat", "official");

        assertThat(run.exitCode()).isOne();
        assertThat(run.err()).contains(message).doesNotContain(Login.PASSWORD);
    }
}
