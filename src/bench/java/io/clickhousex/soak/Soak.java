package io.clickhousex.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.testing.Eventually;
import io.clickhousex.testing.Login;
import io.clickhousex.testing.jar.JarServer;
import io.clickhousex.testing.jar.RawHost;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs only when named, as docs/evidence.md shows. */
class Soak {
    private static final int ROUNDS = 10;
    private static final int CALLS_A_ROUND = Integer.getInteger("calls", 100_000) / ROUNDS;
    private static final int CALLERS = 12;

    /** Early in a round, because a restart also removes the orphans that the round's end looks for. */
    private static final int RESTART_AT = 100;

    private final Queue<String> faults = new ConcurrentLinkedQueue<>();

    @Test
    void mixedCallsWithCancellationsAndRestarts(@TempDir Path data) throws IOException, InterruptedException {
        try (RestartableEngine database = new RestartableEngine(data);
                RawHost host = RawHost.start(launch(database))) {
            database.query("CREATE DATABASE soak");
            database.query("CREATE TABLE soak.writes (n UInt32) ENGINE = MergeTree ORDER BY n");
            CallMix mix = new CallMix(host, database);
            List<JvmFootprint> footprints = new ArrayList<>();
            for (int round = 0; round < ROUNDS; round++) {
                play(round, mix, database);
                assertThat(faults).isEmpty();
                Eventually.holds(
                        "no query is left",
                        () -> database.query(
                                        "SELECT query_id FROM system.processes WHERE query_id LIKE 'mcp-clickhousex-%'")
                                .isEmpty());
                mix.checkStrays();
                footprints.add(JvmFootprint.of(host.process()));
                System.out.println((round + 1) * CALLS_A_ROUND + " calls: " + footprints.get(round));
            }
            System.out.println(mix.counts + ", writes of unknown outcome: " + mix.perhapsWritten.size());

            assertThat(host.endInput()).isZero();
            mix.checkStrays();
            assertThat(host.stderr()).isEmpty();
            checkWrites(mix, database);
            checkFlat(footprints.get(1), footprints.get(ROUNDS - 1));
        }
    }

    private void play(int round, CallMix mix, RestartableEngine database) throws InterruptedException {
        AtomicInteger next = new AtomicInteger();
        Callable<Object> caller = Executors.callable(() -> {
            for (int i = next.getAndIncrement(); i < CALLS_A_ROUND && faults.isEmpty(); i = next.getAndIncrement()) {
                int n = round * CALLS_A_ROUND + i;
                try {
                    if (i == RESTART_AT) {
                        database.restart(round % 2 == 0);
                    } else if (database.epoch() % 2 == 1) {
                        // Refusals are instant, and would use the round up.
                        LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
                    }
                    mix.call(n);
                } catch (RuntimeException | AssertionError fault) {
                    faults.add("Call " + n + ": " + fault);
                }
            }
        });
        ExecutorService callers = Executors.newFixedThreadPool(CALLERS);
        callers.invokeAll(Collections.nCopies(CALLERS, caller));
        callers.shutdown();
    }

    /** The timeout outlasts a round, so that it cannot clear an orphan away. */
    private static JarServer.Builder launch(RestartableEngine database) {
        return JarServer.builder()
                .plainly()
                .jvmFlags("-Xmx128m", "-XX:+ExitOnOutOfMemoryError")
                .env("MCP_CLICKHOUSE_DSN", database.dsn(Login.ADMIN))
                .env("MCP_CLICKHOUSE_ALLOW_WRITE", "true")
                .env("MCP_CLICKHOUSE_QUERY_COMMAND_TIMEOUT_SECONDS", "300")
                .env("MCP_CLICKHOUSE_PROFILES_READONLY_DSN", database.dsn(Login.READONLY_1))
                .env("MCP_CLICKHOUSE_PROFILES_READONLY_QUERY_COMMAND_TIMEOUT_SECONDS", "300")
                .env("MCP_CLICKHOUSE_PROFILES_HASTY_DSN", database.dsn(Login.READONLY_1))
                .env("MCP_CLICKHOUSE_PROFILES_HASTY_QUERY_COMMAND_TIMEOUT_SECONDS", "1");
    }

    private static void checkWrites(CallMix mix, RestartableEngine database) {
        List<Integer> stored = database.query("SELECT n FROM soak.writes")
                .lines()
                .map(Integer::valueOf)
                .toList();
        assertThat(stored).doesNotHaveDuplicates();
        assertThat(stored.stream().filter(n -> !mix.perhapsWritten.contains(n)))
                .containsExactlyInAnyOrderElementsOf(mix.written);
    }

    /** Pools of threads and connections come and go with the load, by up to one for each caller and profile. */
    private static void checkFlat(JvmFootprint warm, JvmFootprint last) {
        assertThat(last.heapKib()).isLessThan(warm.heapKib() + 4 * 1024);
        assertThat(last.residentKib()).isLessThan(warm.residentKib() * 5 / 4);
        assertThat(last.threads()).isLessThan(warm.threads() + 2 * CALLERS);
        assertThat(last.handles()).isLessThan(warm.handles() + 2 * CALLERS);
    }
}
