package io.clickhousex.http.auth;

import static io.clickhousex.http.auth.ReplicaPair.as;
import static io.clickhousex.http.auth.ReplicaPair.audit;
import static io.clickhousex.http.auth.ReplicaPair.wrongKey;
import static io.clickhousex.testing.jar.Generation.CLASSIC;
import static io.clickhousex.testing.jar.Generation.MODERN;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.clickhousex.clickhouse.MarkedStatement;
import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.HttpHost;
import io.clickhousex.testing.jar.HttpJar;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Two replicas that share their folders, and callers who share a token but bring their own logins. */
@OwnLogins
class CallerIsolationIT {
    private static final TestClickHouse ENGINE = TestClickHouse.shared();
    private static final String WHO = "SELECT currentUser() AS who";
    private static final String OWNER = "admin";
    private static final String OTHER = "query_cache";

    @TempDir
    static Path root;

    private static ReplicaPair replicas;
    private static HttpJar one;
    private static HttpJar two;

    @BeforeAll
    static void start() throws IOException {
        ENGINE.execute("CREATE DATABASE callers");
        ENGINE.execute("CREATE TABLE callers.doomed (n UInt8) ENGINE = Memory");
        ENGINE.execute("CREATE TABLE callers.payroll (salary UInt32) ENGINE = Memory");
        replicas = ReplicaPair.start(root);
        one = replicas.one();
        two = replicas.two();
    }

    @AfterAll
    static void stop() {
        replicas.close();
        ENGINE.execute("DROP DATABASE callers");
    }

    @ParameterizedTest
    @EnumSource
    void aCallerUsesTheirOwnLoginAndNeverThatOfTheDsn(Generation generation) {
        assertThat(as(one, generation, OTHER).query(WHO).text()).contains(OTHER);
        assertThat(one.host(generation).query(WHO).text())
                .contains("X-ClickHouse-User")
                .doesNotContain(OWNER);
        assertThat(one.host(generation)
                        .header("X-ClickHouse-User", OWNER)
                        .query(WHO)
                        .text())
                .contains("needs your own ClickHouse login");
        assertThat(wrongKey(as(one, generation, OWNER)).query(WHO).text()).contains("rejected the login");
    }

    @ParameterizedTest
    @ValueSource(strings = {"default", "common"})
    void onlyItsMakerCanReadASnapshotOnAnyReplica(String profile) {
        Map<String, ?> arguments = Map.of("sql", "SELECT 6 * 7 AS n", "snapshot", true, "profile", profile);
        JsonNode made = fields(as(one, MODERN, OWNER).call("run_query", arguments));
        assertThat(made.has("snapshot_path")).isFalse();
        String uri = made.path("snapshot_uri").asText();

        for (Generation generation : Generation.values()) {
            HttpHost owner = as(two, generation, OWNER);
            assertThat(read(owner, uri).result().at("/contents/0/text").asText())
                    .isEqualTo("n\r\n42\r\n");
            for (HttpHost stranger : List.of(wrongKey(owner), as(two, generation, OTHER), two.host(generation))) {
                assertThat(read(stranger, uri).body()).contains("No such snapshot");
            }
        }
        assertThat(wrongKey(as(one, MODERN, OWNER)).call("run_query", arguments).text())
                .contains("rejected the login");
    }

    @Test
    void callersWithoutALoginShareTheirSnapshots() {
        String uri = fields(
                        one.host(MODERN).call("run_query", Map.of("sql", WHO, "snapshot", true, "profile", "common")))
                .path("snapshot_uri")
                .asText();
        assertThat(read(two.host(CLASSIC), uri).body()).contains("readonly_2");
        assertThat(read(as(two, CLASSIC, OWNER), uri).body()).contains("No such snapshot");
        assertThat(read(wrongKey(as(two, CLASSIC, OWNER)), uri).body()).contains("No such snapshot");
    }

    @Test
    void anExportComesByALinkThatOnlyItsMakerCanFollow() {
        Map<String, ?> arguments = Map.of("sql", WHO, "file", "q3/Größe 100%;.CSV");
        JsonNode made = fields(as(one, CLASSIC, OWNER).call("export_query", arguments));
        assertThat(made.has("path")).isFalse();
        assertThat(made.path("url").asText())
                .startsWith(one.url().resolve("/exports/").toString());
        String link = URI.create(made.path("url").asText()).getRawPath();

        HttpHost owner = as(two, CLASSIC, OWNER).at(link);
        HttpHost.Answer file = owner.send("GET");
        assertThat(file.body()).isEqualTo("who\r\nadmin\r\n");
        assertThat(file.header("Content-Disposition"))
                .isEqualTo("attachment; filename*=UTF-8''q3_Gr%C3%B6%C3%9Fe_100__.CSV");
        for (HttpHost stranger : List.of(wrongKey(owner), as(two, CLASSIC, OTHER), two.host(CLASSIC))) {
            assertThat(stranger.at(link).send("GET").status()).isEqualTo(404);
        }
        assertThat(two.anonymous(CLASSIC).at(link).send("GET").status()).isEqualTo(401);
        assertThat(owner.header("X-ClickHouse-User", "").send("GET").status()).isEqualTo(400);
        assertThat(owner.at("/exports/").send("GET").status()).isEqualTo(404);

        // A name is nobody's, so it tells nothing of another's files.
        assertThat(fields(as(two, CLASSIC, OTHER).call("export_query", arguments))
                        .has("url"))
                .isTrue();
        assertThat(owner.send("GET").body()).isEqualTo(file.body());
        assertThat(as(one, CLASSIC, OWNER)
                        .call("export_query", Map.of("sql", WHO, "file", "../a.csv"))
                        .text())
                .contains("must stay inside");
    }

    @Test
    void oneCallersCachedCatalogueIsHiddenFromOthers() {
        Map<String, ?> payroll = Map.of("table", "callers.payroll");
        HttpHost owner = as(one, MODERN, OWNER);
        assertThat(owner.call("describe_schema", payroll).text()).contains("salary");
        assertThat(owner.query("SELECT * FROM payroll").text()).contains("callers.payroll");
        for (HttpHost stranger : List.of(wrongKey(owner), as(one, MODERN, "select_only"))) {
            assertThat(stranger.call("describe_schema", payroll).text()).doesNotContain("salary");
            assertThat(stranger.query("SELECT * FROM payroll").text()).doesNotContain("callers");
        }
    }

    @Test
    void aWrongPasswordCannotCancelCallsOrUseAnotherCallersQuota() {
        HttpHost owner = as(one, CLASSIC, OWNER).inSession();
        HttpHost wrong = wrongKey(owner);
        try (MarkedStatement held = MarkedStatement.silent();
                MarkedStatement own = MarkedStatement.silent()) {
            // The profile with a login of its own lets wrong keys hold calls open, up to the limit that they share.
            var holding = fill(wrong, Map.of("sql", held.sql(), "profile", "common"));
            held.awaitRunning(2);
            assertThat(wrong.header("X-ClickHouse-User", "made-up").query(WHO).status())
                    .isEqualTo(429);
            assertThat(one.host(CLASSIC).query(WHO).status()).isEqualTo(200);

            var calls = fill(owner, Map.of("sql", own.sql()));
            own.awaitRunning(2);
            assertThat(owner.query(WHO).status()).isEqualTo(429);
            HttpHost other = owner.header("X-ClickHouse-User", OTHER);
            assertThat(other.query(WHO).text()).contains(OTHER);

            cancelAll(other);
            cancelAll(wrong);
            holding.forEach(CompletableFuture::join);
            held.awaitRunning(0);
            assertThat(own.running()).isEqualTo(2);

            cancelAll(owner);
            calls.forEach(CompletableFuture::join);
            own.awaitRunning(0);
            assertThat(audit(one))
                    .anyMatch(line -> line.path("outcome").asText().equals("cancelled"));
        }
    }

    @Test
    void anApprovalWorksOnlyForItsCallerAndOnceAcrossReplicas() {
        ENGINE.execute("INSERT INTO callers.doomed VALUES (1)");
        JsonNode question = truncate(as(one, MODERN, OWNER), Map.of()).join().result();
        assertThat(question.findPath("message").asText()).contains("as \"admin\"", "TRUNCATE");
        Map<String, ?> yes = Map.of(
                "requestState",
                question.path("requestState"),
                "inputResponses",
                Map.of("approval", Map.of("action", "accept", "content", Map.of("approve", true))));

        for (HttpHost stranger : List.of(as(two, MODERN, OTHER), wrongKey(as(two, MODERN, OWNER)))) {
            assertThat(truncate(stranger, yes).join().body()).contains("-32602");
        }
        assertThat(ENGINE.query("SELECT count() FROM callers.doomed")).isEqualTo("1\n");

        assertThat(truncate(as(two, MODERN, OWNER), yes).join().text()).contains("written_rows");
        assertThat(ENGINE.query("SELECT count() FROM callers.doomed")).isEqualTo("0\n");

        ENGINE.execute("INSERT INTO callers.doomed VALUES (1)");
        for (HttpJar replica : List.of(one, two)) {
            assertThat(truncate(as(replica, MODERN, OWNER), yes).join().body()).contains("input_required");
        }
        assertThat(truncate(as(one, CLASSIC, OWNER).inSession(), yes).join().text())
                .contains("this host cannot ask");
        assertThat(ENGINE.query("SELECT count() FROM callers.doomed")).isEqualTo("1\n");
        assertThat(audit(one)).anyMatch(line -> line.path("outcome").asText().equals("approval_asked"));
    }

    @Test
    void noErrorNamesAPath() {
        HttpHost host = as(one, MODERN, OWNER);
        assertThat(host.call("run_query", Map.of("sql", WHO, "profile", "broken"))
                        .text())
                .isEqualTo("Profile 'broken' cannot use its dsn. Tell the server's operator.");
        assertThat(host.call("export_query", Map.of("sql", WHO, "file", "a.csv", "profile", "blocked"))
                        .text())
                .contains("could not be written")
                .doesNotContain(root.toString(), "config.json");
    }

    @Test
    void eachCallLeavesOneAuditLineWithoutValues() {
        String sql = "SELECT {word:String} AS literal_in_sql FROM numbers(3)";
        HttpHost host = as(two, MODERN, "readonly_1");
        host.call("run_query", Map.of("sql", sql, "parameters", Map.of("word", "parameter-value")));
        host.query("SELECT throwIf(1, 'text-of-an-error')");
        wrongKey(host).call("server_status", Map.of());

        List<JsonNode> lines = audit(two).stream()
                .filter(line -> line.at("/caller/login").asText().equals("readonly_1"))
                .toList();
        assertThat(lines).extracting(line -> line.path("outcome").asText()).containsExactly("ok", "error");
        assertThat(lines.get(0).fieldNames())
                .toIterable()
                .containsExactly("time", "caller", "tool", "profile", "query_id", "rows", "duration_ms", "outcome");
        assertThat(lines.get(0).toString()).contains("\"tool\":\"run_query\",\"profile\":\"default\"", "\"rows\":3,");
        assertLogged(lines.get(0), "literal_in_sql");
        assertLogged(lines.get(1), "throwIf");
        assertThat(two.log())
                .contains("\"caller\":{},\"tool\":\"server_status\"")
                .doesNotContain(Login.PASSWORD, HttpJar.TOKEN, "wrong-key", "parameter-value", "literal_in_sql")
                .doesNotContain("text-of-an-error");
    }

    private static void assertLogged(JsonNode line, String text) {
        Eventually.holds("the query log has the audited id", () -> {
            ENGINE.execute("SYSTEM FLUSH LOGS");
            return ENGINE.query(
                            "SELECT query FROM system.query_log WHERE query_id = {id:String} AND query NOT LIKE 'EXPLAIN%'",
                            Map.of("param_id", line.path("query_id").asText()))
                    .contains(text);
        });
    }

    private static List<CompletableFuture<HttpHost.Answer>> fill(HttpHost host, Map<String, ?> arguments) {
        return IntStream.of(10, 11)
                .mapToObj(id -> host.begin(id, "run_query", arguments))
                .toList();
    }

    private static void cancelAll(HttpHost host) {
        IntStream.of(10, 11).forEach(id -> assertThat(host.cancel(id).status()).isEqualTo(202));
    }

    private static CompletableFuture<HttpHost.Answer> truncate(HttpHost host, Map<String, ?> answer) {
        Map<String, Object> params = new HashMap<>(answer);
        params.put("name", "run_command");
        params.put("arguments", Map.of("sql", "TRUNCATE TABLE callers.doomed"));
        params.put("_meta", Map.of("io.modelcontextprotocol/clientCapabilities", Map.of("elicitation", Map.of())));
        return host.request(1, "tools/call", params);
    }

    private static JsonNode fields(HttpHost.Answer answer) {
        assertThat(answer.body()).contains("structuredContent").doesNotContain(root.toString());
        return answer.result().path("structuredContent");
    }

    private static HttpHost.Answer read(HttpHost host, String uri) {
        return host.request(1, "resources/read", Map.of("uri", uri)).join();
    }
}
