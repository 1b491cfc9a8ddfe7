package io.clickhousex.intercept;

import static io.clickhousex.testing.jar.Generation.CLASSIC;
import static io.clickhousex.testing.jar.Generation.MODERN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.core.UserException;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.HttpHost;
import io.clickhousex.testing.jar.HttpJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class InterceptorChainIT {
    private static HttpJar jar;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        jar = HttpJar.start(
                HttpJar.withToken()
                        .arguments("--plugin", PluginJars.scripted(home).toString())
                        .env("MCP_CLICKHOUSE_ALLOW_WRITE", "true")
                        .env("MCP_CLICKHOUSE_DESTRUCTIVE", "confirm"),
                home);
    }

    @AfterAll
    static void stop() {
        jar.close();
    }

    @Test
    void anInterceptorWrapsACallAndCannotAlterIt() {
        Map<String, ?> arguments = Map.of("sql", "SELECT {n:UInt32} * 7", "parameters", Map.of("n", 123456));
        assertThat(acting("tamper").call("run_query", arguments).text()).contains("864192");
        assertThat(jar.log().lines())
                .anyMatch(line ->
                        line.matches("saw tools/call run_query .*n=123456.* token=false error=false .*864192.*"));
    }

    @ParameterizedTest
    @EnumSource
    void anInterceptorMayRefuseAnyRequest(Generation generation) {
        HttpHost host = jar.host(generation).header("X-Act", "refuse");
        HttpHost.Answer call = host.query("SELECT 1");
        assertThat(call.text()).isEqualTo("Not tools/call.");
        assertThat(call.result().path("isError").asBoolean()).isTrue();
        assertThat(host.request(1, "resources/read", Map.of("uri", "chx://profiles"))
                        .join()
                        .body())
                .contains("Not resources/read.");
        HttpHost.Answer list = host.request(7, "tools/list", Map.of()).join();
        assertThat(list.status()).isEqualTo(403);
        assertThat(list.messages().get(0).path("id").asInt()).isEqualTo(7);
        assertThat(list.messages().get(0).at("/error/message").asText()).isEqualTo("Not tools/list.");
    }

    @ParameterizedTest
    @CsvSource({
        "throw, a-private-cause",
        "forget, returned without proceeding",
        "use-our-library, ClassNotFoundException: com.google",
        "blank-database, The database is null or blank",
        "twice, proceeds once",
        "late-change, already proceeded"
    })
    void aFaultFailsTheCallAndGoesToTheLogAlone(String act, String cause) {
        assertThat(acting(act).query("SELECT 6 * 7").text())
                .isEqualTo("A plugin of this server failed. Ask its operator to read the log.");
        assertThat(jar.log()).contains(cause);
    }

    @Test
    void aLateRefusalSaysThatTheWriteMayHaveRun() {
        Map<String, ?> write = Map.of("sql", "INSERT INTO FUNCTION null('n UInt8') VALUES (1)");
        assertThat(acting("late-refusal").call("run_command", write).text())
                .startsWith("Withheld. The statement may already have run");
        assertThat(acting("refuse").call("run_command", write).text()).isEqualTo("Not tools/call.");
    }

    @Test
    void overridesSettingsRolesAndTimeoutsForOneCall() {
        String sql =
                "SELECT concat('threads=', value, ' ', toString(changed)) FROM system.settings WHERE name = 'max_threads'";
        assertThat(acting("setting").query(sql).text()).contains("threads=3 1");
        assertThat(acting("").query(sql).text()).contains("threads=").doesNotContain("threads=3 1");
        assertThat(acting("role").query("SELECT 1").text()).contains("no_such_role");
        assertThat(acting("timeout").query("SELECT sleep(3)").text()).contains("1 s");
    }

    @Test
    void anInterceptorCannotLiftAProtection() {
        assertThat(acting("lift-readonly").query("SELECT 1").text()).contains("may not set 'readonly'");
        assertThat(acting("setting")
                        .query("SELECT 'readonly=' || toString(getSetting('readonly'))")
                        .text())
                .contains("readonly=1");
        assertThat(acting("setting").query("SELECT 1 SETTINGS readonly = 0").text())
                .isEqualTo(acting("").query("SELECT 1 SETTINGS readonly = 0").text())
                .contains("SETTINGS");
    }

    @Test
    void aRequestForApprovalPassesThrough() {
        HttpHost host = acting("").addressed("tools/call", Map.of("name", "run_command"));
        assertThat(host.post("""
                {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {
                  "name": "run_command", "arguments": {"sql": "DROP TABLE IF EXISTS never_made"},
                  "_meta": {"io.modelcontextprotocol/protocolVersion": "2026-07-28",
                            "io.modelcontextprotocol/clientCapabilities": {"elicitation": {"form": {}}}}}}""").result().has("requestState")).isTrue();
        assertThat(jar.log()).contains("error=true Not run yet");
    }

    @Test
    void everyRequestOfABatchIsIntercepted() {
        HttpHost.Answer answer = jar.host(CLASSIC).header("X-Act", "refuse").post("""
                [{"jsonrpc": "2.0", "method": "notifications/initialized"}, {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}]""");
        assertThat(answer.status()).isEqualTo(403);
    }

    @Test
    void aJarThatYieldsNoInterceptorStopsTheStart(@TempDir Path folder) throws IOException {
        assertUnusable(folder.resolve("absent.jar"), "is not a file");
        assertUnusable(folder, "is not a file");
        assertUnusable(Files.writeString(folder.resolve("text.jar"), "text"), "cannot be read as a JAR");
        assertUnusable(PluginJars.listingOnly(folder, ""), "lists no interceptor");
        assertUnusable(
                PluginJars.listingOnly(Files.createDirectory(folder.resolve("more")), "a.Typo"), "a.Typo not found");
    }

    private static void assertUnusable(Path jar, String cause) {
        assertThatThrownBy(() -> PluginChain.load(List.of(jar)))
                .isInstanceOf(UserException.class)
                .hasMessageContainingAll(jar.toString(), cause);
    }

    private static HttpHost acting(String act) {
        return jar.host(MODERN).header("X-Act", act);
    }
}
