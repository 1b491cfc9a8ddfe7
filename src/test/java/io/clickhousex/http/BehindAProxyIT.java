package io.clickhousex.http;

import static io.clickhousex.testing.jar.Generation.CLASSIC;
import static io.clickhousex.testing.jar.Generation.MODERN;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.jar.HttpHost;
import io.clickhousex.testing.jar.HttpJar;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One server set up from a file, whose database never answers. */
class BehindAProxyIT {
    private static final String KEY = "X-API-Key: " + HttpJar.TOKEN;

    private static ServerSocket silentDatabase;
    private static HttpJar jar;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        silentDatabase = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        Path file = Files.writeString(home.resolve("config.json"), """
                {"server": {"allowed_hosts": ["mcp.example.test", "127.0.0.1:*"], "http_trusted_proxies": "127.0.0.0/8",
                            "allowed_origins": ["https://app.example.test", "http://localhost:*"],
                            "auth_token": "%s", "auth_header": "X-API-Key", "client_timeout_seconds": 1}}""".formatted(HttpJar.TOKEN));
        jar = HttpJar.start(
                HttpJar.launch()
                        .arguments("--config", file.toString())
                        .env("MCP_CLICKHOUSE_DSN", "http://127.0.0.1:" + silentDatabase.getLocalPort()),
                home);
    }

    @AfterAll
    static void stop() throws IOException {
        jar.close();
        silentDatabase.close();
    }

    /** 405 is the answer to a GET that has passed every check. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Host: mcp.example.test                                                           | 405
            Host: mcp.example.test:8443                                                      | 421
            Host: 127.0.0.1:9                                                                | 405
            Host: 127.0.0.1                                                                  | 421
            Host: localhost:9                                                                | 421
            Host: pod;X-Forwarded-Host: mcp.example.test                                     | 405
            Host: mcp.example.test;X-Forwarded-Host: other.test                              | 421
            Host: mcp.example.test;X-Forwarded-Host:                                         | 421
            Host: mcp.example.test;X-Forwarded-Host: 127.0.0.1:*                             | 421
            Host: pod;X-Forwarded-Host: mcp.example.test, mcp.example.test                   | 421
            Host: pod;X-Forwarded-Host: mcp.example.test;X-Forwarded-Host: mcp.example.test  | 421
            Host: mcp.example.test;Origin: https://app.example.test                          | 405
            Host: mcp.example.test;Origin: http://localhost:5173                             | 405
            Host: mcp.example.test;Origin: http://app.example.test                           | 403
            Host: mcp.example.test;Origin: http://localhost:1.other.test                     | 403
            Host: mcp.example.test;Origin: null                                              | 403
            """)
    void checksHostAndOrigin(String headers, int status) throws IOException {
        assertThat(BareConnection.status(jar, "GET /mcp HTTP/1.1", headers.replace(";", "\r\n"), KEY))
                .isEqualTo(status);
    }

    @Test
    void aListedOriginPassesTheCorsPreflight() {
        HttpHost.Answer preflight = jar.anonymous(CLASSIC)
                .header("Origin", "https://app.example.test")
                .header("Access-Control-Request-Headers", "x-api-key")
                .send("OPTIONS");
        assertThat(preflight.status()).isEqualTo(204);
        assertThat(preflight.header("Access-Control-Allow-Origin")).isEqualTo("https://app.example.test");
        assertThat(preflight.header("Access-Control-Allow-Headers")).isEqualTo("x-api-key");
    }

    @Test
    void theTokenIsAcceptedOnlyInItsConfiguredHeader() {
        assertThat(jar.host(CLASSIC).initialize().status()).isEqualTo(401);
        assertThat(jar.anonymous(CLASSIC)
                        .header("x-api-key", "wrong")
                        .initialize()
                        .status())
                .isEqualTo(401);
        assertThat(jar.anonymous(MODERN)
                        .header("x-api-key", HttpJar.TOKEN)
                        .call("list_profiles", Map.of())
                        .text())
                .contains("default");
    }

    /** The check also outlasts the client's timeout, which must not end a request that the server is working on. */
    @Test
    void healthFailsWithNoDetail() {
        HttpHost.Answer answer = jar.anonymous(CLASSIC).at("/health").send("GET");
        assertThat(answer.status()).isEqualTo(503);
        assertThat(answer.body()).isEqualTo("Unavailable");
    }

    @Test
    void aStalledBodyGets408() throws IOException {
        assertThat(BareConnection.status(
                        jar,
                        "POST /mcp HTTP/1.1",
                        "Host: mcp.example.test",
                        KEY,
                        "Content-Type: application/json",
                        "Content-Length: 100"))
                .isEqualTo(408);
    }

    @ParameterizedTest
    @ValueSource(strings = {"X-Slow: ", "Content-Type: application/json\r\nContent-Length: 100000\r\n\r\n"})
    void aTricklingClientIsDropped(String opening) throws IOException {
        try (BareConnection wire = BareConnection.to(jar)) {
            wire.send("POST /mcp HTTP/1.1\r\nHost: mcp.example.test\r\n" + KEY + "\r\n" + opening);
            Eventually.holds("the server hangs up", () -> {
                try {
                    wire.send("x");
                    return false;
                } catch (IOException closed) {
                    return true;
                }
            });
        }
    }
}
