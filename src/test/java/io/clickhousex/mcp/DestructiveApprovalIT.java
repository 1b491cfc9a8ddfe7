package io.clickhousex.mcp;

import static io.clickhousex.testing.jar.Generation.CLASSIC;
import static io.clickhousex.testing.jar.Generation.MODERN;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clickhousex.core.Json;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.jar.Generation;
import io.clickhousex.testing.jar.JarServer;
import io.clickhousex.testing.jar.RawHost;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DestructiveApprovalIT {
    private static final TestClickHouse DATABASE = TestClickHouse.shared();
    private static final String TRUNCATE = "TRUNCATE TABLE approvals.{table:Identifier}";
    private static final JsonNode YES = Json.tree("{\"action\":\"accept\",\"content\":{\"approve\":true}}");

    private static RawHost host;

    @BeforeAll
    static void start() {
        DATABASE.execute("CREATE DATABASE approvals");
        DATABASE.execute("CREATE TABLE approvals.a (n UInt8) ENGINE = Memory");
        DATABASE.execute("CREATE TABLE approvals.b (n UInt8) ENGINE = Memory");
        host = hostWith(Map.of("elicitation", Map.of()));
    }

    @AfterAll
    static void stop() {
        host.close();
        DATABASE.execute("DROP DATABASE approvals");
    }

    @BeforeEach
    void fill() {
        DATABASE.execute("INSERT INTO approvals.a VALUES (1)");
        DATABASE.execute("INSERT INTO approvals.b VALUES (1)");
    }

    @ParameterizedTest
    @EnumSource
    void anApprovedStatementRuns(Generation generation) {
        PendingWrite question = ask(generation, truncate("confirm", "a"));
        assertThat(question.text()).contains("profile 'confirm'", TRUNCATE, "{\"table\":\"a\"}");
        assertThat(isIntact("a")).isTrue();

        assertThat(question.answer(YES).at("/structuredContent/query_id").asText())
                .isNotEmpty();
        assertThat(isIntact("a")).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void anythingButAClearYesDeclines(Generation generation) {
        for (String answer : List.of(
                "{\"action\":\"decline\",\"content\":{\"approve\":true}}",
                "{\"action\":\"cancel\"}",
                "{\"action\":\"accept\"}",
                "{\"action\":\"accept\",\"content\":{\"approve\":false}}")) {
            JsonNode result = ask(generation, truncate("confirm", "a")).answer(Json.tree(answer));
            assertThat(RawHost.text(result)).contains("was not run", "did not approve");
        }
        assertThat(isIntact("a")).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void aLossIsShownWithItsFiguresAndStaysApprovedAsTheyMove(Generation generation) {
        DATABASE.execute("CREATE OR REPLACE TABLE approvals.c ENGINE = MergeTree ORDER BY () AS SELECT 300 AS n");
        PendingWrite question =
                ask(generation, Map.of("profile", "confirm", "sql", "ALTER TABLE approvals.c MODIFY COLUMN n UInt8"));
        assertThat(question.text()).contains("1 of 1 rows of approvals.c: 300 becomes 44");

        DATABASE.execute("INSERT INTO approvals.c VALUES (1)");
        question.answer(YES);
        assertThat(DATABASE.query("SELECT sum(n) FROM approvals.c")).isEqualTo("45\n");
    }

    @Test
    void aHostThatCannotAskIsRefused() {
        for (Map<String, ?> capabilities :
                List.<Map<String, ?>>of(Map.of(), Map.of("elicitation", Map.of("url", Map.of())))) {
            try (RawHost mute = hostWith(capabilities)) {
                for (Generation generation : Generation.values()) {
                    assertThat(RawHost.text(mute.call(generation, "run_command", truncate("confirm", "a"))))
                            .contains("was not run", "this host cannot ask");
                }
            }
        }
        assertThat(isIntact("a")).isTrue();
    }

    @Test
    void aHostThatFailsToAskIsRefused() {
        PendingWrite question = ask(CLASSIC, truncate("confirm", "a"));
        host.send(Json.tree("{\"jsonrpc\":\"2.0\",\"id\":" + question.asked().path("id")
                + ",\"error\":{\"code\":-32601,\"message\":\"No\"}}"));
        assertThat(RawHost.text(host.reply(question.call().path("id")).path("result")))
                .contains("was not run");
        assertThat(isIntact("a")).isTrue();
    }

    @Test
    void aClassicApprovalSentAgainDoesNotAnswerTheNextQuestion() {
        PendingWrite first = ask(CLASSIC, truncate("confirm", "a"));
        first.answer(YES);
        fill();

        PendingWrite second = ask(CLASSIC, truncate("confirm", "a"));
        first.sendClassic(YES);
        assertThat(RawHost.text(second.answer(Json.tree("{\"action\":\"decline\"}"))))
                .contains("did not approve");
        assertThat(isIntact("a")).isTrue();
    }

    @Test
    void anApprovalAfterACancellationRunsNothing() {
        try (RawHost own = hostWith(Map.of("elicitation", Map.of()))) {
            PendingWrite question = PendingWrite.ask(own, CLASSIC, truncate("confirm", "a"));
            own.cancel(question.call().path("id"));
            question.sendClassic(YES);
            own.endInput();
            assertThat(own.drain()).noneMatch(message -> message.has("result"));
        }
        assertThat(isIntact("a")).isTrue();
    }

    @Test
    void aModernApprovalWorksOnlyOnce() {
        PendingWrite question = ask(MODERN, truncate("confirm", "a"));
        question.answer(YES);
        fill();
        assertThat(question.answer(YES).path("resultType").asText()).isEqualTo("input_required");
        assertThat(isIntact("a")).isTrue();
    }

    @Test
    void aDeclinedQuestionCannotBeApprovedLater() {
        PendingWrite question = ask(MODERN, truncate("confirm", "a"));
        question.answer(Json.tree("{\"action\":\"decline\"}"));
        assertThat(question.answer(YES).path("resultType").asText()).isEqualTo("input_required");
        assertThat(isIntact("a")).isTrue();
    }

    @Test
    void aModernApprovalFitsNoOtherCall() {
        Map<String, String> changes = Map.of(
                "sql", "TRUNCATE TABLE approvals.b",
                "parameters", "{\"table\": \"b\"}",
                "profile", "other",
                "database", "approvals");
        changes.forEach((argument, value) -> {
            ObjectNode retry = ask(MODERN, truncate("confirm", "a")).retry(YES);
            retry.withObject("/params/arguments").put(argument, value);
            assertThat(host.ask(retry).at("/result/resultType").asText())
                    .as(argument)
                    .isEqualTo("input_required");
        });
        assertThat(isIntact("a") && isIntact("b")).isTrue();
    }

    @Test
    void aModernApprovalNeedsItsUnalteredState() {
        ObjectNode retry = ask(MODERN, truncate("confirm", "a")).retry(YES);
        retry.withObject("/params")
                .put("requestState", "A" + retry.at("/params/requestState").asText());
        assertThat(host.ask(retry).at("/error/code").asInt()).isEqualTo(-32602);
        retry.withObject("/params").remove("requestState");
        assertThat(host.ask(retry).at("/result/resultType").asText()).isEqualTo("input_required");
        assertThat(isIntact("a")).isTrue();
    }

    @Test
    void theQuestionShowsInvisibleCharacters() {
        String sql = "TRUNCATE TABLE /* \u001B[8m\r\u202E\u2028 */ approvals.a";
        assertThat(ask(MODERN, Map.of("profile", "confirm", "sql", sql)).text())
                .contains("<U+001B>[8m<U+000D><U+202E><U+2028>");
    }

    @ParameterizedTest
    @EnumSource
    void destructiveStatementsDoNotRunUnderRefuseOrAnUnknownSetting(Generation generation) {
        for (String profile : List.of("refuse", "typo")) {
            assertThat(RawHost.text(host.call(generation, "run_command", truncate(profile, "a"))))
                    .contains("profile '" + profile + "' refuses destructive statements");
        }
        assertThat(isIntact("a")).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void noApprovalIsAskedForHarmlessWritesOrByDefault(Generation generation) {
        for (String profile : List.of("confirm", "refuse")) {
            Map<String, ?> insert = Map.of("profile", profile, "sql", "INSERT INTO approvals.a SELECT length('DROP')");
            assertThat(host.call(generation, "run_command", insert)
                            .at("/structuredContent/written_rows")
                            .asInt())
                    .isOne();
        }
        host.call(generation, "run_command", truncate("default", "a"));
        assertThat(isIntact("a")).isFalse();
    }

    private static RawHost hostWith(Map<String, ?> capabilities) {
        JarServer.Builder launch = JarLaunches.admin().env("MCP_CLICKHOUSE_ALLOW_WRITE", "true");
        Map.of("CONFIRM", "confirm", "OTHER", "confirm", "REFUSE", "refuse", "TYPO", "alow")
                .forEach((name, policy) -> launch.env("MCP_CLICKHOUSE_PROFILES_" + name + "_DSN", DATABASE.dsn())
                        .env("MCP_CLICKHOUSE_PROFILES_" + name + "_ALLOW_WRITE", "true")
                        .env("MCP_CLICKHOUSE_PROFILES_" + name + "_DESTRUCTIVE", policy));
        RawHost started = RawHost.launch(launch, capabilities);
        started.initialize(RawHost.CLASSIC_REVISION);
        return started;
    }

    private static PendingWrite ask(Generation generation, Map<String, ?> arguments) {
        return PendingWrite.ask(host, generation, arguments);
    }

    private static Map<String, ?> truncate(String profile, String table) {
        return Map.of("profile", profile, "sql", TRUNCATE, "parameters", Map.of("table", table));
    }

    private static boolean isIntact(String table) {
        return !DATABASE.query("SELECT count() FROM approvals." + table).equals("0\n");
    }
}
