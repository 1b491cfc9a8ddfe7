package io.clickhousex.compat;

import static io.clickhousex.testing.jar.Generation.CLASSIC;
import static io.clickhousex.testing.jar.Generation.MODERN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.clickhousex.config.input.PercentEncoding;
import io.clickhousex.core.Json;
import io.clickhousex.testing.Embedded;
import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.HttpJar;
import io.clickhousex.testing.jar.JarServer;
import io.clickhousex.testing.jar.RawHost;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Embedded
class ChdbToolIT {
    private static final String TOOL = "run_chdb_select_query";
    private static Path sales;
    private static RawHost host;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        sales = Files.writeString(folder.resolve("sales.csv"), "city,id\nKöln,9007199254740993\nOslo,2\n");
        host = RawHost.start(withChdb(OfficialJar.launch()).env("CLICKHOUSE_ALLOW_WRITE_ACCESS", "true"));
    }

    @AfterAll
    static void stop() {
        host.close();
    }

    @Test
    void readsAnyFileAsRowObjects() {
        String rows = "[{\"city\":\"Köln\",\"id\":\"9007199254740993\"},{\"city\":\"Oslo\",\"id\":2}]";
        Path relative = Path.of("").toAbsolutePath().relativize(sales);

        assertThat(text("SELECT * FROM file('" + sales + "')")).isEqualTo(rows);
        assertThat(text("SELECT * FROM file('" + relative + "') SETTINGS format_csv_delimiter = ','"))
                .isEqualTo(rows);
        assertThat(text("DESCRIBE file('" + sales + "')")).startsWith("[{\"name\":\"city\"");
        assertThat(text("SELECT 1 WHERE 0")).isEqualTo("[]");
    }

    @Test
    void aFileIsReadAsIntended() throws IOException {
        Path file = Files.writeString(
                sales.resolveSibling("german.csv"),
                Character.toString(0xFEFF) + "Sales\r\ncity;id\r\nKöln;1\r\nOslo;2\r\n\r\n");

        assertThat(query("SELECT * FROM file('" + file + "')")
                        .at("/content/1/text")
                        .asText())
                .contains("separated by semicolons");
        assertThat(query("SELECT sum(id) AS s FROM file('" + file + "')")
                        .at("/content/0/text")
                        .asText())
                .isEqualTo("[{\"s\":3}]");
    }

    @Test
    void theErrorForARefusedSettingDoesNotAdviseADsn() {
        assertThat(text("SELECT 1 SETTINGS max_threads = 1"))
                .contains("max_threads", "Remove it.")
                .doesNotContain("DSN");
    }

    @Test
    void readsAUrl() throws IOException {
        HttpServer site = site();
        try {
            assertThat(text("SELECT * FROM url('http://127.0.0.1:%d/', CSV, 'n UInt8')"
                            .formatted(site.getAddress().getPort())))
                    .isEqualTo("[{\"n\":7}]");
        } finally {
            site.stop(0);
        }
    }

    @Test
    void onlyReadsEvenWithWriteAccess() {
        Path target = sales.resolveSibling("written.csv");

        assertThat(text("INSERT INTO FUNCTION file('" + target + "') SELECT 1")).contains("read-only");
        assertThat(query("CREATE TABLE t (n UInt8) ENGINE = Memory")
                        .path("isError")
                        .asBoolean())
                .isTrue();
        assertThat(target).doesNotExist();
    }

    @Test
    void aSecondBlockSaysThatRowsAreMissing() {
        JsonNode many = query("SELECT number FROM numbers(10001)").path("content");
        JsonNode wide = query("SELECT repeat('x', 400000) AS s FROM numbers(3)").path("content");

        assertThat(query("SELECT number FROM numbers(10000)").path("content")).hasSize(1);
        assertThat(Json.tree(many.path(0).path("text").asText()).size()).isEqualTo(10_000);
        assertThat(many.path(1).path("text").asText()).startsWith("Truncated: only the first 10000 rows");
        assertThat(wide.path(1).path("text").asText()).startsWith("Truncated: only the first 2 rows");
    }

    @ParameterizedTest
    @EnumSource
    void thePromptIsListedAndGiven(Generation generation) {
        JsonNode listed = ask(generation, "prompts/list", Map.of()).at("/result/prompts");
        JsonNode message = ask(generation, "prompts/get", Map.of("name", "chdb_initial_prompt"))
                .at("/result/messages/0");

        assertThat(listed.findValuesAsText("name")).containsExactly("chdb_initial_prompt");
        assertThat(message.path("role").asText()).isEqualTo("user");
        assertThat(message.at("/content/text").asText()).contains(TOOL, "file(", "url(");
        assertThat(ask(generation, "prompts/get", Map.of("name", "other"))
                        .at("/error/code")
                        .asInt())
                .isEqualTo(-32602);
        assertThat(ask(generation, "prompts/get", Map.of()).at("/error/code").asInt())
                .isEqualTo(-32602);
        assertThat(ask(generation, "tools/list", Map.of()).at("/result/tools"))
                .extracting(tool -> tool.path("name").asText())
                .containsExactly("list_databases", "list_tables", "run_query", TOOL);
        assertThat(host.stderr()).isEmpty();
    }

    @Test
    void promptsAreAdvertisedOnlyWithChdb() {
        try (RawHost plain = RawHost.start(OfficialJar.launch())) {
            assertThat(plain.ask(plain.request(MODERN, "server/discover", Map.of()))
                            .at("/result/capabilities")
                            .fieldNames())
                    .toIterable()
                    .contains("tools")
                    .doesNotContain("prompts");
        }
        assertThat(ask(MODERN, "server/discover", Map.of())
                        .at("/result/capabilities")
                        .has("prompts"))
                .isTrue();
    }

    @Test
    void chdbAloneOverHttpWarnsAndOpensItsDataPath(@TempDir Path home) {
        Path data = home.resolve("kept data?");
        try (JarServer writer = JarServer.start(Map.of(
                "MCP_CLICKHOUSE_DSN",
                "chdb://" + PercentEncoding.encode(data.toString()),
                "MCP_CLICKHOUSE_ALLOW_WRITE",
                "true",
                "CHDB_LIBRARY_PATH",
                TestClickHouse.library().toString()))) {
            String sql = "CREATE TABLE kept ENGINE = MergeTree ORDER BY n AS SELECT 7 AS n";
            assertThat(writer.reply("run_command", Map.of("sql", sql)).field("written_rows"))
                    .isEqualTo("1");
        }
        JarServer.Builder launch = withChdb(OfficialJar.bare())
                .arguments("--http")
                .env("CLICKHOUSE_ENABLED", "false")
                .env("CHDB_DATA_PATH", "~/kept data?")
                .env("CLICKHOUSE_MCP_BIND_PORT", "0")
                .env("CLICKHOUSE_MCP_AUTH_TOKEN", HttpJar.TOKEN);
        try (HttpJar jar = HttpJar.start(launch, home)) {
            Eventually.holds(
                    "it is up",
                    () -> jar.anonymous(CLASSIC).at("/health").send("GET").status() == 200);

            assertThat(jar.log()).contains("Warning: CHDB_ENABLED lets every caller read this server's files");
            assertThat(jar.host(CLASSIC)
                            .initialize()
                            .result()
                            .path("capabilities")
                            .has("prompts"))
                    .isTrue();
            assertThat(jar.host(MODERN)
                            .request(1, "tools/list", Map.of())
                            .join()
                            .result()
                            .path("tools"))
                    .hasSize(1);
            assertThat(jar.host(MODERN)
                            .call(TOOL, Map.of("query", "SELECT * FROM kept"))
                            .text())
                    .isEqualTo("[{\"n\":7}]");
        }
    }

    /** Serves one row of CSV. */
    static HttpServer site() throws IOException {
        HttpServer site = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        site.createContext("/", exchange -> {
            boolean isHead = exchange.getRequestMethod().equals("HEAD");
            exchange.sendResponseHeaders(200, isHead ? -1 : 0);
            if (!isHead) {
                exchange.getResponseBody().write("7\n".getBytes(UTF_8));
            }
            exchange.close();
        });
        site.start();
        return site;
    }

    private static JarServer.Builder withChdb(JarServer.Builder launch) {
        return launch.env("CHDB_ENABLED", "true")
                .env("CHDB_LIBRARY_PATH", TestClickHouse.library().toString());
    }

    private static JsonNode ask(Generation generation, String method, Map<String, ?> params) {
        return host.ask(host.request(generation, method, params));
    }

    private static JsonNode query(String sql) {
        return host.call(CLASSIC, TOOL, Map.of("query", sql));
    }

    private static String text(String sql) {
        return RawHost.text(query(sql));
    }
}
