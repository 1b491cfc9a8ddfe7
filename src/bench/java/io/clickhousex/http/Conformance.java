package io.clickhousex.http;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.core.Json;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.HttpJar;
import io.clickhousex.testing.jar.JarServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The official conformance suite against the JAR. Runs only when named, as docs/evidence.md shows. */
class Conformance {
    private static final String FIXTURE = "needs a tool or resource of the suite's sample server";
    private static final String UNDECLARED = "needs a capability that this server does not declare";

    /** What does not apply: a scenario, or {@code scenario/check}. Any other check must succeed. */
    private static final List<Map.Entry<String, String>> EXEMPT = List.of(
            entry("(tools-call|elicitation|input-required-result|json-schema)-.*", FIXTURE),
            entry("resources-(read-text|read-binary|templates-read)", FIXTURE),
            entry("http-custom-header-server-validation|server-sse-polling", FIXTURE),
            entry(
                    "server-stateless/sep-2575-(server-rejects-undeclared-capability|missing-capability-http-400"
                            + "|http-server-no-independent-requests-on-stream|server-no-log-without-loglevel)",
                    FIXTURE),
            entry("prompts-.*|completion-complete|resources-(un)?subscribe", UNDECLARED),
            entry("caching/sep-2549-prompts-list-caching-hints", UNDECLARED));

    private static NodeScripts node;
    private static HttpJar jar;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException, InterruptedException {
        node = NodeScripts.install();
        JarServer.Builder launch = HttpJar.launch()
                .env("MCP_CLICKHOUSE_DSN", TestClickHouse.shared().dsn())
                .env("MCP_CLICKHOUSE_TOOLSETS", "all")
                .env("MCP_CLICKHOUSE_ALLOW_WRITE", "true")
                // The suite sends no token, and expects a page on loopback to be let in.
                .env("MCP_CLICKHOUSE_HTTP_AUTH_DISABLED", "true")
                .env("MCP_CLICKHOUSE_HTTP_ALLOWED_ORIGINS", "http://127.0.0.1:*");
        jar = HttpJar.start(launch, home);
    }

    @AfterAll
    static void stop() {
        jar.close();
    }

    @ParameterizedTest
    @CsvSource({"2025-06-18, 6", "2025-11-25, 8", "2026-07-28, 8"})
    void everyScenarioThatAppliesPasses(String revision, int applicable, @TempDir Path results)
            throws IOException, InterruptedException {
        NodeScripts.Run suite = node.run(
                "node_modules/.bin/conformance",
                "server",
                "--url=" + jar.url(),
                "--suite=all",
                "--spec-version=" + revision,
                "--output-dir=" + results);
        List<String> passed = new ArrayList<>();
        int checks = 0;
        for (var scenario : scenarios(results).entrySet()) {
            Optional<String> exemption = exemption(scenario.getKey());
            if (exemption.isPresent()) {
                System.out.println(revision + " " + scenario.getKey() + ": " + exemption.get());
            } else {
                checks += assertPassed(revision, scenario.getKey(), scenario.getValue());
                passed.add(scenario.getKey());
            }
        }
        System.out.println(revision + " passes " + checks + " checks in " + passed);
        assertThat(passed).as(suite.output()).hasSize(applicable);
    }

    /** Returns how many checks succeeded. */
    private static int assertPassed(String revision, String scenario, JsonNode checks) {
        int successes = 0;
        for (JsonNode check : checks) {
            String name = scenario + "/" + check.path("id").asText();
            String status = check.path("status").asText();
            if (status.equals("SKIPPED") || exemption(name).isPresent()) {
                System.out.println(
                        revision + " " + name + ": " + exemption(name).orElse("skipped by the suite"));
            } else {
                assertThat(status).as(check.toPrettyString()).isIn("SUCCESS", "INFO");
                successes += status.equals("SUCCESS") ? 1 : 0;
            }
        }
        assertThat(successes).as(scenario).isPositive();
        return successes;
    }

    private static Optional<String> exemption(String name) {
        return EXEMPT.stream()
                .filter(rule -> name.matches(rule.getKey()))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    private static Map<String, JsonNode> scenarios(Path results) throws IOException {
        Map<String, JsonNode> checks = new TreeMap<>();
        try (Stream<Path> folders = Files.list(results)) {
            for (Path folder : folders.toList()) {
                checks.put(
                        folder.getFileName().toString().replaceFirst("^server-(.*)-\\d{4}-\\d\\d-\\d\\dT.*", "$1"),
                        Json.tree(Files.readString(folder.resolve("checks.json"))));
            }
        }
        return checks;
    }
}
