package io.clickhousex.clickhouse.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.clickhousex.clickhouse.GatewayCaller;
import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.core.Requester;
import io.clickhousex.core.UserException;
import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.network.RecordingProxy;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Settings and faults between us and the server, and what the caller is told of them. */
class ConnectionAdviceTest {
    private static final String DSN = TestClickHouse.shared().dsn();

    @Test
    void aQueryThatSendsHundredsOfProgressHeadersRunsOnce() throws IOException {
        String sql = "SELECT count() FROM numbers(400) WHERE sleepEachRow(0.003) = 0";
        try (RecordingProxy relay = new RecordingProxy(
                        DSN + (DSN.contains("?") ? "&" : "?")
                                + "send_progress_in_http_headers=1&http_headers_progress_interval_ms=1&interactive_delay=1000&max_block_size=1");
                GatewayCaller caller = new GatewayCaller(relay.dsn())) {
            assertThat(caller.text(sql)).isEqualTo("400");
            assertThat(relay.requests(sql)).hasSize(1);
        }
    }

    /** A DSN with `format` or `output_format` is refused outright. */
    @Test
    void settingsThatReshapeAResultAreNotPassedOnFromADsn() throws IOException {
        try (RecordingProxy relay = new RecordingProxy(Dsn.RESHAPING.stream()
                        .filter(name -> !Set.of("format", "output_format").contains(name))
                        .reduce(DSN, (dsn, name) -> TestClickHouse.withOption(dsn, name, "reshaped")));
                GatewayCaller caller = new GatewayCaller(relay.dsn())) {
            assertThat(caller.text("SELECT 7")).isEqualTo("7");
            assertThat(relay.requests("=reshaped")).isEmpty();
        }
    }

    /** No engine here has these settings, so the relay puts one into the login's list. */
    @ParameterizedTest
    @ValueSource(strings = {"filter", "sort", "run_query_in_background"})
    void aLoginThatReshapesResultsIsRefused(String setting) throws IOException {
        try (RecordingProxy relay = new RecordingProxy(DSN);
                GatewayCaller caller = new GatewayCaller(relay.dsn())) {
            String body = "a\tb\nString\tString\n26.8.1\t[[\"" + setting + "\",\"1\",\"\",\"\",\"0\",\"1\"]]\n";
            relay.once(
                    "system.settings",
                    (request, link) -> link.send("HTTP/1.1 200 OK\r\nX-ClickHouse-Query-Id: q\r\nContent-Length: "
                            + body.length() + "\r\n\r\n" + body));

            assertThat(caller.error("SELECT 1")).contains("The login's " + setting + " setting");
        }
    }

    @Test
    void aFrozenServerIsNotBlamedOnTheQuery() throws IOException {
        try (RecordingProxy relay = new RecordingProxy(DSN);
                GatewayCaller caller = new GatewayCaller(relay.dsn(), GatewayCaller.TIMEOUT, "1")) {
            Eventually.holds("it has logged in", () -> caller.error("SELECT 1") == null);
            relay.always((request, link) -> {});

            assertThat(caller.error("SELECT 1"))
                    .contains("is not answering", "Try again")
                    .doesNotContain("Narrow");
        }
    }

    @Test
    void aRemoteCallerLearnsTheProfileButNotItsAddress() throws IOException {
        Requester remote = new Requester(true, Optional.empty(), true, Map.of());
        try (RecordingProxy relay = new RecordingProxy(DSN);
                GatewayCaller caller = new GatewayCaller(relay.dsn())) {
            caller.text("SELECT 1");
            relay.always((request, link) -> link.drop());

            for (ThrowingCallable work :
                    List.<ThrowingCallable>of(() -> caller.text("SELECT 1"), () -> caller.write("SELECT 1"))) {
                UserException failure = catchThrowableOfType(UserException.class, work);
                assertThat(failure.getMessage()).contains("127.0.0.1:" + relay.port());
                assertThat(failure.messageFor(remote))
                        .contains("'prod'")
                        .doesNotContain("127.0.0.1", ":" + relay.port());
            }
        }
    }
}
