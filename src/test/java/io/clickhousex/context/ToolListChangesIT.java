package io.clickhousex.context;

import static io.clickhousex.context.ContextServer.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.HttpHost;
import io.clickhousex.testing.jar.HttpJar;
import io.clickhousex.testing.jar.JarServer;
import io.clickhousex.testing.jar.RawHost;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ToolListChangesIT {
    private static final String CHANGED = "notifications/tools/list_changed";
    private static final Map<String, ?> FILTER = Map.of("notifications", Map.of("toolsListChanged", true));

    @TempDir
    Path folder;

    @BeforeEach
    void writeExample() {
        ContextServer.writeExample(folder);
    }

    @Test
    void bothGenerationsAreToldOnStdio() {
        try (RawHost host = RawHost.launch(
                JarServer.builder()
                        .env("MCP_CLICKHOUSE_DSN", TestClickHouse.shared().dsn())
                        .env("MCP_CLICKHOUSE_CONTEXT", folder.toString()),
                Map.of())) {
            JsonNode greeting = host.initialize(RawHost.CLASSIC_REVISION);
            assertThat(greeting.at("/capabilities/tools/listChanged").asBoolean())
                    .isTrue();
            assertThat(greeting.path("instructions").asText()).contains("euros");
            JsonNode subscription = host.send(host.request(Generation.MODERN, "subscriptions/listen", FILTER));
            host.take(message -> message.path("method").asText().endsWith("acknowledged"));
            write(folder, "queries/answer.sql", "SELECT 42");
            host.take(message -> message.path("method").asText().equals(CHANGED) && message.has("params"));
            host.take(message -> message.path("method").asText().equals(CHANGED) && !message.has("params"));
            for (Generation generation : Generation.values()) {
                assertThat(host.ask(host.request(generation, "tools/list", Map.of()))
                                .at("/result/tools"))
                        .extracting(tool -> tool.path("name").asText())
                        .containsExactly(
                                "list_profiles",
                                "run_query",
                                "analyze_query",
                                "get_context",
                                "answer",
                                "revenue_by_city");
                assertThat(RawHost.text(host.call(generation, "answer", Map.of())))
                        .contains("42");
            }
            assertThat(host.endInput()).isZero();
            assertThat(host.reply(subscription).has("result"))
                    .as("a graceful end")
                    .isTrue();
            assertThat(host.stderr()).isEmpty();
        }
    }

    @Test
    @OwnLogins
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void everyKindOfStreamIsToldOverHttpAndEachCallerSeesItsOwnViews(@TempDir Path home) throws IOException {
        JarServer.Builder launch = HttpJar.withToken()
                .env(Map.of(
                        "MCP_CLICKHOUSE_CONTEXT",
                        folder.toString(),
                        "MCP_CLICKHOUSE_VIEW_TOOLS",
                        "team.*",
                        "MCP_CLICKHOUSE_CREDENTIALS",
                        "caller",
                        "MCP_CLICKHOUSE_HTTP_SSE",
                        "true",
                        "MCP_CLICKHOUSE_HTTP_MAX_CALLS",
                        "2"));
        try (HttpJar jar = HttpJar.start(launch, home)) {
            HttpHost classic = as(Login.ADMIN, jar.host(Generation.CLASSIC));
            HttpHost modern = as(Login.ADMIN, jar.host(Generation.MODERN));
            List<BufferedReader> streams = Stream.of(
                            classic.open(), classic.at("/sse").open(), modern.open("subscriptions/listen", FILTER))
                    .map(stream -> new BufferedReader(new InputStreamReader(stream, UTF_8)))
                    .toList();
            write(folder, "README.md", "Money is in pounds.");
            write(folder, "queries/me.sql", "SELECT currentUser()");
            assertThat(streams).allMatch(stream -> stream.lines().anyMatch(line -> line.contains(CHANGED)));
            assertThat(classic.initialize().body()).contains("pounds");
            assertThat(modern.request(1, "server/discover", Map.of()).join().body())
                    .contains("pounds");
            for (Generation generation : Generation.values()) {
                HttpHost narrow = as(Login.SELECT_ONLY, jar.host(generation));
                assertThat(as(Login.ADMIN, jar.host(generation))
                                .call("riders_in", Map.of("cities", List.of("Lyon")))
                                .text())
                        .contains("10");
                assertThat(narrow.request(1, "tools/list", Map.of()).join().body())
                        .contains("revenue_by_city")
                        .doesNotContain("riders_in");
                assertThat(narrow.call("me", Map.of()).text()).contains(Login.SELECT_ONLY.user());
            }
            assertThat(jar.log()).contains("\"tool\":\"me\"").doesNotContain("Exception");
            jar.process().destroy();
            assertThat(streams.get(2).lines()).as("a graceful end").anyMatch(line -> line.contains("\"result\""));
        }
    }

    private static HttpHost as(Login login, HttpHost host) {
        return host.header("X-ClickHouse-User", login.user()).header("X-ClickHouse-Key", Login.PASSWORD);
    }
}
