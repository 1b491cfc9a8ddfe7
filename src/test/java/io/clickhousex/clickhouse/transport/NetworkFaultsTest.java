package io.clickhousex.clickhouse.transport;

import static io.clickhousex.testing.TestClickHouse.withOption;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.clickhouse.GatewayCaller;
import io.clickhousex.clickhouse.MarkedStatement;
import io.clickhousex.core.CallContext;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.network.RecordingProxy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class NetworkFaultsTest {
    private static final String READ = "SELECT 'the read'";
    private static final String WRITE = "INSERT INTO faults_rows SELECT 1";

    private final TestClickHouse server = TestClickHouse.shared();
    private RecordingProxy relay;
    private GatewayCaller caller;

    @BeforeEach
    void start() throws IOException {
        server.execute("CREATE OR REPLACE TABLE faults_rows (n UInt8) ENGINE = Memory");
        relay = new RecordingProxy(server.dsn());
        // With this option, the driver's own HTTP client would repeat a request after a 503.
        caller = new GatewayCaller(withOption(relay.dsn(), "send_receive_timeout", "20"));
    }

    @AfterEach
    void stop() throws IOException {
        caller.close();
        relay.close();
        server.execute("DROP TABLE faults_rows");
    }

    @ParameterizedTest
    @ValueSource(ints = {502, 503, 504})
    void aReadIsTriedAgain(int status) {
        relay.once(READ, (request, link) -> link.answer(status, ""));
        assertThat(caller.text(READ)).isEqualTo("the read");
        assertThat(relay.requests(READ)).hasSize(2);
    }

    @Test
    void retriesEndAtTheDeadline() {
        relay.always((request, link) -> link.answer(503, ""));
        try (GatewayCaller hasty = new GatewayCaller(relay.dsn(), GatewayCaller.TIMEOUT, "1")) {
            assertThat(hasty.error(READ)).contains("'prod'", "HTTP 503", "waking");
        }
    }

    @Test
    void aShortTimeoutWhileConnectingDoesNotFailAnotherCall() {
        relay.always((request, link) -> link.answer(503, ""));
        try (GatewayCaller mixed = new GatewayCaller(relay.dsn(), GatewayCaller.WRITE_TIMEOUT, "1")) {
            var hasty = GatewayCaller.inThread(() -> mixed.write(WRITE));
            MarkedStatement.await("it connects", () -> relay.connections() > 0);
            var patient = mixed.start(READ, CallContext.detached());
            assertThat(hasty.join()).contains("'prod'");
            relay.always(RecordingProxy.PASS);
            assertThat(patient.join()).isEqualTo("the read");
            assertThat(relay.requests(WRITE)).isEmpty();
        }
    }

    @Test
    void staleConnectionsFailNoCall() throws IOException {
        assertThat(Stream.generate(() -> caller.start("SELECT sleep(0.2)", CallContext.detached()))
                        .limit(8)
                        .toList())
                .allMatch(call -> call.join().equals("0"));
        caller.write(WRITE);
        relay.dropConnections();
        assertThat(caller.write(WRITE).rows()).isEqualTo(1);
        assertThat(caller.text(READ)).isEqualTo("the read");
    }

    @Test
    void retriesAreFewWhenAServerAlwaysHangsUp() {
        caller.text("SELECT 1");
        relay.always((request, link) -> link.drop());
        assertThat(caller.error(READ)).contains("'prod'", "closed the connection");
        assertThat(relay.requests(READ)).hasSize(3);
    }

    @Test
    void aReadThatBreaksOffIsAnErrorAndIsNotRepeated() {
        String sql = "SELECT number FROM numbers(100000)";
        relay.once(sql, (request, link) -> link.forwardAndCut(request, 20_000));
        assertThat(caller.error(sql)).contains("broke off");
        assertThat(relay.requests(sql)).hasSize(1);
    }

    @Test
    void anAnswerWithoutAnEndMarkerIsNotTakenAsComplete() {
        String sql = "SELECT number FROM numbers(3)";
        relay.once(sql, (request, link) -> {
            link.send("HTTP/1.0 200 OK\r\nX-ClickHouse-Query-Id: 1\r\n\r\nnumber\nUInt64\n0\n");
            link.drop();
        });
        assertThat(caller.read(sql, 10).notes()).singleElement().asString().contains("lost rows");
        assertThat(caller.read(sql, 10).notes()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"502, true", "503, true", "504, true", "500, true", "429, false", "401, false", "307, false"})
    void aWriteIsSentOnce(int status, boolean mayHaveRun) {
        relay.once(WRITE, (request, link) -> link.answer(status, "Retry-After: 0\r\nLocation: /moved\r\n"));
        assertThatThrownBy(() -> caller.write(WRITE))
                .hasMessageContaining("HTTP " + status)
                .matches(failure -> failure.getMessage().contains("outcome is unknown") == mayHaveRun);
        assertThat(relay.requests(WRITE)).hasSize(1);
    }

    @Test
    void aWriteWhoseAnswerIsLostGivesItsId() {
        relay.once(WRITE, (request, link) -> link.forwardAndCut(request, 0));
        String message = GatewayCaller.inThread(() -> caller.write(WRITE)).join();
        String id = relay.requests(WRITE).get(0).replaceFirst("(?s).*?query_id=([\\w-]+).*", "$1");
        assertThat(message).contains("outcome is unknown", id);
        assertThat(server.query("SELECT count() FROM faults_rows")).isEqualTo("1\n");
    }

    @Test
    void silenceEndsAtSendReceiveTimeout() {
        relay.once(READ, (request, link) -> {});
        try (GatewayCaller hasty = new GatewayCaller(withOption(relay.dsn(), "send_receive_timeout", "1"))) {
            assertThat(hasty.error(READ)).contains("send_receive_timeout");
        }
    }

    @Test
    void aServerThatNeverAnswersIsNamed() {
        relay.always((request, link) -> {});
        try (GatewayCaller hasty = new GatewayCaller(relay.dsn(), GatewayCaller.TIMEOUT, "1")) {
            assertThat(hasty.error(READ)).contains("Timed out", "'prod' did not answer");
        }
    }

    @Test
    void aClosedPortFailsWithoutRetries() throws IOException {
        // Bound but not listening, so that the port stays ours.
        try (Socket held = new Socket()) {
            held.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            try (GatewayCaller lost =
                    new GatewayCaller("http://127.0.0.1:" + held.getLocalPort(), GatewayCaller.TIMEOUT, "300")) {
                assertThat(lost.error(READ)).contains("'prod'", "refused the connection", "Start ClickHouse");
                assertThatThrownBy(() -> lost.write(WRITE)).hasMessageNotContaining("unknown");
            }
        }
    }

    /** The embedded engine has no native listener, so its answer to HTTP is played here. */
    @Test
    void theNativePortIsRecognised() {
        relay.always((request, link) -> {
            link.send("HTTP/1.0 400 Bad Request\r\n\r\nPort 9000 is for clickhouse-client program\r\n");
            link.drop();
        });
        assertThat(caller.error(READ)).contains("'prod'", "native port", "8123", "8443");
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 404})
    void anotherServiceIsNotTakenForClickHouse(int status) {
        relay.always((request, link) -> link.answer(status, ""));
        assertThat(caller.error(READ)).contains("'prod'", "as ClickHouse does", "proxy_path");
    }

    @Test
    void httpsAtAPlainPortNamesTheScheme() {
        try (GatewayCaller wrong = new GatewayCaller(withOption(server.dsn(), "secure", "true"))) {
            assertThat(wrong.error(READ)).contains("'prod'", "does not speak TLS", "http://");
        }
    }

    @Test
    void rolesAndATokenAreSent() {
        relay.always((request, link) -> link.answer(401, ""));
        try (GatewayCaller bearer =
                new GatewayCaller("http://127.0.0.1:" + relay.port() + "?access_token=t0ken&role=a&role=b%2Cc")) {
            assertThat(bearer.error(READ)).contains("HTTP 401").doesNotContain("t0ken");
        }
        assertThat(relay.requests(""))
                .singleElement()
                .asString()
                .contains("role=a&role=b%2Cc", "Bearer t0ken")
                .doesNotContain("Basic");
    }
}
