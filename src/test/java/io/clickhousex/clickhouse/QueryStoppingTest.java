package io.clickhousex.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.clickhouse.rows.ReadOutcome;
import io.clickhousex.core.CallContext;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(60)
class QueryStoppingTest {
    private final TestClickHouse server = TestClickHouse.shared();
    private final CallContext call = CallContext.detached();

    @OwnLogins
    @ParameterizedTest
    @EnumSource(
            names = {
                "ADMIN",
                "READONLY_1",
                "READONLY_2",
                "CONSTRAINED",
                "CONSTRAINED_BREAK",
                "QUERY_CACHE",
                "SELECT_ONLY"
            })
    void cancellingStopsTheQuery(Login login) {
        try (GatewayCaller caller = new GatewayCaller(server.dsn(login));
                MarkedStatement query = MarkedStatement.silent()) {
            CompletableFuture<String> answer = caller.start(query.sql(), call);
            query.awaitRunning(1);
            call.cancellation().cancel();
            assertThat(answer.join()).isEqualTo("The call was cancelled.");
            query.awaitRunning(0);
            assertThat(caller.text("SELECT 1")).isEqualTo("1");
        }
    }

    @OwnLogins
    @Test
    void theTimeoutHoldsOnEveryKindOfLogin() {
        List<CompletableFuture<String>> answers = new ArrayList<>();
        try (MarkedStatement query = MarkedStatement.silent()) {
            for (Login login : List.of(
                    Login.READONLY_1, Login.READONLY_2, Login.CONSTRAINED, Login.QUERY_CACHE, Login.SELECT_ONLY)) {
                answers.add(GatewayCaller.inThread(() -> {
                    try (GatewayCaller caller = new GatewayCaller(server.dsn(login), GatewayCaller.TIMEOUT, "2")) {
                        return caller.text(query.sql());
                    }
                }));
            }
            assertThat(answers)
                    .map(CompletableFuture::join)
                    .containsOnly(
                            "Timed out after 2 s (query_command_timeout_seconds). Narrow the query, or aggregate.");
            query.awaitRunning(0);
        }
    }

    @OwnLogins
    @Test
    void aLoginThatCannotStopAQueryIsGivenItsId() {
        try (GatewayCaller caller = new GatewayCaller(server.dsn(Login.READONLY_1_SELECT_ONLY));
                MarkedStatement query = MarkedStatement.silent()) {
            CompletableFuture<String> answer = caller.start(query.sql(), call);
            query.awaitRunning(1);
            String id = query.id();
            call.cancellation().cancel();
            assertThat(answer.join()).contains("may still be running", id);
        }
    }

    @OwnLogins
    @ParameterizedTest
    @EnumSource(names = {"ADMIN", "READONLY_1", "SELECT_ONLY", "READONLY_1_SELECT_ONLY"})
    void theCapStopsAnEndlessResult(Login login) {
        try (GatewayCaller caller = new GatewayCaller(server.dsn(login));
                MarkedStatement query = MarkedStatement.of("SELECT number, repeat('z', 80) FROM numbers(1e15)")) {
            ReadOutcome outcome = caller.read(query.sql(), 500);
            assertThat(outcome.rows()).isEqualTo(500);
            assertThat(outcome.truncated()).isTrue();
            query.awaitRunning(0);
        }
    }

    /** The server then writes nothing more, so it cannot notice by itself, and our read is blocked. */
    @OwnLogins
    @ParameterizedTest
    @EnumSource(names = {"ADMIN", "READONLY_1", "SELECT_ONLY"})
    void theCapStopsAResultThatHasStalled(Login login) {
        try (GatewayCaller caller = new GatewayCaller(server.dsn(login));
                MarkedStatement query = MarkedStatement.of(
                        "SELECT * FROM (SELECT number, repeat('z', 80) FROM numbers(1e15) WHERE number + sleep(0.05) < 60000)")) {
            ReadOutcome outcome = caller.read(query.sql(), 500);
            assertThat(outcome.truncated()).isTrue();
            assertThat(outcome.notes()).isEmpty();
            query.awaitRunning(0);
        }
    }

    @Test
    void aCancelledWriteIsStoppedAndItsOutcomeIsUnknown() {
        server.execute("CREATE OR REPLACE TABLE stopping_rows (n UInt64) ENGINE = Null");
        try (GatewayCaller caller = new GatewayCaller(server.dsn());
                MarkedStatement query = MarkedStatement.silent()) {
            var answer = GatewayCaller.inThread(() -> caller.write("INSERT INTO stopping_rows " + query.sql(), call));
            query.awaitRunning(1);
            String id = query.id();
            call.cancellation().cancel();
            assertThat(answer.join())
                    .contains("cancelled", "outcome is unknown", id)
                    .doesNotContain("running");
            query.awaitRunning(0);
        }
        try (GatewayCaller caller = new GatewayCaller(server.dsn(), GatewayCaller.WRITE_TIMEOUT, "1");
                MarkedStatement query = MarkedStatement.silent()) {
            caller.text("SELECT 1");
            assertThatThrownBy(() -> caller.write("INSERT INTO stopping_rows " + query.sql()))
                    .hasMessageContainingAll("Timed out", "outcome is unknown", "mcp-clickhousex-");
            query.awaitRunning(0);
        }
        server.execute("DROP TABLE stopping_rows");
    }

    @OwnLogins
    @Test
    void twentyCallsOverlapAndClosingStopsThem() {
        try (MarkedStatement query = MarkedStatement.silent()) {
            List<CompletableFuture<String>> answers;
            try (GatewayCaller caller = new GatewayCaller(server.dsn(Login.READONLY_1))) {
                answers = Stream.generate(() -> caller.start(query.sql(), CallContext.detached()))
                        .limit(20)
                        .toList();
                query.awaitRunning(20);
            }
            assertThat(answers)
                    .map(CompletableFuture::join)
                    .allMatch(answer -> answer.startsWith("The call was cancelled."));
            query.awaitRunning(0);
        }
    }

    @Test
    void callsQueueWithinTheirDeadline() {
        try (GatewayCaller caller = new GatewayCaller(
                        server.dsn(), "max_concurrent_queries", "1", GatewayCaller.WRITE_TIMEOUT, "1");
                MarkedStatement query = MarkedStatement.silent()) {
            CompletableFuture<String> first = caller.start(query.sql(), call);
            query.awaitRunning(1);
            CompletableFuture<String> patient = caller.start("SELECT 2", CallContext.detached());
            assertThatThrownBy(() -> caller.write("CREATE DATABASE stopping_never"))
                    .hasMessageContainingAll("Timed out", "max_concurrent_queries", "did not run");
            assertThat(patient).isNotDone();
            call.cancellation().cancel();
            assertThat(first.join()).contains("cancelled");
            assertThat(patient.join()).isEqualTo("2");
            assertThat(caller.text("EXISTS DATABASE stopping_never")).isEqualTo("0");
        }
    }
}
