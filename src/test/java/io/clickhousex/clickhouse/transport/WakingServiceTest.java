package io.clickhousex.clickhouse.transport;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.clickhouse.GatewayCaller;
import io.clickhousex.clickhouse.MarkedStatement;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Confirmation;
import io.clickhousex.testing.TestClickHouse;
import io.clickhousex.testing.network.RecordingProxy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A proxy holds requests as the balancer of an idle ClickHouse Cloud service does. */
@Timeout(60)
class WakingServiceTest {
    private static final Duration WAKING = Duration.ofMillis(2_500);

    private final List<String> progress = new CopyOnWriteArrayList<>();
    private final CallContext call = CallContext.detached().with(progress::add, Confirmation.UNAVAILABLE);
    private RecordingProxy service;

    @BeforeEach
    void start() throws IOException {
        service = new RecordingProxy(TestClickHouse.shared().dsn());
    }

    @AfterEach
    void stop() throws IOException {
        service.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void wakingDoesNotCountAgainstTheTimeout(boolean hasLoggedIn) {
        try (GatewayCaller caller = caller("50")) {
            if (hasLoggedIn) {
                caller.text("SELECT 1");
            }
            CompletableFuture<String> awake = new CompletableFuture<>();
            service.always((request, link) -> {
                awake.join();
                link.forward(request);
            });
            CompletableFuture<String> answer = caller.start("SELECT 'awake'", call);
            var unused = awake.completeOnTimeout("", WAKING.toMillis(), TimeUnit.MILLISECONDS);

            assertThat(answer.join()).isEqualTo("awake");
            assertThat(progress).first().asString().contains("to wake");
            assertThat(service.requests("'awake'")).hasSize(1);
        }
    }

    @Test
    void aServiceThatNeverWakesIsGivenUpAtItsOwnLimit() {
        service.always((request, link) -> {});
        try (GatewayCaller caller = caller("3")) {
            assertThat(caller.error("SELECT 1"))
                    .contains("Timed out after 3 s (wake_timeout_seconds)", "nothing was run");
        }
    }

    @Test
    void aHeldHandshakeIsWaitedForInTheSameWay() throws IOException {
        try (ServerSocket mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                GatewayCaller caller = new GatewayCaller(
                        "https://127.0.0.1:" + mute.getLocalPort() + "?verify=false",
                        GatewayCaller.TIMEOUT,
                        "1",
                        GatewayCaller.WAKE_TIMEOUT,
                        "2")) {
            assertThat(caller.error("SELECT 1")).contains("wake_timeout_seconds");
        }
    }

    @Test
    void aSlowQueryGetsNoTimeForWaking() {
        try (GatewayCaller caller = caller("50");
                MarkedStatement slow = MarkedStatement.silent()) {
            caller.text("SELECT 1");

            assertThat(caller.start(slow.sql(), call).join())
                    .startsWith("Timed out after 2 s (query_command_timeout_seconds)");
        }
    }

    private GatewayCaller caller(String wakeSeconds) {
        return new GatewayCaller(service.dsn(), GatewayCaller.TIMEOUT, "2", GatewayCaller.WAKE_TIMEOUT, wakeSeconds);
    }
}
