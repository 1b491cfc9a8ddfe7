package io.clickhousex.testing.jar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.TestClickHouse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The packaged JAR with {@code --http}, on a free loopback port. */
public final class HttpJar implements AutoCloseable {
    public static final String TOKEN = "test-token-5c1e9b";

    private static final Pattern LISTENING = Pattern.compile("Listening on (\\S+/mcp)\\R");

    private final Process process;
    private final Path log;
    private final URI url;

    private HttpJar(JarServer.Builder jar, Path home) throws IOException {
        log = Files.createTempFile(home, "log", null);
        process = jar.process(home)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            Eventually.holds(
                    "the JAR listens",
                    () -> !process.isAlive() || LISTENING.matcher(log()).find());
            Matcher listening = LISTENING.matcher(log());
            assertThat(listening.find())
                    .as("the JAR listens. Its log:%n%s", log())
                    .isTrue();
            url = URI.create(listening.group(1));
        } catch (AssertionError e) {
            process.destroyForcibly();
            throw e;
        }
    }

    /** A launch to add variables to. It does not yet say who may call. */
    public static JarServer.Builder launch() {
        return JarServer.builder().arguments("--http").env("MCP_CLICKHOUSE_HTTP_PORT", "0");
    }

    /** A launch on the shared server that admits {@link #TOKEN}. */
    public static JarServer.Builder withToken() {
        return launch().env("MCP_CLICKHOUSE_HTTP_AUTH_TOKEN", TOKEN)
                .env("MCP_CLICKHOUSE_DSN", TestClickHouse.shared().dsn());
    }

    public static HttpJar start(JarServer.Builder jar, Path home) {
        try {
            return new HttpJar(jar, home);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** That of {@code /mcp}. */
    public URI url() {
        return url;
    }

    /** A client that sends {@link #TOKEN}. */
    public HttpHost host(Generation generation) {
        return anonymous(generation).bearer(TOKEN);
    }

    public HttpHost anonymous(Generation generation) {
        return new HttpHost(url, generation, Map.of());
    }

    /** Both outputs so far. */
    public String log() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Process process() {
        return process;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
